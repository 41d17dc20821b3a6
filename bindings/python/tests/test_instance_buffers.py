"""The outputs for instances, in the host's own GL buffers."""

import ctypes
import logging

import moderngl
import numpy as np
import pytest

import hiz
import instanced_scene as scene
from instanced_scene import CLUSTERS, RECORDS, WORLD_TO_CLIP
from support import BOXES, DEPTH, MATRIX, STANDARD, read

TEMPLATES = [(36, 1, 100 * mesh, -7, 0) for mesh in range(3)]


@pytest.fixture
def buffer(gl):
    return lambda word_count: gl.buffer(np.full(word_count, 999, np.uint32))


def commands_in(batches):
    return np.reshape(read(batches.commands, np.int32), (-1, 5)).tolist()


def instances_in(batches, first, count):
    return sorted(read(batches.instances)[first : first + count])


def test_commands_keep_their_slots(wall, buffer):
    batches = hiz.BatchList(TEMPLATES, buffer(15), buffer(150), command_bytes=20)
    wall.query(scene.instances(), hiz.Outputs(batches=batches))
    commands = commands_in(batches)
    assert [(c[0], c[2], c[3]) for c in commands] == [(t[0], t[2], t[3]) for t in TEMPLATES]
    assert [instances_in(batches, c[4], c[1]) for c in commands] == scene.mesh_batches()


def test_groups_and_bases(wall, buffer):
    batches = hiz.BatchList(
        TEMPLATES,
        buffer(15),
        buffer(150),
        command_bytes=20,
        counts=buffer(2),
        groups=[1, 1, 0],
        group_ranges=[(0, 1), (1, 2)],
        bases=buffer(3),
    )
    without_mesh_0 = np.where(scene.MESHES == 0, -1, scene.MESHES)
    wall.query(scene.instances(mesh_indices=without_mesh_0), hiz.Outputs(batches=batches))
    assert read(batches.counts) == [1, 1]
    for slot, mesh in enumerate([2, 1]):
        _, instance_count, first_index, _, base_instance = commands_in(batches)[slot]
        assert (first_index, base_instance) == (100 * mesh, 0)
        found = instances_in(batches, read(batches.bases)[slot], instance_count)
        assert found == scene.mesh_batches()[mesh]


def test_fixed_instance_ranges_and_the_report(wall, buffer):
    ranges, expected = [(100, 50), (0, 50), (60, 2)], scene.mesh_batches()
    batches = hiz.BatchList(
        TEMPLATES, buffer(15), buffer(150), command_bytes=20, instance_ranges=ranges
    )
    report = buffer(hiz.REPORT_WORDS)
    meshes = np.where(scene.MESHES == -1, 3, scene.MESHES)
    wall.query(scene.instances(mesh_indices=meshes), hiz.Outputs(batches=batches, report=report))
    counts = [command[1] for command in commands_in(batches)]
    assert counts == [len(expected[0]), len(expected[1]), 2]
    assert instances_in(batches, 100, counts[0]) == expected[0]
    assert hiz.Report.from_bytes(report.read()) == hiz.Report(
        bad_indices=len(RECORDS) - len(scene.LIVE),
        bad_ranges=0,
        dropped=len(expected[2]) - 2,
        clusters=0,
        entries=sum(map(len, expected)),
    )


