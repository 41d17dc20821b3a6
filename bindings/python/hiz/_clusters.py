"""The parts of meshes, which are tested one by one."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from . import _abi, _memory, _meshopt
from ._arrays import Input, Table, as_indices
from ._bounds import as_bounds, element_shape
from ._enums import Shape
from ._error import Error, wrong_type
from ._names import on_gpu
from ._struct import Descriptor, checked


@dataclass(frozen=True, eq=False)
class Clusters:
    """Meshlets or submeshes, in GL buffers or in arrays: see hiz_clusters.

    As arrays, `ranges` is (n, 2), `bounds` is as in `Objects`, and `cones` is (n, 7). An array of
    `MESHOPT_BOUNDS` serves as `bounds`, as `cones`, or as both. Where the mesh indices and all
    ranges are arrays, the default `capacity` holds every instance at its largest level.
    """

    ranges: Input
    bounds: Input
    count: int | None = None
    _: KW_ONLY
    shape: Shape | None = None
    second_offset: int | None = None
    cones: "Input | None" = None
    capacity: int | None = None


def clusters_desc(
    clusters: object, owners: Table, default_capacity: Callable[[Any, int], int]
) -> Descriptor:
    """`owners` are the levels or meshes. `default_capacity` takes the ranges and the count."""
    if not isinstance(clusters, Clusters):
        raise wrong_type("clusters", "a hiz.Clusters", clusters)
    shape, bounds = _shape_and_bounds(clusters)
    table = Table.of("clusters", "hiz.Clusters.count", clusters.count, bounds, element_shape(shape))
    ranges = as_indices("clusters.ranges", clusters.ranges, 2)
    if ranges is None:
        raise Error("clusters.ranges is required")
    ranges_array = owners.column("clusters.ranges", ranges)
    capacity = clusters.capacity
    return _abi.Clusters(
        count=table.count,
        ranges=ranges_array,
        bounds=table.column("clusters.bounds", bounds),
        cones=table.column("clusters.cones", _cones(clusters.cones)),
        shape=shape,
        second_offset=clusters.second_offset,
        capacity=default_capacity(ranges, table.count) if capacity is None else capacity,
    )


def _shape_and_bounds(clusters: Clusters) -> tuple[Shape, Any]:
    name, bounds = "clusters.bounds", clusters.bounds
    stated = None if clusters.shape is None else checked("shape", Shape, clusters.shape)
    shape = stated or Shape.MIN_MAX
    if _meshopt.is_structured(bounds):
        if stated not in (None, Shape.SPHERE):
            raise Error(f"{name} holds meshopt_Bounds, which are spheres, not {shape.name}")
        shape, bounds = Shape.SPHERE, _meshopt.spheres(name, bounds)
    return shape, as_bounds(name, bounds, shape, clusters.second_offset)


def _cones(cones: object) -> object:
    if isinstance(cones, bool):
        raise wrong_type("clusters.cones", "the cones, such as an array of meshopt_Bounds", cones)
    if cones is None or on_gpu(cones):
        return cones
    if _meshopt.is_structured(cones):
        cones = _meshopt.cones("clusters.cones", cones)
    return _memory.packed(_memory.numbers("clusters.cones", cones, ("n", 7)))
