"""The tables of instances are accepted in the forms that users have, or refused by name."""

from dataclasses import replace

import numpy as np
import pytest

import hiz
import instanced_scene as scene
from instanced_scene import CLUSTERS, MESHES, RECORDS, detailed, instances
from support import BOXES

INDEX_FORMS = {
    "list": MESHES.tolist(),
    "int8": MESHES.astype(np.int8),
    "big-endian int64": MESHES.astype(">i8"),
    "FREE_SLOT": np.where(MESHES < 0, hiz.FREE_SLOT, MESHES.astype(np.int64)).astype(np.uint64),
}


@pytest.mark.parametrize("indices", INDEX_FORMS.values(), ids=INDEX_FORMS)
def test_mesh_indices_of_any_integer_type(wall, indices):
    assert wall.pairs(detailed(CLUSTERS, mesh_indices=indices)).tolist() == scene.visible_pairs()


def test_a_stated_count_selects_the_start_of_the_arrays(wall):
    expected = [pair for pair in scene.visible_pairs() if pair[0] < 70]
    assert wall.pairs(detailed(CLUSTERS, count=70)).tolist() == expected


def test_the_layout_of_meshopt_bounds():
    offsets = [hiz.MESHOPT_BOUNDS.fields[name][1] for name in hiz.MESHOPT_BOUNDS.names]
    assert (offsets, hiz.MESHOPT_BOUNDS.itemsize) == ([0, 12, 16, 28, 40, 44, 47], 48)


def with_levels(**fields):
    return instances(meshes=replace(detailed().meshes, **fields))


def with_clusters(**fields):
    return detailed(replace(CLUSTERS, **fields))