def test_pairs_workgroups_and_levels(wall, buffer):
    pairs = hiz.PairList(
        buffer(600),
        buffer(2),
        workgroups=buffer(3),
        pairs_per_workgroup=8,
        capacity=300,
        one_word_count=True,
    )
    levels, expected = buffer(150), scene.visible_pairs()
    wall.query(scene.detailed(CLUSTERS), hiz.Outputs(pairs=pairs, levels=levels))
    assert read(pairs.count) == [len(expected), 999]
    assert sorted(np.reshape(read(pairs.pairs), (-1, 2))[: len(expected)].tolist()) == expected
    assert read(pairs.workgroups) == [-(-len(expected) // 8), 1, 1]
    assert [read(levels)[i] for i in scene.LIVE] == list(map(scene.level, scene.LIVE))


def test_one_query_feeds_another_through_a_commands_instance_count(gl, pyramid, buffer):
    command = gl.buffer(np.uint32([36, 0, 7, 7, 7]))
    listed = hiz.IndexList(buffer(5), hiz.Array(command, offset=4), base=10, one_word_count=True)
    pyramid.query(BOXES, hiz.Outputs(indices=listed))
    assert read(command) == [36, 2, 7, 7, 7]
    pyramid.rebuild(DEPTH.T, MATRIX)
    assert np.flatnonzero(pyramid.visible(BOXES)).tolist() == [1, 3]
    assert np.flatnonzero(pyramid.visible(hiz.Objects(BOXES, subset=listed))).tolist() == [3]


def test_a_draw_lists_count_of_one_word(pyramid, buffer):
    draws = hiz.DrawList(
        [(3, 1, 0, 0)] * 5, buffer(20), command_bytes=16, count=buffer(2), one_word_count=True
    )
    pyramid.query(BOXES, hiz.Outputs(draws=draws))
    assert read(draws.count) == [2, 999]


def test_warming_up_leaves_nothing_to_compile(caplog):
    caplog.set_level(logging.DEBUG, "hiz")
    with hiz.Context.headless() as context:
        pyramid = context.create_pyramid(64, 64, **STANDARD)
        pyramid.rebuild(DEPTH, WORLD_TO_CLIP)
        commands, instances = context.gl.buffer(bytes(60)), context.gl.buffer(bytes(600))
        outputs = hiz.Outputs(
            batches=hiz.BatchList(TEMPLATES, commands, instances, command_bytes=20)
        )
        pyramid.warm_up_query(scene.instances(), outputs)
        assert not any(read(commands))
        caplog.clear()
        pyramid.query(scene.instances(), outputs)
        assert not caplog.messages
        assert read(commands)[1::5] == list(map(len, scene.mesh_batches()))


def test_fetching_leaves_the_hosts_binding_alone(context, wall, buffer):
    function, word = context._connection.gl.function, ctypes.c_uint32
    copy_read_buffer, hosts, bound = 0x8F36, buffer(1), ctypes.c_int32()
    function("glBindBuffer", None, word, word)(copy_read_buffer, hosts.glo)
    wall.batches(scene.instances())
    function("glGetIntegerv", None, word, ctypes.c_void_p)(copy_read_buffer, ctypes.byref(bound))
    assert bound.value == hosts.glo


VERTEX_SHADER = """#version 430
struct Record { uint colour; float transform[12]; int mesh; };
layout(std430, binding = 7) readonly buffer Records { Record records[]; };
uniform mat4 world_to_clip;
in vec3 position;
in uint instance;
void main() {
    float[12] m = records[instance].transform;
    gl_Position = world_to_clip * vec4(position + vec3(m[3], m[7], m[11]), 1);
}"""


@pytest.mark.parametrize("indexed", [True, False])
def test_an_instanced_draw_in_two_phases_leaves_the_depth_alone(
    context, gl, blank, buffer, indexed
):
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    vertices = gl.buffer(np.float32(scene.CLUSTER_CENTRES[:, None] + corners))
    count, words = len(scene.CLUSTER_CENTRES), 5 if indexed else 4
    templates = [(6, 0, 6 * cluster, 0, 0)[:words] for cluster in range(count)]
    commands = buffer(5 * count)
    batches = hiz.BatchList(
        templates, hiz.Array(commands, stride=20), buffer(600), command_bytes=4 * words
    )
    program = gl.program(VERTEX_SHADER, "#version 430\nvoid main() {}")
    program["world_to_clip"].write(np.float32(WORLD_TO_CLIP.T).tobytes())
    gl.buffer(RECORDS).bind_to_storage_buffer(7)
    clusters = gl.vertex_array(
        program,
        [(vertices, "3f", "position"), (batches.instances, "1u/i", "instance")],
        gl.buffer(np.arange(6 * count, dtype=np.uint32)) if indexed else None,
    )
    depth = gl.depth_texture((64, 64))
    target = gl.framebuffer(depth_attachment=depth)
    objects, outputs = scene.detailed(CLUSTERS), hiz.Outputs(batches=batches)

    def start_frame(window):
        target.clear(depth=0.25)
        target.clear(depth=1, viewport=window)

    def draw():
        clusters.render_indirect(commands)
        return sum(read(commands)[1::5])

    history = context.create_history()
    with gl.scope(target, enable_only=moderngl.DEPTH_TEST):
        for window in (48, 0, 16, 16), (16, 32, 32, 16):
            start_frame(window)
            only_the_wall = depth.read()
            blank.invalidate()
            blank.query(objects, outputs)
            all_clusters, expected = draw(), depth.read()

            start_frame(window)
            history.replay(objects, outputs)
            replayed = draw()
            blank.rebuild(depth, WORLD_TO_CLIP)
            blank.query(objects, outputs, history=history)
            assert replayed + draw() < all_clusters
            assert depth.read() == expected != only_the_wall
    assert replayed
