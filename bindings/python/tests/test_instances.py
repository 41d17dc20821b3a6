"""Instances, levels of detail and clusters come back as arrays that match a numpy reference."""

from dataclasses import replace

import numpy as np
import pytest

import hiz
import instanced_scene as scene
from instanced_scene import CLUSTERS, LIVE, LOD, MESHES, RECORDS, WORLD_TO_CLIP, as_lists
from support import DEPTH, STANDARD, on_another_thread

CLUSTER_COUNT = len(scene.CLUSTER_BOXES)


def test_batches_of_meshes(wall):
    batches, expected = wall.batches(scene.instances()), scene.mesh_batches()
    assert as_lists(batches) == expected
    assert batches[-1].tolist() == expected[-1]
    assert batches.instance_counts.tolist() == list(map(len, expected))
    assert batches.instances.tolist() == [i for batch in expected for i in batch]


def test_free_slots_are_not_visible(wall):
    assert np.flatnonzero(wall.visible(scene.instances())).tolist() == scene.visible_instances()
    reasons = wall.results(scene.instances(), hiz.Result.REASON)
    assert ((reasons == hiz.Reason.NONE) == (MESHES == -1)).all()


@pytest.mark.parametrize("lod", [LOD, replace(LOD, orthographic=True, threshold=55)])
def test_levels(wall, lod):
    expected = [scene.level(i, lod) if i in LIVE else hiz.FREE_SLOT for i in range(len(RECORDS))]
    assert set(expected) - {*scene.LEVEL_RANGES[:, 0], hiz.FREE_SLOT}
    assert wall.levels(scene.detailed(lod=lod)).tolist() == expected


def test_batches_of_levels(wall):
    expected = scene.batched([(i, scene.level(i)) for i in scene.visible_instances()], 6)
    assert all(expected)
    assert as_lists(wall.batches(scene.detailed())) == expected


def test_draw_distance(wall):
    near = [i for i in scene.visible_instances() if scene.distance(i) < 35]
    assert 0 < len(near) < len(scene.visible_instances())
    visible = wall.visible(scene.instances(lod=hiz.Lod(LOD.eye, draw_distance=35)))
    assert np.flatnonzero(visible).tolist() == near


def test_clusters(wall):
    objects, expected = scene.detailed(CLUSTERS), scene.visible_pairs()
    assert wall.pairs(objects).tolist() == expected
    assert as_lists(wall.batches(objects)) == scene.batched(expected, CLUSTER_COUNT)


@pytest.mark.parametrize("form", ["records", "plain arrays", "GL buffer"])
def test_meshopt_bounds_with_and_without_cones(gl, wall, form):
    records = np.zeros(CLUSTER_COUNT, hiz.MESHOPT_BOUNDS)
    records["center"] = records["cone_apex"] = scene.CLUSTER_CENTRES
    records["radius"], records["cone_cutoff"] = 1, 0.5
    faces_away = np.arange(CLUSTER_COUNT) % 3 == 0
    records["cone_axis"][:, 2] = np.where(faces_away, 1, -1)
    floats, buffer = records.view(np.float32).reshape(-1, 12), gl.buffer(records)
    bounds, cones = {
        "records": (records, records),
        "plain arrays": (floats[:, :4], floats[:, 4:11]),
        "GL buffer": (
            hiz.Array.of_field(buffer, records.dtype, f) for f in ("center", "cone_apex")
        ),
    }[form]
    shape = None if form == "records" else hiz.Shape.SPHERE
    clusters = hiz.Clusters(scene.CLUSTER_RANGES, bounds, CLUSTER_COUNT, shape=shape)
    assert wall.pairs(scene.detailed(clusters)).tolist() == scene.visible_pairs()
    facing = [pair for pair in scene.visible_pairs() if not faces_away[pair[1]]]
    assert wall.pairs(scene.detailed(replace(clusters, cones=cones))).tolist() == facing


def test_every_table_in_a_gl_buffer(gl, wall):
    def upload(array, dtype):
        return gl.buffer(np.ascontiguousarray(array, dtype))

    records = gl.buffer(RECORDS)
    objects = hiz.Objects(
        upload(scene.MESH_BOXES, "f4"),
        len(RECORDS),
        transforms=hiz.Array.of_field(records, RECORDS.dtype, "transform"),
        transform_layout=hiz.Transform.ROW_MAJOR_3X4,
        mesh_indices=hiz.Array.of_field(records, RECORDS.dtype, "mesh"),
        meshes=hiz.Meshes(
            level_ranges=upload(scene.LEVEL_RANGES, "u4"),
            level_errors=upload(scene.LEVEL_ERRORS, "f4"),
            clusters=hiz.Clusters(
                upload(scene.CLUSTER_RANGES, "u4"), upload(scene.CLUSTER_BOXES, "f4"), capacity=600
            ),
        ),
        lod=LOD,
    )
    assert wall.pairs(objects).tolist() == scene.visible_pairs()


def test_two_phases_hand_each_cluster_out_once(context, wall):
    history, objects = context.create_history(), scene.detailed(CLUSTERS)
    before, after = scene.visible_pairs(), scene.visible_pairs(lambda b: scene.seen(b, DEPTH.T))
    assert history.replay_pairs(objects).shape == (0, 2)
    assert wall.pairs(objects, history=history).tolist() == before

    assert history.replay_pairs(objects).tolist() == before
    wall.rebuild(DEPTH.T, WORLD_TO_CLIP)
    newly_visible = [pair for pair in after if pair not in before]
    assert newly_visible
    assert wall.pairs(objects, history=history).tolist() == newly_visible

    assert as_lists(history.replay_batches(objects)) == scene.batched(after, CLUSTER_COUNT)


