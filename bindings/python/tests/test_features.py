"""Each call and keyword reaches the library. Culling itself is tested in C."""

import logging

import numpy as np
import pytest

import hiz
from support import BOXES, DEPTH, MATRIX, STANDARD, VISIBLE, box, read

CENTRES, EXTENTS = BOXES.mean(axis=1, dtype=float), np.ptp(BOXES, axis=1) / 2


def moves(rows=4):
    """Transforms that put the box of -1 to 1 where each of BOXES is."""
    matrices = np.array([np.diag([*extent, 1]) for extent in EXTENTS])
    matrices[:, :3, 3] = CENTRES
    return matrices[:, :rows]


UNIT_BOXES = [[[-1, -1, -1], [1, 1, 1]]] * len(BOXES)
OBJECTS = {
    "extents": hiz.Objects(np.stack([CENTRES, EXTENTS], 1), shape=hiz.Shape.CENTER_EXTENT),
    "spheres": hiz.Objects(np.c_[CENTRES, EXTENTS[:, 2]], shape=hiz.Shape.SPHERE),
    "sprites": hiz.Objects(np.c_[CENTRES, [4] * 5], shape=hiz.Shape.SPRITE),
    "sprites of one size": hiz.Objects(CENTRES, shape=hiz.Shape.SPRITE, sprite_size=4),
    "4x4": hiz.Objects(UNIT_BOXES, transforms=moves()),
    "3x4": hiz.Objects(UNIT_BOXES, transforms=moves(3)),
    "indexed": hiz.Objects(UNIT_BOXES, transforms=moves()[::-1], transform_indices=range(5)[::-1]),
}


@pytest.mark.parametrize("precision", hiz.Precision)
@pytest.mark.parametrize("kind", hiz.Kind)
def test_kinds_and_precisions(context, kind, precision):
    pyramid = context.create_pyramid(64, 64, kind=kind, **STANDARD)
    pyramid.rebuild(DEPTH, MATRIX)
    assert pyramid.info.kind is kind
    assert pyramid.visible(BOXES, precision=precision).tolist() == VISIBLE


def test_exact_hides_a_box_between_samples(context):
    pyramid = context.create_pyramid(64, 64, **STANDARD)
    pyramid.rebuild(DEPTH, MATRIX)
    specks = [[[x, 4.4, 0.5], [x + 0.2, 4.6, 0.6]] for x in (52.4, 52.9)]
    assert pyramid.visible(specks, precision=hiz.Precision.EXACT).tolist() == [True, False]
    assert pyramid.visible(specks).tolist() == [True, True]


def test_conventions(context):
    pyramid = context.create_pyramid(
        64,
        64,
        depth=hiz.Depth.REVERSED,
        clip=hiz.Clip.ZERO_TO_ONE,
        flip_y=True,
        depth_clamp=True,
        depth_range=(0, 0.5),
    )
    reversed_matrix = np.array([MATRIX[0], MATRIX[1], [0, 0, -1, 1], MATRIX[3]])
    pyramid.rebuild((1 - DEPTH[::-1]) / 2, reversed_matrix)
    assert pyramid.visible([*BOXES, box(4, 4, -3)]).tolist() == [*VISIBLE, True]


@pytest.mark.parametrize("objects", OBJECTS.values(), ids=OBJECTS)
def test_shapes_and_transforms(pyramid, objects):
    assert pyramid.visible(objects).tolist() == VISIBLE


def test_objects_inside_the_hosts_structs(gl, pyramid):
    structs = np.zeros((5, 24), np.float32)
    structs[:, 1:4], structs[:, 5:8] = 1, -1
    structs[:, 8:] = moves().transpose(0, 2, 1).reshape(5, 16)
    buffer = gl.buffer(structs)
    objects = hiz.Objects(
        hiz.Array(buffer, offset=20, stride=96),
        5,
        second_offset=-16,
        transforms=hiz.Array(buffer, offset=32, stride=96),
        transform_layout=hiz.Transform.COLUMN_MAJOR_4X4,
        live_count=gl.buffer(np.uint32([3])),
    )
    assert pyramid.visible(objects).tolist() == [True, False, False, False, False]


def test_query_options(pyramid):
    reason = hiz.Reason
    moved_left = MATRIX + np.outer([1, 0, 0, 0], [0, 0, 0, 1])
    for options, expected in [
        ({}, [reason.VISIBLE, reason.OCCLUDED]),
        ({"padding": 12}, [reason.VISIBLE, reason.VISIBLE]),
        ({"frustum_matrix": moved_left}, [reason.OUTSIDE, reason.OUTSIDE]),
        (
            {"frustum_matrix": MATRIX, "frustum_origin": (-18, 0, 0)},
            [reason.OUTSIDE, reason.OCCLUDED],
        ),
        ({"min_size": 9}, [reason.TOO_SMALL]),
    ]:
        boxes = [box(52, 4), box(36, 4)][: len(expected)]
        assert pyramid.results(boxes, hiz.Result.REASON, **options).tolist() == expected


