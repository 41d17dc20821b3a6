"""What a query tests."""

import ctypes
import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _memory
from ._enums import Shape, Transform
from ._error import Error
from ._handle import Connection, Handle
from ._names import Buffer, buffer_array, element_count, on_gpu
from ._struct import Descriptor, checked

Input: TypeAlias = "Buffer | ArrayLike"


@dataclass(frozen=True, eq=False)
class Objects:
    """Objects in GL buffers or in arrays: see hiz_objects.

    As arrays, boxes are (n, 2, 3), spheres and sprites (n, 4), sprites with a `sprite_size`
    (n, 3), and transforms (n, 4, 4) or (n, 3, 4) as in mathematics. Arrays and whole moderngl
    buffers need no counts. `second_offset` and `transform_layout` describe GL buffers.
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
    live_count: "Buffer | None" = None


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
    bounds = _memory.numbers("bounds", objects.bounds, ("n", *_element_shape(objects)))
    return replace(
        objects, bounds=np.array(_as_floats(bounds, objects.shape)).reshape(bounds.shape)
    )


def objects_desc(given: ObjectsLike) -> Descriptor:
    objects, name = (given, "bounds") if isinstance(given, Objects) else (Objects(given), "boxes")
    checked("shape", Shape, objects.shape)
    bounds, count = _bounds(name, objects)
    indices = None
    if objects.transform_indices is not None:
        indices = word_array("transform_indices", objects.transform_indices, (), count)
    return _abi.Objects(
        count=count,
        bounds=bounds,
        shape=objects.shape,
        second_offset=objects.second_offset,
        sprite_size=objects.sprite_size,
        transform_indices=indices,
        live_count=buffer_array("live_count", objects.live_count),
        **_transforms(objects, count),
    )


def word_array(name: str, value: object, element: tuple[int, ...], count: int) -> Descriptor | None:
    """The hiz_array for `count` elements of integers, in a GL buffer or an array."""
    if on_gpu(value):
        return buffer_array(name, value)
    return memory_array(name, _memory.words(name, value, ("n", *element)), count)


def memory_array(name: str, array: NDArray[Any], count: int) -> Descriptor:
    """C cannot tell where memory ends, so every array passes this check."""
    if len(array) < checked("count", ctypes.c_uint32, count):
        raise Error(f"{name} holds {len(array)} elements, but {count} are needed")
    return _abi.Array(memory=array)


def _bounds(name: str, objects: Objects) -> tuple[Descriptor | None, int]:
    count = objects.count
    if on_gpu(objects.bounds):
        bounds = buffer_array(name, objects.bounds)
        if count is None:
            element_bytes = 4 * math.prod(_element_shape(objects))
            count = element_count("hiz.Objects.count", objects.bounds, element_bytes)
        return bounds, checked("count", ctypes.c_uint32, count)
    if objects.second_offset is not None:
        raise Error("second_offset is for GL buffers: slice the array instead")
    array = _memory.numbers(name, objects.bounds, ("n", *_element_shape(objects)))
    count = len(array) if count is None else count
    return memory_array(name, _as_floats(array, objects.shape), count), count


def _element_shape(objects: Objects) -> tuple[int, ...]:
    if objects.shape in (Shape.MIN_MAX, Shape.CENTER_EXTENT):
        return (2, 3)
    sized_alike = objects.shape is Shape.SPRITE and objects.sprite_size
    return (3,) if sized_alike else (4,)


def _as_floats(bounds: NDArray[Any], shape: Shape) -> _memory.Floats:
    if shape is Shape.MIN_MAX:
        return _memory.outward_boxes(bounds)
    if shape is Shape.SPRITE:
        return _memory.packed(bounds)
    return _memory.outward_extents(bounds.reshape(len(bounds), math.prod(bounds.shape[1:])))


def _transforms(objects: Objects, object_count: int) -> dict[str, object]:
    """The fields of hiz_objects that describe the table of transforms."""
    layout, count = objects.transform_layout, objects.transform_count
    indexed = objects.transform_indices is not None
    if objects.transforms is None or on_gpu(objects.transforms):
        table = buffer_array("transforms", objects.transforms)
        return {"transforms": table, "transform_layout": layout, "transform_count": count}
    if layout is not None:
        raise Error("transform_layout is for GL buffers: an array's matrices are as in mathematics")
    array = _memory.numbers("transforms", objects.transforms, ("n", 4, 4), ("n", 3, 4))
    if indexed and count is None:
        count = len(array)
    needed = count if indexed and count is not None else object_count
    square = array.shape[1] == array.shape[2]
    return {
        "transforms": memory_array("transforms", _memory.packed(array), needed),
        "transform_layout": Transform.ROW_MAJOR_4X4 if square else Transform.ROW_MAJOR_3X4,
        "transform_count": count,
    }