def test_several_views(context):
    pyramid = context.create_pyramid(64, 64, view_count=2, **STANDARD)
    pyramid.rebuild([DEPTH, DEPTH.T], [WORLD_TO_CLIP] * 2)
    objects = scene.detailed(CLUSTERS)
    in_either = scene.visible_pairs(lambda box: scene.seen(box, np.maximum(DEPTH, DEPTH.T)))
    assert in_either != scene.visible_pairs()
    assert pyramid.pairs(objects).tolist() == in_either
    assert pyramid.pairs(objects, view_mask=1).tolist() == scene.visible_pairs()


def test_casters(context):
    """The light looks along the camera's axis, so only what is before the wall casts a shadow."""
    conventions = hiz.Conventions(**STANDARD)
    litmap = context.create_litmap(64, 64, camera=conventions, light=conventions)
    litmap.rebuild(np.full((64, 64), 0.25), WORLD_TO_CLIP, WORLD_TO_CLIP)

    def shadows_the_wall(box):
        return scene.depth_under(box).size > 0 and box[0, 2] < scene.WALL_Z

    casters, expected = scene.detailed(CLUSTERS), scene.visible_pairs(shadows_the_wall)
    assert litmap.pairs(casters).tolist() == expected
    assert as_lists(litmap.batches(casters)) == scene.batched(expected, CLUSTER_COUNT)
    assert litmap.levels(casters)[LIVE].tolist() == list(map(scene.level, LIVE))
    assert np.flatnonzero(litmap.kept(casters)).tolist() == scene.visible_instances(
        shadows_the_wall
    )
    assert len(litmap.pairs(casters, margin=20)) > len(expected)


def test_check(wall):
    slab = hiz.Objects(
        [[(0, 0, -1), (16, 16, 1)]],
        transforms=[
            np.c_[np.eye(3), (x, y, 16)] for x in range(0, 64, 16) for y in range(0, 64, 16)
        ],
        mesh_indices=[0] * 16,
    )
    wall.check(slab)
    with pytest.raises(hiz.Error) as mismatch:
        wall.check(replace(slab, bounds=np.add(slab.bounds, (0, 0, 20))))
    assert mismatch.value.status is hiz.Status.ERROR_MISMATCH


@pytest.mark.parametrize(
    "subset", [range(0, 150, 2), np.arange(150) % 2 == 0, np.arange(148, -1, -2, np.int16)]
)
def test_a_subset_in_memory(wall, subset):
    expected = [pair for pair in scene.visible_pairs() if pair[0] % 2 == 0]
    assert wall.pairs(scene.detailed(CLUSTERS, subset=subset)).tolist() == expected


def test_nothing_to_draw(wall):
    for objects in [
        scene.detailed(CLUSTERS, subset=[]),
        scene.detailed(CLUSTERS, mesh_indices=[-1] * len(RECORDS)),
        scene.detailed(CLUSTERS, mesh_indices=[], transforms=[]),
    ]:
        assert wall.pairs(objects).shape == (0, 2)
        assert as_lists(wall.batches(objects)) == [[]] * CLUSTER_COUNT


def test_overflow_names_the_capacity_that_suffices(wall):
    needed = sum(len(scene.clusters_of(i)) for i in scene.visible_instances())
    for fetch in wall.pairs, wall.batches:
        with pytest.raises(hiz.Error, match=f"capacity is 9, but .* have {needed} ") as overflow:
            fetch(scene.detailed(replace(CLUSTERS, capacity=9)))
        assert overflow.value.status is hiz.Status.ERROR_LIMIT
    enough = scene.detailed(replace(CLUSTERS, capacity=needed))
    assert wall.pairs(enough).tolist() == scene.visible_pairs()


def test_history_survives_a_default_capacity_that_follows_the_instances(context, wall):
    history, expected = context.create_history(), scene.visible_pairs()
    wall.pairs(scene.detailed(CLUSTERS, count=100), history=history)
    grown = scene.detailed(CLUSTERS)
    replayed = history.replay_pairs(grown).tolist()
    assert replayed == [pair for pair in expected if pair[0] < 100]
    assert replayed + wall.pairs(grown, history=history).tolist() == expected


def test_a_dropped_call_is_not_taken_for_an_empty_view(gl, wall):
    no_samples = gl.query(samples=True)
    with no_samples:
        pass
    with no_samples.crender, pytest.raises(hiz.Error, match="conditional rendering"):
        wall.pairs(scene.detailed(CLUSTERS))


def test_the_default_capacity_holds_every_cluster(blank):
    """A pyramid that was never built hides nothing, and one mesh's coarser level is its largest."""
    objects = scene.detailed(CLUSTERS, mesh_indices=[2] * 150, lod=replace(LOD, threshold=99))
    assert len(blank.pairs(objects)) == 150 * len(scene.CELLS_OF_LEVELS[5])


def test_another_thread_gets_the_same_batches(wall):
    batches = on_another_thread(lambda: wall.batches(scene.instances()))
    assert as_lists(batches) == scene.mesh_batches()
