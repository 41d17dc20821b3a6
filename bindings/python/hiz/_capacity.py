"""The default for hiz_clusters.capacity."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._enums import MAX_LEVEL_CLUSTERS, MAX_MESH_LEVELS, Status
from ._error import Error
from ._names import on_gpu

_MAX_CAPACITY = 2**27


def cluster_capacity(
    mesh_indices: Any, level_ranges: Any, cluster_ranges: Any, cluster_count: int
) -> int:
    """Room for every instance at the level of its mesh that has the most clusters."""
    if any(map(on_gpu, (mesh_indices, level_ranges, cluster_ranges))):
        raise Error(
            "hiz.Clusters.capacity is required, "
            "unless mesh_indices, level_ranges and clusters.ranges are all arrays"
        )
    sizes = _lengths(cluster_ranges, cluster_count, MAX_LEVEL_CLUSTERS)
    if level_ranges is not None:
        sizes = _largest_of_each_mesh(sizes, level_ranges)
    total = int(sizes[mesh_indices[mesh_indices < len(sizes)]].sum())
    if total > _MAX_CAPACITY:
        raise Error(
            f"hiz.Clusters.capacity is required: all instances have {total} clusters, and there "
            f"is room for at most {_MAX_CAPACITY} of the visible ones",
            Status.ERROR_LIMIT,
        )
    # The library takes 0 for a missing capacity.
    return max(total, 1)


def _lengths(ranges: NDArray[np.uint32], table_length: int, longest: int) -> NDArray[np.int64]:
    """A range that is too long or passes its table counts as empty, as it does on the GPU."""
    first, length = ranges.astype(np.int64).T
    return np.where((first + length <= table_length) & (length <= longest), length, 0)


def _largest_of_each_mesh(
    level_sizes: NDArray[np.int64], level_ranges: NDArray[np.uint32]
) -> NDArray[np.int64]:
    lengths = _lengths(level_ranges, len(level_sizes), MAX_MESH_LEVELS)
    largest = np.zeros(len(level_ranges), np.int64)
    for level in range(lengths.max(initial=0)):
        meshes = level < lengths
        largest[meshes] = np.maximum(largest[meshes], level_sizes[level_ranges[meshes, 0] + level])
    return largest