def test_origin(blank):
    blank.rebuild(DEPTH, MATRIX, origin=(1000, 0, 0))
    assert blank.visible(np.add(BOXES, (1000, 0, 0))).tolist() == VISIBLE


def test_several_views(context):
    pyramid = context.create_pyramid(64, 64, view_count=2, **STANDARD)
    pyramid.rebuild([DEPTH, DEPTH.T], [MATRIX, MATRIX])
    assert pyramid.results(BOXES, hiz.Result.VIEW_BITS).tolist() == [1, 2, 0, 3, 0]
    assert pyramid.visible(BOXES, view_mask=1).tolist() == VISIBLE
    assert (pyramid.read_level(1, view=1) == DEPTH.T[::2, ::2]).all()
    with pytest.raises(hiz.Error, match=r"world_to_clip must have shape \(2, 4, 4\)"):
        pyramid.rebuild([DEPTH, DEPTH], MATRIX)
    with pytest.raises(hiz.Error, match="does not hold 2 view"):
        pyramid.rebuild(DEPTH, [MATRIX, MATRIX])


def test_outputs_on_the_gpu(gl, pyramid):
    results, mask, totals, indices, count = (gl.buffer(reserve=4 * n) for n in (5, 1, 8, 1, 2))
    listed = hiz.IndexList(indices, count, capacity=1, base=10, ordered=True)
    pyramid.query(BOXES, hiz.Outputs(results=results, mask=mask, totals=totals, indices=listed))
    assert read(results) == VISIBLE
    assert read(mask) == [0b01001]
    assert read(totals) == [0, 2, 2, 1, 0, 0, 0, 0]
    assert (read(indices), read(count)) == ([10], [1, 2])


def test_compacted_draws(gl, pyramid):
    templates = [(36, 1, index, -7, 0) for index in range(5)]
    commands, count = gl.buffer(reserve=100), gl.buffer(reserve=8)
    draws = hiz.DrawList(templates, commands, command_bytes=20, count=count, ordered=True)
    pyramid.query(BOXES, hiz.Outputs(draws=draws))
    assert read(count) == [2, 2]
    assert read(commands, np.int32)[:10] == [*templates[0], *templates[3]]
    with pytest.raises(hiz.Error, match="templates holds 5 elements, but 6"):
        pyramid.query([*BOXES, BOXES[0]], hiz.Outputs(draws=draws))


def test_readback(context, pyramid):
    ring = context.create_readback(2)
    assert ring.poll() is None
    pyramid.query(BOXES[:3], hiz.Outputs(readback=ring, tag=2**63))
    pyramid.query(BOXES, hiz.Outputs(readback=ring, tag=5))
    with pytest.raises(hiz.Error) as full:
        pyramid.query(BOXES, hiz.Outputs(readback=ring))
    first = ring.wait(timeout=60)
    context.gl.finish()
    second = ring.poll()
    with pytest.raises(hiz.Error) as empty:
        ring.wait()
    ring.close()
    assert (first.tag, first.results.tolist()) == (2**63, VISIBLE[:3])
    assert (second.tag, second.results.tolist()) == (5, VISIBLE)
    assert (full.value.status, empty.value.status) == (hiz.Status.FULL, hiz.Status.EMPTY)


def test_history_hands_each_object_out_once(context, gl, pyramid):
    history, replayed = context.create_history(), gl.buffer(reserve=20)
    for expected_replay, expected_query in [([False] * 5, VISIBLE), (VISIBLE, [False] * 5)]:
        history.replay(BOXES, hiz.Outputs(results=replayed))
        assert read(replayed) == expected_replay
        assert pyramid.visible(BOXES, history=history).tolist() == expected_query


def test_hierarchy(context, gl, pyramid):
    tests = gl.buffer(reserve=4)
    hierarchy = context.create_hierarchy(np.repeat(BOXES, 1000, axis=0))
    assert (pyramid.visible(hierarchy, test_count=tests) == np.repeat(VISIBLE, 1000)).all()
    assert 0 < read(tests)[0] < hierarchy.count


def test_ranges(context, gl):
    pyramid = context.create_pyramid(64, 64, extremes=hiz.Extreme.BOTH, **STANDARD)
    pyramid.rebuild(DEPTH, MATRIX)
    rectangles = [(-8, 0, 16, 8), (40, 0, 16, 8)]
    for given in rectangles, gl.buffer(np.int32(rectangles)):
        ranges = gl.buffer(bytes(16))
        pyramid.query_ranges(given, ranges)
        assert read(ranges, np.float32) == [0.25, 0.25, 0.25, 1]


