"""Encodings, allowances and the check call, for a camera at the origin that looks along -z."""

import numpy as np
import pytest

import hiz
from support import STANDARD

NEAR, FAR = 0.5, 1000
PROJECTION = np.array(
    [
        [1, 0, 0, 0],
        [0, 1, 0, 0],
        [0, 0, (NEAR + FAR) / (NEAR - FAR), 2 * NEAR * FAR / (NEAR - FAR)],
        [0, 0, -1, 0],
    ]
)
REVERSED_PROJECTION = np.diag([1, 1, -1, 1]) @ PROJECTION


def projected(distance):
    return (1 / NEAR - 1 / distance) / (1 / NEAR - 1 / FAR)


def logarithmic(distance):
    return np.log2(1 + distance - NEAR) / np.log2(1 + FAR - NEAR)


def linear(distance):
    return (distance - NEAR) / (FAR - NEAR)


def stated(encoding, encoding_range, direction=hiz.Depth.STANDARD):
    return {**STANDARD, "depth": direction, "encoding": encoding, "encoding_range": encoding_range}


LOG, LINEAR, REVERSED = hiz.Encoding.LOG, hiz.Encoding.LINEAR, hiz.Depth.REVERSED
ENCODINGS = {
    "projected": (STANDARD, projected),
    "projected, reversed": ({**STANDARD, "depth": REVERSED}, lambda w: 1 - projected(w)),
    "log": (stated(LOG, (NEAR, FAR)), logarithmic),
    "log, reversed": (stated(LOG, (NEAR, FAR), REVERSED), lambda w: 1 - logarithmic(w)),
    "linear": (stated(LINEAR, (NEAR, FAR)), linear),
    "linear, reversed": (stated(LINEAR, (FAR, NEAR), REVERSED), lambda w: 1 - linear(w)),
    "distances": (stated(LINEAR, (0, 1)), lambda w: w),
}
each_encoding = pytest.mark.parametrize(
    ("conventions", "encode"), ENCODINGS.values(), ids=ENCODINGS
)


def matrix(conventions):
    return REVERSED_PROJECTION if conventions["depth"] is REVERSED else PROJECTION


def tiles(*distances):
    return [[[-1, -1, -distance], [1, 1, -distance]] for distance in distances]


def wall(depth, dtype=np.float32):
    return np.full((64, 64), depth, dtype)


def built(context, conventions, depth, **options):
    pyramid = context.create_pyramid(64, 64, **conventions)
    pyramid.rebuild(depth, matrix(conventions), **options)
    return pyramid


@each_encoding
def test_encodings(context, conventions, encode):
    pyramid = built(context, conventions, wall(encode(50)))
    assert pyramid.visible(tiles(49, 50, 51)).tolist() == [True, True, False]


@each_encoding
def test_float16_hides_nothing_before_the_wall(context, conventions, encode):
    for distance in np.random.default_rng(5).uniform(20, 100, 12):
        pyramid = built(context, conventions, wall(encode(distance), np.float16))
        assert pyramid.visible(tiles(distance, 1.5 * distance)).tolist() == [True, False]


@each_encoding
@pytest.mark.parametrize("role", ["camera", "light"])
def test_litmap_encodings_and_margin(context, conventions, encode, role):
    views = {"camera": STANDARD, "light": STANDARD, role: conventions}
    litmap = context.create_litmap(64, 64, **{k: hiz.Conventions(**v) for k, v in views.items()})
    depth = wall((encode if role == "camera" else projected)(50))
    litmap.rebuild(depth, matrix(views["camera"]), matrix(views["light"]))
    assert litmap.kept(tiles(49, 52, 60)).tolist() == [True, False, False]
    assert litmap.kept(tiles(49, 52, 60), margin=3).tolist() == [True, True, False]


