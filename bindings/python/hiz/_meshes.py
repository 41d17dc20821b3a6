"""The meshes that instances place, and their levels of detail."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from . import _abi, _memory
from ._arrays import Input, Table, as_indices
from ._capacity import cluster_capacity
from ._clusters import Clusters, clusters_desc
from ._enums import LodFlag
from ._error import Error, wrong_type
from ._names import on_gpu
from ._struct import Descriptor


@dataclass(frozen=True, eq=False)
class Meshes:
    """The tables of the meshes, in GL buffers or in arrays: see hiz_meshes.

    As arrays, `level_ranges` is (meshes, 2) and `level_errors` is (levels,). The meshes' bounds are
    those of the `Objects`. Arrays and whole moderngl buffers need no counts.
    """

    count: int | None = None
    _: KW_ONLY
    level_ranges: "Input | None" = None
    level_errors: "Input | None" = None
    level_count: int | None = None
    clusters: Clusters | None = None


@dataclass(frozen=True, eq=False)
class Lod:
    """The camera that picks each instance's level of detail: see hiz_lod."""

    eye: ArrayLike
    _: KW_ONLY
    pixels_per_unit: float = 0
    threshold: float = 0
    draw_distance: float | None = None
    orthographic: bool = False


def meshes_desc(meshes: Meshes, table: Table, mesh_indices: Any) -> Descriptor:
    if (meshes.level_ranges is None) != (meshes.level_errors is None):
        raise Error("level_ranges and level_errors go together: give both or neither")
    ranges = as_indices("level_ranges", meshes.level_ranges, 2)
    fields: dict[str, object] = {"level_count": meshes.level_count}
    owners = table
    if ranges is not None:
        errors = meshes.level_errors
        if not on_gpu(errors):
            errors = _memory.packed(_memory.numbers("level_errors", errors, ("n",)))
        owners = Table.of("levels", "hiz.Meshes.level_count", meshes.level_count, errors, ())
        fields = {
            "level_ranges": table.column("level_ranges", ranges),
            "level_errors": owners.column("level_errors", errors),
            "level_count": owners.count,
        }
    if meshes.clusters is not None:
        default_capacity = partial(cluster_capacity, mesh_indices, ranges)
        fields["clusters"] = clusters_desc(meshes.clusters, owners, default_capacity)
    return _abi.Meshes(count=table.count, **fields)


def lod_desc(lod: object) -> Descriptor | None:
    if lod is None:
        return None
    if not isinstance(lod, Lod):
        raise wrong_type("lod", "a hiz.Lod", lod)
    return _abi.Lod(
        flags=LodFlag.ORTHOGRAPHIC if lod.orthographic else None,
        eye=_memory.numbers("eye", lod.eye, (3,)),
        pixels_per_unit=lod.pixels_per_unit,
        threshold=lod.threshold,
        draw_distance=lod.draw_distance,
    )
