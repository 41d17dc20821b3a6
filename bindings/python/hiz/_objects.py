"""What a query tests."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, _memory
from ._arrays import Input, Table, memory_array
from ._bounds import as_bounds, element_shape
from ._enums import ObjectsFlag, Shape, Transform
from ._error import Error, wrong_type
from ._handle import Connection, Handle
from ._lists import IndexList
from ._meshes import Lod, Meshes, lod_desc, meshes_desc
from ._names import Buffer, buffer_array, on_gpu
from ._struct import Descriptor, checked
from ._subset import subset_desc


@dataclass(frozen=True, eq=False)
class Objects:
    """Objects in GL buffers or in arrays: see hiz_objects.

    As arrays, boxes are (n, 2, 3), spheres and sprites (n, 4), sprites with a `sprite_size`
    (n, 3), and transforms (n, 4, 4) or (n, 3, 4) as in mathematics. Arrays and whole moderngl
    buffers need no counts. `second_offset` and `transform_layout` describe GL buffers.
    Transforms are rounded to float32, unless `doubles` is set: see `Pyramid.rebuild`.

    With `mesh_indices` the objects are instances, and `bounds` has an element for each mesh. An
    index of -1 or `FREE_SLOT` marks a free slot. `subset` is an `IndexList`, an array of indices,
    or a boolean for each object.
    """

    bounds: Input
    count: int | None = None
    _: KW_ONLY
    shape: Shape = Shape.MIN_MAX
    second_offset: int | None = None
    sprite_size: float | None = None
    transforms: "Input | None" = None
    transform_layout: Transform | None = None
    transform_indices: "Input | None" = None
    transform_count: int | None = None
    doubles: bool = False
    live_count: "Buffer | None" = None
    mesh_indices: "Input | None" = None
    meshes: Meshes | None = None
    lod: Lod | None = None
    subset: "IndexList | ArrayLike | None" = None


ObjectsLike: TypeAlias = "Objects | Input"


class Hierarchy(Handle):
    """A BVH of static objects, which a query takes in their place."""

    _noun = "hierarchy"

    def __init__(self, connection: Connection, objects: ObjectsLike) -> None:
        desc = objects_desc(objects)
        super().__init__(connection, desc)
        self.count: int = desc.count
        # The library checks depth against plain objects only, so `Pyramid.check` needs these.
        self._objects = _snapshot(objects)


def _snapshot(given: ObjectsLike) -> Objects:
    """The objects with a copy of their bounds, unless those are in a GL buffer."""
    objects = given if isinstance(given, Objects) else Objects(given)
    if on_gpu(objects.bounds):
        return objects
    return replace(objects, bounds=np.array(_bounds("bounds", objects)))


def objects_desc(given: ObjectsLike) -> Descriptor:
    objects, name = (given, "bounds") if isinstance(given, Objects) else (Objects(given), "boxes")
    checked("shape", Shape, objects.shape)
    is_instanced = objects.mesh_indices is not None
    table, fields = _instances(objects) if is_instanced else _plain_objects(name, objects)
    return _abi.Objects(
        count=table.count,
        shape=objects.shape,
        second_offset=objects.second_offset,
        sprite_size=objects.sprite_size,
        transform_indices=_transform_indices(objects, table),
        live_count=buffer_array("live_count", objects.live_count),
        lod=lod_desc(objects.lod),
        subset=subset_desc(objects.subset, table.count),
        **fields,
        **_transforms(objects, table),
    )


def _bounds(name: str, objects: Objects) -> Any:
    return as_bounds(
        name, objects.bounds, objects.shape, objects.second_offset, objects.sprite_size
    )


def _plain_objects(name: str, objects: Objects) -> tuple[Table, dict[str, object]]:
    if objects.meshes is not None:
        raise Error("meshes needs mesh_indices, which say what mesh each instance places")
    bounds, element = _bounds(name, objects), element_shape(objects.shape, objects.sprite_size)
    count = Table.of("objects", "hiz.Objects.count", objects.count, bounds, element).count
    array = buffer_array(name, bounds) if on_gpu(bounds) else memory_array(name, bounds, count)
    return Table("objects", count, allows_longer=True), {"bounds": array}


def _instances(objects: Objects) -> tuple[Table, dict[str, object]]:
    meshes = Meshes() if objects.meshes is None else objects.meshes
    if not isinstance(meshes, Meshes):
        raise wrong_type("meshes", "a hiz.Meshes", meshes)
    bounds, element = _bounds("bounds", objects), element_shape(objects.shape, objects.sprite_size)
    mesh_table = Table.of("meshes", "hiz.Meshes.count", meshes.count, bounds, element)
    indices: Any = objects.mesh_indices
    if not on_gpu(indices):
        indices = _memory.indices("mesh_indices", indices, ("n",), lowest=-1)
    table = Table.of("instances", "hiz.Objects.count", objects.count, indices, ())
    return table, {
        "bounds": mesh_table.column("bounds", bounds),
        "mesh_indices": table.column("mesh_indices", indices),
        "meshes": meshes_desc(
            meshes, mesh_table, indices if on_gpu(indices) else indices[: table.count]
        ),
    }


def _transform_indices(objects: Objects, table: Table) -> Descriptor | None:
    indices = objects.transform_indices
    if indices is not None and not on_gpu(indices):
        indices = _memory.words("transform_indices", indices, ("n",))
    return table.column("transform_indices", indices)


def _transforms(objects: Objects, rows: Table) -> dict[str, object]:
    """The fields of hiz_objects that describe the table of transforms."""
    layout, count = objects.transform_layout, objects.transform_count
    indexed = objects.transform_indices is not None
    if objects.transforms is None or on_gpu(objects.transforms):
        if objects.doubles:
            raise Error("doubles needs transforms in an array: bounds and GL buffers hold floats")
        table = buffer_array("transforms", objects.transforms)
        return {"transforms": table, "transform_layout": layout, "transform_count": count}
    if layout is not None:
        raise Error("transform_layout is for GL buffers: an array's matrices are as in mathematics")
    array = _memory.numbers("transforms", objects.transforms, ("n", 4, 4), ("n", 3, 4))
    if indexed:
        rows = Table.of("transforms", "transform_count", count, array, ())
        count = rows.count
    square = array.shape[1] == array.shape[2]
    array = _memory.packed_doubles(array) if objects.doubles else _memory.packed(array)
    return {
        "flags": ObjectsFlag.DOUBLE_TRANSFORMS if objects.doubles else None,
        "transforms": rows.column("transforms", array),
        "transform_layout": Transform.ROW_MAJOR_4X4 if square else Transform.ROW_MAJOR_3X4,
        "transform_count": count,
    }
