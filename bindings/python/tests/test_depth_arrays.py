"""A depth array either occludes what the true depth would, or is refused."""

import numpy as np
import pytest
from PIL import Image

import hiz
from support import BOXES, DEPTH, MATRIX, STANDARD, VISIBLE, box

REVERSED = {"depth": hiz.Depth.REVERSED, "clip": hiz.Clip.ZERO_TO_ONE}
REVERSED_MATRIX = np.array([MATRIX[0], MATRIX[1], [0, 0, -1, 1], MATRIX[3]])
VIEWS = {"standard": (STANDARD, DEPTH, MATRIX), "reversed": (REVERSED, 1 - DEPTH, REVERSED_MATRIX)}
WINDOW = DEPTH == 1


@pytest.fixture(params=VIEWS.values(), ids=VIEWS)
def view(context, request):
    """The scene's depth, and a function that culls its boxes against any depth."""
    conventions, depth, matrix = request.param
    with context.create_pyramid(64, 64, **conventions) as pyramid:

        def cull(given):
            pyramid.rebuild(given, matrix)
            return pyramid.visible(BOXES).tolist()

        yield depth, cull


class Tensor:
    def __init__(self, array):
        self.array = array

    def __array__(self, *_arguments, **_keywords):
        return self.array


HOLDERS = {
    "PIL": Image.fromarray,
    "memoryview": memoryview,
    "__array__": Tensor,
    "list of rows": list,
    "list of images": lambda array: [Image.fromarray(array)],
    "masked": lambda array: np.ma.array(array, mask=WINDOW),
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_every_holder_reads_as_an_ndarray(view, hold):
    depth, cull = view
    assert cull(hold(depth)) == VISIBLE
    for dtype in np.uint8, np.uint16:
        with pytest.raises(hiz.Error, match=f"depth must hold floats, not {dtype.__name__}"):
            cull(hold((depth * np.iinfo(dtype).max).astype(dtype)))


def test_a_list_may_hold_plain_integers(blank):
    blank.rebuild(WINDOW.astype(int).tolist(), MATRIX)
    assert blank.visible([box(52, 4), box(4, 52)]).tolist() == [True, False]


WRONG_SCALES = {
    "metres": lambda depth: 2 + depth * 40,
    "one distance": lambda depth: np.full_like(depth, 5),
    "metres with 0 for no data": lambda _: np.where(WINDOW, 0, 5.0),
    "raw 16-bit": lambda depth: depth * 65535,
    "raw 16-bit in a list": lambda depth: (depth * 65535).astype(int).tolist(),
    "eye z": lambda depth: -2 - depth * 40,
    "metres with holes": lambda depth: np.where(WINDOW, np.nan, depth * 40),
}


@pytest.mark.parametrize("scale", WRONG_SCALES.values(), ids=WRONG_SCALES)
def test_depth_on_another_scale_is_refused(view, scale):
    depth, cull = view
    with pytest.raises(hiz.Error, match=r"depth spans .*Encoding\.LINEAR.*Encoding\.LOG"):
        cull(scale(depth))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("past_far", [1e-3, 0.05, 1, 60000, np.inf, -np.inf, np.nan])
def test_the_background_may_lie_past_the_far_end(view, past_far, dtype):
    depth, cull = view
    background = 1 + past_far if depth[WINDOW].all() else -past_far
    assert cull(np.where(WINDOW, background, depth).astype(dtype)) == VISIBLE


def test_nothing_but_background(blank):
    for background in np.nan, np.inf, np.finfo(np.float32).max, 1e300:
        blank.rebuild(np.full((64, 64), background), MATRIX)
        assert blank.visible(BOXES).tolist() == [True, True, True, True, False]


def test_only_the_viewport_must_be_in_range(blank):
    margin = np.arange(64 * 8.0).reshape(64, 8)
    blank.rebuild(np.hstack([DEPTH, margin]), MATRIX, viewport=(0, 0, 64, 64))
    assert blank.visible(BOXES).tolist() == VISIBLE


@pytest.mark.parametrize("in_list", [False, True])
@pytest.mark.parametrize("under_mask", [0.25, 0.75, -9999])
def test_masked_pixels_are_far(view, under_mask, in_list):
    depth, cull = view
    masked = np.ma.array(np.where(WINDOW, under_mask, depth), mask=WINDOW)
    assert cull([masked] if in_list else masked) == VISIBLE


def test_a_channel_axis(view):
    depth, cull = view
    assert cull(depth[..., None]) == VISIBLE
    assert cull(depth[None, ..., None]) == VISIBLE


@pytest.mark.parametrize(
    ("size", "shape"), [((1, 4), (1, 4, 1)), ((1, 4), (4, 1, 1)), ((4, 1), (1, 4, 1))]
)
def test_a_channel_axis_is_told_from_a_width_of_one(context, size, shape):
    pyramid = context.create_pyramid(9, 9, block_size=1, **STANDARD)
    pyramid.resize(*size)
    pyramid.rebuild(np.reshape([0, 0.25, 0.5, 1], shape), MATRIX)
    assert pyramid.read_level(0).ravel().tolist() == [0, 0.25, 0.5, 1]


@pytest.mark.parametrize("dtype", ["<f2", ">f2"])
@pytest.mark.parametrize("conventions", [STANDARD, REVERSED], ids=VIEWS)
def test_float16_moves_to_the_far_side_by_one_step(context, conventions, dtype):
    exact = np.float32(2 ** np.random.default_rng(4).uniform(-26, 0, (64, 64)))
    pyramid = context.create_pyramid(64, 64, block_size=1, **conventions)
    halves = exact.astype(dtype)
    pyramid.rebuild(halves, np.eye(4))
    farther = (pyramid.read_level(0) - exact) * (1 if conventions is STANDARD else -1)
    assert (farther >= 0).all()
    assert (farther <= 1.5 * np.spacing(halves).astype(float)).all()


def test_a_litmap_reads_arrays_alike(context):
    conventions = hiz.Conventions(**STANDARD)
    litmap = context.create_litmap(64, 64, camera=conventions, light=conventions)
    wall = np.ma.array(np.full((64, 64), 0.7502, np.float16), mask=WINDOW)  # rounds to 0.75
    litmap.rebuild(wall[..., None], MATRIX, MATRIX)
    casters = [box(4, 52, 0.7501), box(4, 52, 0.76), box(54, 4, 0.25)]
    assert litmap.kept(casters).tolist() == [True, False, False]
    with pytest.raises(hiz.Error, match="depth spans"):
        litmap.rebuild(DEPTH * 40, MATRIX, MATRIX)
    assert litmap.kept(casters).all()


def test_float16_widens_a_litmaps_intervals_both_ways(context):
    conventions = hiz.Conventions(**STANDARD)
    litmap = context.create_litmap(64, 64, camera=conventions, light=conventions)
    intervals = context.gl.buffer(reserve=8)
    for wall in 0.7498, 0.7502:  # both round to 0.75
        litmap.rebuild(np.full((64, 64), wall, np.float16), MATRIX, MATRIX)
        litmap.query([box(4, 52, 0.25)], intervals=intervals)
        nearer, farther = np.frombuffer(intervals.read(), np.float32)
        assert 0.749 < nearer <= wall <= farther < 0.751


def test_float16_distances_are_refused_where_the_nearest_counts(context):
    distances = {"encoding": hiz.Encoding.LINEAR, "encoding_range": (0, 1)}
    pyramid = context.create_pyramid(64, 64, extremes=hiz.Extreme.BOTH, **distances, **STANDARD)
    with pytest.raises(hiz.Error, match="float16 distances"):
        pyramid.rebuild(np.full((64, 64), 20, np.float16), MATRIX)
