"""The bounds of objects, meshes and clusters."""

import math
from typing import Any

from numpy.typing import NDArray

from . import _memory
from ._enums import Shape
from ._error import Error
from ._names import buffer_array, on_gpu


def element_shape(shape: Shape, sprite_size: float | None = None) -> tuple[int, ...]:
    if shape in (Shape.MIN_MAX, Shape.CENTER_EXTENT):
        return (2, 3)
    return (3,) if shape is Shape.SPRITE and sprite_size else (4,)


def as_bounds(
    name: str,
    value: object,
    shape: Shape,
    second_offset: int | None,
    sprite_size: float | None = None,
) -> Any:
    """Packed floats that hold the given bounds, unless those are in a GL buffer."""
    if on_gpu(value):
        # A texture in a buffer's place must be named before its size is asked for.
        buffer_array(name, value)
        return value
    if second_offset is not None:
        raise Error("second_offset is for GL buffers: slice the array instead")
    array = _memory.numbers(name, value, ("n", *element_shape(shape, sprite_size)))
    return _as_floats(array, shape).reshape(array.shape)


def _as_floats(bounds: NDArray[Any], shape: Shape) -> _memory.Floats:
    if shape is Shape.MIN_MAX:
        return _memory.outward_boxes(bounds)
    if shape is Shape.SPRITE:
        return _memory.packed(bounds)
    return _memory.outward_extents(bounds.reshape(len(bounds), math.prod(bounds.shape[1:])))