MESHOPT = np.zeros(15, hiz.MESHOPT_BOUNDS)
TOO_MANY = np.broadcast_to(scene.CLUSTER_BOXES[0].astype(np.float32), (2**20, 2, 3))
REFUSALS = {
    "mesh_indices must hold integers, not float64": instances(mesh_indices=MESHES * 1.0),
    "mesh_indices must hold integers, not bool": instances(mesh_indices=MESHES > 0),
    "mesh_indices must hold nothing below -1, but holds -2": instances(mesh_indices=MESHES - 1),
    "mesh_indices must fit in 32 bits": instances(mesh_indices=[2**32] * 150),
    r"mesh_indices must have shape \(n,\), not \(150, 1\)": instances(mesh_indices=MESHES[:, None]),
    "mesh_indices is a structured array: pass one of its fields": instances(mesh_indices=RECORDS),
    "mesh_indices holds 150 elements, .* 151 instances": instances(count=151),
    "transforms holds 150 elements, .* 149 instances": instances(mesh_indices=MESHES[1:]),
    "transforms holds 9 elements, .* 150 instances": instances(transforms=RECORDS["transform"][:9]),
    "bounds holds 3 elements, .* 4 meshes": instances(meshes=hiz.Meshes(4)),
    "meshes must be a hiz.Meshes, not Clusters": instances(meshes=CLUSTERS),
    "meshes needs mesh_indices": detailed(mesh_indices=None),
    "batches are for instances": BOXES,
    "lod must be a hiz.Lod": detailed(lod=1.0),
    r"eye must have shape \(3,\)": detailed(lod=hiz.Lod((0, 0))),
    "pixels_per_unit": detailed(lod=hiz.Lod((0, 0, 0), threshold=1)),
    "level_ranges and level_errors go together": with_levels(level_errors=None),
    "level_ranges holds 2 elements, .* 3 meshes": with_levels(level_ranges=[(0, 1)] * 2),
    "level_ranges must hold nothing below 0": with_levels(level_ranges=[(-1, 1)] * 3),
    "level_errors holds 6 elements, .* 7 levels": with_levels(level_count=7),
    "clusters must be a hiz.Clusters": detailed(MESHOPT),
    "clusters.ranges is required": with_clusters(ranges=None),
    "clusters.ranges holds 3 elements, .* 6 levels": with_clusters(ranges=[(0, 1)] * 3),
    "clusters.ranges holds 6 elements, .* 3 meshes": instances(
        meshes=hiz.Meshes(clusters=CLUSTERS)
    ),
    r"clusters.bounds must have shape \(n, 2, 3\)": with_clusters(bounds=np.zeros((15, 12))),
    "clusters.bounds has no field 'center'.*MESHOPT_BOUNDS": with_clusters(bounds=RECORDS),
    "spheres, not MIN_MAX": with_clusters(bounds=MESHOPT, shape=hiz.Shape.MIN_MAX),
    "clusters.cones holds 14 elements, .* 15 clusters": with_clusters(cones=MESHOPT[1:]),
    "clusters.cones must be the cones.* not bool": with_clusters(cones=True),
    "capacity is required, unless": with_clusters(ranges=1),
    "capacity is required: all instances have 157286400": detailed(
        hiz.Clusters([(0, 2**20)] * 6, TOO_MANY), mesh_indices=[0] * 150
    ),
    "subset must hold nothing below 0": instances(subset=[-1]),
    "subset must hold integers, not float64": instances(subset=[1.0]),
    "subset holds 2 elements, .* 150 objects": instances(subset=[True, False]),
    "subset must be a hiz.IndexList or an array": instances(subset=1),
    # The GPU finds these, and reports them.
    "1 of mesh_indices.* past their table": instances(mesh_indices=[3, *MESHES[1:]]),
    "2 of .*subset lie past their table": instances(subset=[150, 0, 151]),
    "level_ranges and .* passes its table": with_levels(level_ranges=[(5, 2)] * 3),
    "clusters.ranges passes its table": with_clusters(ranges=[(14, 2)] * 6),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refused_instances_name_the_cause(wall, message):
    with pytest.raises(hiz.Error, match=message):
        wall.batches(REFUSALS[message])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"templates": [(3, 1, 0, 0)] * 3}, r"templates must have shape \(n, 5\)"),
        ({"templates": [(3, 1, 0, 0, 0)] * 6}, "templates holds 6 elements, .* 3 meshes"),
        ({"groups": [0, 1]}, "groups holds 2 elements, .* 3 meshes"),
        ({"group_ranges": []}, "at least one group"),
        ({"group_ranges": [(0, 3)], "group_count": 2}, "group_ranges holds 1 elements"),
        ({"instance_ranges": [(0, 9)]}, "instance_ranges holds 1 elements"),
        ({"instances": np.zeros(150, np.uint32)}, "instances must be a GL buffer"),
    ],
)
def test_a_refused_batch_list_names_the_cause(gl, wall, fields, message):
    commands, places = gl.buffer(reserve=60), gl.buffer(reserve=600)
    batches = hiz.BatchList([(3, 1, 0, 0, 0)] * 3, commands, places, command_bytes=20)
    with pytest.raises(hiz.Error, match=message):
        wall.query(instances(), hiz.Outputs(batches=replace(batches, **fields)))


def test_a_hierarchy_holds_no_instances(context, wall):
    with pytest.raises(hiz.Error, match="mesh"):
        context.create_hierarchy(instances(transforms=None))
    with pytest.raises(hiz.Error, match="pairs are for instances"):
        wall.pairs(context.create_hierarchy(BOXES))


def test_a_field_that_the_gpu_cannot_read_is_refused():
    with pytest.raises(hiz.Error, match="no field 'matrix'"):
        hiz.Array.of_field(1, RECORDS.dtype, "matrix")
    with pytest.raises(hiz.Error, match="'colour' must be float32, int32 or uint32, not uint8"):
        hiz.Array.of_field(1, RECORDS.dtype, "colour")


def test_a_report_needs_all_of_its_words():
    assert hiz.Report.from_bytes(np.arange(8, dtype=np.uint32)).entries == 4
    with pytest.raises(hiz.Error, match="32 bytes, not 20"):
        hiz.Report.from_bytes(bytes(20))
    with pytest.raises(hiz.Error, match="the bytes of a report, not list"):
        hiz.Report.from_bytes([0] * 8)