@pytest.mark.parametrize(("kind", "shape"), [(hiz.Kind.HIZ, (2, 3)), (hiz.Kind.NBUFFER, (5, 9))])
def test_read_level_after_a_resize(context, kind, shape):
    pyramid = context.create_pyramid(3, 3, kind=kind, extremes=hiz.Extreme.BOTH, **STANDARD)
    pyramid.resize(9, 5)
    depth = np.random.default_rng(3).random((5, 9), np.float32)
    pyramid.rebuild(depth, MATRIX)
    assert pyramid.read_level(2).shape == shape
    assert pyramid.read_level(2)[0, 0] == depth[:4, :4].max()
    assert pyramid.read_level(2, extreme=hiz.Extreme.NEAREST)[0, 0] == depth[:4, :4].min()


def test_the_standard_texture(context, gl):
    pyramid = context.create_pyramid(64, 64, mipmap=hiz.Mipmap.FULL_SIZE, **STANDARD)
    pyramid.rebuild(DEPTH, MATRIX)
    texture = gl.external_texture(pyramid.info.mipmap_texture, (64, 64), 1, 0, "f4")
    assert pyramid.info.mipmap_levels == 7
    assert texture.read() == DEPTH.tobytes()


def test_the_hosts_own_shader(gl, pyramid):
    shader = gl.compute_shader(
        "#version 430\n#define HIZ_TEXTURE_UNIT 3\n#define HIZ_UNIFORM_BINDING 2\n"
        + hiz.glsl()
        + """
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Results { bool in_window, behind_wall; };
        void main() {
            in_window = hiz_sprite_visible(vec3(54, 6, 0.5), 4.0);
            behind_wall = hiz_sprite_visible(vec3(6, 54, 0.5), 4.0);
        }"""
    )
    results = gl.buffer(reserve=8)
    results.bind_to_storage_buffer(0)
    pyramid.bind(texture_unit=3, uniform_binding=2)
    shader.run()
    gl.memory_barrier()
    assert list(map(bool, read(results))) == [True, False]


def test_invalidate(pyramid):
    pyramid.invalidate()
    assert pyramid.visible(BOXES).all()


def test_warming_up_leaves_nothing_to_compile(caplog):
    caplog.set_level(logging.DEBUG, "hiz")
    with hiz.Context.headless() as context:
        pyramid = context.create_pyramid(64, 64, **STANDARD)
        outputs = hiz.Outputs(results=context.gl.buffer(reserve=20))
        pyramid.warm_up_rebuild(DEPTH, MATRIX)
        pyramid.warm_up_query(BOXES, outputs)
        assert caplog.messages
        caplog.clear()
        pyramid.rebuild(DEPTH, MATRIX)
        pyramid.query(BOXES, outputs)
        assert not caplog.messages
        assert read(outputs.results) == VISIBLE


def test_capabilities(context):
    context.self_test()
    with pytest.raises(hiz.Error) as refusal:
        context.create_pyramid(context.capabilities.max_size + 1, 1, **STANDARD)
    assert refusal.value.status is hiz.Status.ERROR_LIMIT
    with hiz.Context.headless(disabled_features=~hiz.Feature(0)) as portable:
        assert not portable.capabilities.features


def test_litmap(context, gl):
    """The light looks along the camera's axis, so the window holds no receivers."""
    conventions = hiz.Conventions(**STANDARD)
    litmap = context.create_litmap(64, 64, camera=conventions, light=conventions)
    casters = [box(4, 52, 0.0625), box(4, 52, 0.5), box(54, 4, 0.0625)]
    litmap.rebuild(DEPTH, MATRIX, MATRIX)
    assert litmap.kept(casters).tolist() == [True, False, False]

    intervals = gl.buffer(reserve=24)
    litmap.query(casters, intervals=intervals)
    assert read(intervals, np.float32) == pytest.approx([0.25, 0.25, 0, 0, 0, 0], abs=0.01)

    with pytest.raises(hiz.Error, match="light_matrix"):
        litmap.rebuild(DEPTH, MATRIX, MATRIX[:3])
    assert litmap.kept(casters).all()


def test_a_litmaps_warm_up_runs_nothing(context, gl):
    conventions = hiz.Conventions(**STANDARD)
    litmap = context.create_litmap(64, 64, camera=conventions, light=conventions)
    casters = [box(4, 52, 0.0625), box(4, 52, 0.5)]
    intervals = gl.buffer(np.full(4, 7, np.float32))
    litmap.warm_up_rebuild(DEPTH, MATRIX, MATRIX)
    litmap.warm_up_query(casters, intervals=intervals)
    assert read(intervals, np.float32) == pytest.approx([7] * 4)
    assert litmap.kept(casters).all()

    litmap.rebuild(DEPTH, MATRIX, MATRIX)
    with pytest.raises(hiz.Error, match="padding"):
        litmap.warm_up_rebuild(DEPTH, MATRIX, MATRIX, padding=-1)
    with pytest.raises(hiz.Error, match="asks for nothing"):
        litmap.warm_up_query(casters)
    assert litmap.kept(casters).tolist() == [True, False]
