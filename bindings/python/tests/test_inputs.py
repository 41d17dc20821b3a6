"""Inputs are accepted in the forms that users have, and errors name what is wrong."""

import ctypes

import numpy as np
import pytest
from pyglm import glm

import hiz
from hiz import _depth, _memory
from support import BOXES, DEPTH, MATRIX, STANDARD, VISIBLE, box


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


FORMS = {
    "list": np.ndarray.tolist,
    "float16": lambda array: array.astype(np.float16),
    "float64": lambda array: array.astype(np.float64),
    "long double": lambda array: array.astype(np.longdouble),
    "big-endian": lambda array: array.astype(">f4"),
    "Fortran order": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "negative stride": lambda array: array[::-1].copy()[::-1],
    "unaligned and read-only": unaligned,
    "memoryview": memoryview,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_arrays_of_any_form(blank, form):
    blank.rebuild(form(DEPTH), form(MATRIX))
    mask = blank.visible(form(BOXES))
    assert mask.dtype == bool
    assert mask.tolist() == VISIBLE


@pytest.mark.parametrize(
    "boxes", [[], np.empty((0, 2, 3)), hiz.Objects([], shape=hiz.Shape.SPHERE)]
)
def test_no_boxes(pyramid, boxes):
    assert pyramid.visible(boxes).shape == (0,)


@pytest.mark.parametrize("matrix_type", [glm.mat4, glm.mat4x3])
def test_lists_of_pyglm_matrices(blank, matrix_type):
    blank.rebuild(DEPTH, [glm.mat4(*MATRIX.T.ravel())])
    moves = [matrix_type(glm.translate(glm.vec3(*corner))) for corner in BOXES[:, 0]]
    objects = hiz.Objects([box(0, 0, 0)] * len(BOXES), transforms=moves)
    assert blank.visible(objects).tolist() == VISIBLE


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_masked_box_is_visible(pyramid, dtype):
    boxes = np.ma.array(BOXES, dtype)
    boxes[1, 0, 0] = np.ma.masked
    assert pyramid.visible(boxes).tolist() == [True, True, False, True, False]


@pytest.mark.parametrize("name_type", [int, np.uint32, ctypes.c_uint])
def test_plain_gl_names(gl, blank, name_type):
    blank.rebuild(name_type(gl.depth_texture((64, 64), DEPTH).glo), MATRIX)
    boxes = hiz.Objects(name_type(gl.buffer(BOXES).glo), len(BOXES))
    assert blank.visible(boxes).tolist() == VISIBLE


MODERNGL_SOURCES = {
    "depth texture": lambda gl: gl.depth_texture((64, 64)),
    "multisampled": lambda gl: gl.depth_texture((64, 64), samples=4),
    "renderbuffer": lambda gl: gl.depth_renderbuffer((64, 64)),
}


@pytest.mark.parametrize("whole_framebuffer", [False, True])
@pytest.mark.parametrize("make", MODERNGL_SOURCES.values(), ids=MODERNGL_SOURCES)
def test_moderngl_depth(gl, blank, make, whole_framebuffer):
    depth = make(gl)
    target = gl.framebuffer(depth_attachment=depth)
    target.use()
    target.clear(depth=0.25)
    target.clear(depth=1, viewport=(48, 0, 16, 16))
    blank.rebuild(target if whole_framebuffer else depth, MATRIX)
    assert blank.visible(gl.buffer(BOXES)).tolist() == VISIBLE


@pytest.mark.parametrize("holder", ["array", "texture_array", "texture_cube"])
def test_a_viewport_in_a_layer(gl, blank, holder):
    layers = np.zeros((6, 80, 80), np.float32)
    layers[2, 3:67, 9:73] = DEPTH
    if holder != "array":
        size = (80, 80, 6) if holder == "texture_array" else (80, 80)
        layers = getattr(gl, holder)(size, 1, layers, dtype="f4")
    blank.rebuild(layers, MATRIX, layer=2, viewport=(9, 3, 64, 64))
    assert blank.visible(BOXES).tolist() == VISIBLE


@pytest.mark.parametrize(
    ("direction", "wall", "z", "depth_bits", "visible"),
    [
        (hiz.Depth.STANDARD, 0.5, 0.50001, None, False),
        (hiz.Depth.STANDARD, 0.5, 0.50001, 16, True),
        (hiz.Depth.REVERSED, 3e-8, 1e-8, None, False),
        (hiz.Depth.REVERSED, 3e-8, 1e-8, 24, True),
    ],
)
def test_depth_bits(context, direction, wall, z, depth_bits, visible):
    """The box lies behind the wall by less than a step of the coarser format."""
    pyramid = context.create_pyramid(8, 8, depth=direction, clip=hiz.Clip.ZERO_TO_ONE)
    pyramid.rebuild(np.full((8, 8), wall), np.eye(4), depth_bits=depth_bits)
    assert pyramid.visible([[[-0.5, -0.5, z], [0.5, 0.5, z]]]).tolist() == [visible]


@pytest.mark.parametrize(
    ("direction", "bits"), [(hiz.Depth.STANDARD, 24), (hiz.Depth.REVERSED, 32)]
)
def test_an_arrays_precision_follows_the_direction(direction, bits):
    assert _depth.source_desc(DEPTH, _depth.Reader(direction, None)).depth_bits == bits


def test_wide_boxes_are_rounded_outward_by_the_least_step():
    random = np.random.default_rng(1)
    exact = np.sort(random.normal(size=(999, 2, 3)) * 10 ** random.uniform(-50, 50, (999, 1, 1)), 1)
    low, high = _memory.outward_boxes(exact).transpose(1, 0, 2)
    assert (low <= exact[:, 0]).all()
    assert (high >= exact[:, 1]).all()
    with np.errstate(over="ignore"):
        assert (np.nextafter(low, np.float32(np.inf)) > exact[:, 0]).all()
        assert (np.nextafter(high, np.float32(-np.inf)) < exact[:, 1]).all()


@pytest.mark.parametrize("columns", [4, 6])
def test_wide_spheres_and_extents_still_hold_the_original(columns):
    exact = np.random.default_rng(2).uniform(0, 1, (999, columns))
    exact[:, :3] += 1e6
    rounded = _memory.outward_extents(exact).astype(float)
    moved = np.abs(rounded[:, :3] - exact[:, :3])
    moved = np.linalg.norm(moved, axis=1, keepdims=True) if columns == 4 else moved
    assert (rounded[:, 3:] >= exact[:, 3:] + moved).all()
    assert (rounded[:, 3:] < exact[:, 3:] + 0.1).all()


def test_doubt_survives_rounding(pyramid):
    boxes = np.array([box(4, 52)] * 4)
    boxes[1, 1, 0] = boxes[1, 0, 0] - 1e-12
    boxes[2, 1, 2] = 1e300
    boxes[3, 0, 1] = np.nan
    assert pyramid.visible(boxes).tolist() == [False, True, True, True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"depth": DEPTH[0]}, r"depth must have shape \(height, width\).* not \(64,\)"),
        ({"depth": DEPTH[:32]}, "64.*32|32.*64"),
        ({"depth": DEPTH[:0]}, r"depth of shape \(0, 64\)"),
        ({"depth": DEPTH.astype(np.uint16)}, "depth must hold floats, not uint16"),
        ({"depth": None}, "depth must be an array.* not NoneType"),
        ({"depth": "depth.png"}, "depth must be an array.* not str"),
        ({"depth": -1}, "depth must be 0 to"),
        ({"depth": 987654}, "name"),
        ({"viewport": (1, 0, 64, 64)}, r"viewport \(1, 0, 64, 64\)"),
        ({"viewport": (64, 64)}, "viewport must be 4 numbers"),
        ({"layer": 1}, "from layer 1"),
        ({"depth_bits": 7}, "depth_bits"),
        ({"source": hiz.Source.FRAMEBUFFER}, "source is FRAMEBUFFER, but depth is MEMORY"),
        ({"world_to_clip": MATRIX.ravel()}, r"world_to_clip must have shape \(4, 4\).*\(16,\)"),
        ({"world_to_clip": MATRIX.astype(complex)}, "world_to_clip must hold floats, not complex"),
        ({"origin": (1, 2)}, r"origin must have shape \(3,\)"),
    ],
)
def test_a_refused_rebuild_names_the_cause_and_hides_nothing(pyramid, arguments, message):
    with pytest.raises(hiz.Error, match=message) as refusal:
        pyramid.rebuild(**{"depth": DEPTH, "world_to_clip": MATRIX, **arguments})
    assert refusal.value.status is hiz.Status.ERROR_INVALID
    assert pyramid.visible(BOXES).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"boxes": BOXES.reshape(-1, 6)}, r"boxes must have shape \(n, 2, 3\), not \(5, 6\)"),
        ({"boxes": [[[0, 0, 0], [1, 1]]]}, r"boxes must be an array of shape \(n, 2, 3\)"),
        ({"boxes": BOXES > 0}, "boxes must hold floats, not bool"),
        ({"boxes": 1}, "count is required"),
        ({"boxes": hiz.Objects(BOXES, 6)}, "bounds holds 5 elements, but 6 are needed"),
        ({"boxes": hiz.Objects(BOXES, second_offset=400)}, "second_offset is for GL buffers"),
        ({"boxes": hiz.Objects(BOXES, transforms=[np.eye(4)])}, "transforms holds 1 elements"),
        ({"boxes": hiz.Objects(BOXES, transform_indices=[0])}, "transform_indices holds 1"),
        ({"boxes": hiz.Objects(BOXES, transform_indices=[2**32] * 5)}, "must fit in 32 bits"),
        ({"boxes": hiz.Objects(BOXES, live_count=[3])}, "live_count must be a GL buffer"),
        ({"precision": "tight"}, "precision must be a hiz.Precision, not str"),
        ({"precision": hiz.Kind.NBUFFER}, "precision must be a hiz.Precision, not Kind"),
        ({"frustum_matrix": np.eye(3)}, "frustum_matrix must have shape"),
        ({"padding": "1"}, "padding must be a number"),
        ({"padding": -1}, "padding"),
        ({"margin": -1}, "margin"),
        ({"polygon_offset": -1}, "polygon_offset must be 2 numbers"),
        ({"boxes": hiz.Objects(BOXES, transform_indices=np.ma.masked_all(5, int))}, "masked"),
        ({"history": True}, "history must be a hiz.History"),
    ],
)
def test_a_refused_query_names_the_cause(pyramid, arguments, message):
    with pytest.raises(hiz.Error, match=message):
        pyramid.visible(**{"boxes": BOXES, **arguments})
    assert pyramid.visible(BOXES).tolist() == VISIBLE


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"width": 2**32 + 64}, "width must be 0 to"),
        ({"width": 0}, "width"),
        ({"height": 64.5}, "height must be an integer, not float"),
        ({"depth": hiz.Clip.ZERO_TO_ONE}, "depth must be a hiz.Depth, not Clip"),
        ({"clip": None}, "clip"),
    ],
)
def test_a_refused_pyramid_names_the_cause(context, arguments, message):
    with pytest.raises(hiz.Error, match=message):
        context.create_pyramid(**{"width": 64, "height": 64, **STANDARD, **arguments})


def test_moderngl_objects_of_the_wrong_kind(gl, pyramid):
    texture, buffer = gl.depth_texture((64, 64)), gl.buffer(reserve=100)
    with pytest.raises(hiz.Error, match=r"boxes must be a GL buffer.* not Texture"):
        pyramid.visible(texture)
    with pytest.raises(hiz.Error, match="100 bytes are not a whole number of 24-byte"):
        pyramid.visible(buffer)
    with pytest.raises(hiz.Error, match=r"depth must be a texture.* not Buffer"):
        pyramid.rebuild(buffer, MATRIX)
    texture.release()
    with pytest.raises(hiz.Error, match="has been released"):
        pyramid.rebuild(texture, MATRIX)
