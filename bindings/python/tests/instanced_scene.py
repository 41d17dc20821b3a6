"""Instances around the wall of `support`, and what numpy says a query should make of them.

Units are pixels on all three axes, and the wall stands at z = 16. Each cluster keeps a pixel away
from the sides of its cell in a 4x4 grid, so that no answer depends on rounding.
"""

import numpy as np

import hiz
from support import DEPTH, MATRIX

WORLD_TO_CLIP = MATRIX @ np.diag([1, 1, 1 / 64, 1])
WALL_Z = 16

LEVEL_RANGES = np.array([[0, 3], [3, 1], [4, 2]])
LEVEL_ERRORS = np.array([0, 0.4, 0.6, 0, 0, 0.5])
CELLS_OF_LEVELS = [
    [(0, 0), (1, 0), (2, 0), (3, 0)],
    [(0, 0), (3, 0)],
    [(1, 0)],
    [(0, 0), (0, 1), (0, 2)],
    [(0, 0), (1, 1)],
    [(0, 0), (1, 0), (1, 1)],
]
_sizes = np.array([len(cells) for cells in CELLS_OF_LEVELS])
CLUSTER_RANGES = np.c_[np.cumsum(_sizes) - _sizes, _sizes]
CLUSTER_CENTRES = np.array([(4 * x + 2, 4 * y + 2, 0) for c in CELLS_OF_LEVELS for x, y in c])
CLUSTER_BOXES = np.stack([CLUSTER_CENTRES - 1, CLUSTER_CENTRES + 1], axis=1)
MESH_BOXES = np.array([[(1, 1, -1), far] for far in [(15, 3, 1), (3, 11, 1), (7, 7, 1)]])

CLUSTERS = hiz.Clusters(CLUSTER_RANGES, CLUSTER_BOXES)
LOD = hiz.Lod((30.3, 20.7, -10), pixels_per_unit=100, threshold=1)

RECORD = np.dtype([("colour", "u1", 4), ("transform", "f4", (3, 4)), ("mesh", "i4")])


def _place(count):
    random = np.random.default_rng(5)
    records = np.zeros(count, RECORD)
    records["transform"] = np.eye(3, 4)
    records["transform"][:, 0, 3] = 4 * random.integers(-2, 18, count)
    records["transform"][:, 1, 3] = 4 * random.integers(-2, 16, count)
    records["transform"][:, 2, 3] = random.choice([8, 32, 48], count)
    records["mesh"] = random.integers(-1, 3, count)
    return records


RECORDS = _place(150)
MESHES, POSITIONS = RECORDS["mesh"], RECORDS["transform"][:, :, 3]
LIVE = np.flatnonzero(MESHES >= 0).tolist()


def instances(**changes):
    fields = {"bounds": MESH_BOXES, "transforms": RECORDS["transform"], "mesh_indices": MESHES}
    return hiz.Objects(**fields | changes)


def detailed(clusters=None, **changes):
    meshes = hiz.Meshes(level_ranges=LEVEL_RANGES, level_errors=LEVEL_ERRORS, clusters=clusters)
    return instances(**{"meshes": meshes, "lod": LOD} | changes)


def depth_under(box, depth=DEPTH):
    (left, bottom), (right, top) = np.clip(box[:, :2], 0, 64).astype(int)
    return 64 * depth[bottom:top, left:right]


def seen(box, depth=DEPTH):
    return bool((depth_under(box, depth) >= box[0, 2]).any())


def distance(instance, eye=LOD.eye):
    low, high = MESH_BOXES[MESHES[instance]] + POSITIONS[instance]
    return np.linalg.norm(np.clip(eye, low, high) - eye)


def level(instance, lod=LOD):
    first, count = LEVEL_RANGES[MESHES[instance]]
    pixels = LEVEL_ERRORS * lod.pixels_per_unit
    if not lod.orthographic:
        pixels = pixels / distance(instance, lod.eye)
    return max((n for n in range(first, first + count) if pixels[n] < lod.threshold), default=first)


def visible_instances(test=seen):
    found = [i for i in LIVE if test(MESH_BOXES[MESHES[i]] + POSITIONS[i])]
    assert 0 < len(found) < len(LIVE)
    return found


def clusters_of(instance):
    first, count = CLUSTER_RANGES[level(instance)]
    return range(first, first + count)


def visible_pairs(test=seen):
    candidates = [[i, cluster] for i in visible_instances(test) for cluster in clusters_of(i)]
    found = [
        [i, cluster] for i, cluster in candidates if test(CLUSTER_BOXES[cluster] + POSITIONS[i])
    ]
    assert 0 < len(found) < len(candidates)
    return found


def batched(pairs, count):
    """The instances of each template, from pairs of an instance and a template."""
    return [sorted(i for i, template in pairs if template == n) for n in range(count)]


def mesh_batches():
    return batched([(i, MESHES[i]) for i in visible_instances()], len(MESH_BOXES))


def as_lists(batches):
    return [batch.tolist() for batch in batches]