def test_what_linear_depth_may_hold(context):
    distances = stated(LINEAR, (0, 1))
    with pytest.raises(hiz.Error, match="depth spans -50 to -50, but must lie within 0 to inf"):
        built(context, distances, wall(-50))
    with pytest.raises(hiz.Error, match="must lie within 0 to 1"):
        built(context, distances, wall(50), depth_bits=24)
    with pytest.raises(hiz.Error, match="must hold floats"):
        built(context, distances, wall(50, np.uint16))
    assert built(context, distances, wall(np.inf)).visible(tiles(900)).all()
    before_the_range = built(context, stated(LINEAR, (10, 20)), wall(-0.5))
    assert before_the_range.visible(tiles(4, 15)).tolist() == [True, False]


def test_an_encoding_needs_its_range(context):
    with pytest.raises(hiz.Error, match="encoding_range"):
        context.create_pyramid(64, 64, encoding=LOG, **STANDARD)


@pytest.mark.parametrize("in_hierarchy", [False, True])
@pytest.mark.parametrize("allowance", [{"margin": 3}, {"polygon_offset": (0, -1000)}])
def test_allowances(context, allowance, in_hierarchy):
    pyramid = built(context, STANDARD, wall(projected(50)))
    boxes = tiles(49, 50.2, 60)
    objects = context.create_hierarchy(boxes) if in_hierarchy else boxes
    assert pyramid.visible(objects).tolist() == [True, False, False]
    assert pyramid.visible(objects, **allowance).tolist() == [True, True, False]


def test_a_test_that_keeps_the_farthest_must_be_stated(context):
    conventions = {**STANDARD, "depth": REVERSED}
    with pytest.raises(hiz.Error, match="KEEPS_FARTHEST"):
        context.create_pyramid(64, 64, **conventions).rebuild(wall(projected(50)), PROJECTION)
    pyramid = context.create_pyramid(64, 64, keeps_farthest=True, **conventions)
    pyramid.rebuild(wall(projected(50)), PROJECTION)
    assert pyramid.visible(tiles(49, 51)).tolist() == [False, True]


# Each panel covers (x0, y0, x1, y1) in pixels at its distance, in the lower half of the view.
PANELS = {10: (4, 4, 28, 20), 30: (36, 8, 60, 30), 20: (8, 22, 30, 30)}
PANEL_BOXES = np.float32(
    [
        np.c_[(np.reshape(pixels, (2, 2)) / 32 - 1) * w, [-w - 0.1, -w]]
        for w, pixels in PANELS.items()
    ]
)


def panel_depth():
    depth = wall(1)
    for distance, (x0, y0, x1, y1) in PANELS.items():
        depth[y0:y1, x0:x1] = projected(distance)
    return depth


def hierarchy_of_an_array_changed_since(context):
    boxes = PANEL_BOXES.copy()
    hierarchy = context.create_hierarchy(boxes)
    boxes[..., 2] *= 3
    return hierarchy


FORMS = {
    "list": lambda _: PANEL_BOXES.tolist(),
    "buffer": lambda context: context.gl.buffer(PANEL_BOXES),
    "transformed": lambda _: hiz.Objects(PANEL_BOXES / 2, transforms=[np.diag([2, 2, 2, 1])] * 3),
    "hierarchy": hierarchy_of_an_array_changed_since,
    "hierarchy of a buffer": lambda context: context.create_hierarchy(
        context.gl.buffer(PANEL_BOXES)
    ),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_check_names_a_flip(context, form):
    objects = form(context)
    assert built(context, STANDARD, panel_depth()).check(objects) is None
    with pytest.raises(hiz.Error, match="FLIP_Y") as mismatch:
        built(context, STANDARD, panel_depth()[::-1]).check(objects)
    assert mismatch.value.status is hiz.Status.ERROR_MISMATCH


def test_check_of_one_view(context):
    pyramid = context.create_pyramid(64, 64, view_count=2, **STANDARD)
    pyramid.rebuild([panel_depth(), panel_depth()[::-1]], [PROJECTION] * 2)
    assert pyramid.check(PANEL_BOXES, view_mask=1) is None
    with pytest.raises(hiz.Error, match="FLIP_Y"):
        pyramid.check(PANEL_BOXES)
