"""Turns arrays of any order, stride and type, and lists, into the packed memory that C reads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._error import Error, wrong_type

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
# A string in a shape matches any length.
ArrayShape = tuple[int | str, ...]


def numbers(name: str, value: Any, *shapes: ArrayShape, kinds: str = "fiu") -> NDArray[Any]:
    """`value` as an array with one of the shapes, and one of numpy's kinds of element.

    Masked elements become NaN, which the library treats conservatively.
    """
    try:
        array = _as_array(value)
    except (TypeError, ValueError) as error:
        raise Error(f"{name} must be an array of shape {_spell(shapes)}: {error}") from error
    if array.shape == (0,) and shapes[0][0] == "n":
        return np.empty([0, *map(int, shapes[0][1:])], np.uint32)
    if array.ndim == 0:
        raise wrong_type(name, f"an array of shape {_spell(shapes)}", value)
    if array.dtype.names:
        raise Error(f"{name} is a structured array: pass one of its fields {array.dtype.names}")
    if array.dtype.kind not in kinds:
        wanted = "floats" if "f" in kinds else "integers"
        raise Error(f"{name} must hold {wanted}, not {array.dtype}")
    if not any(_fits(array.shape, shape) for shape in shapes):
        raise Error(f"{name} must have shape {_spell(shapes)}, not {array.shape}")
    if not np.ma.is_masked(array):
        return np.asarray(array)
    if "f" not in kinds:
        raise Error(f"{name} must have no masked elements")
    return np.where(np.ma.getmaskarray(array), np.float16(np.nan), np.asarray(array))


def _as_array(value: Any) -> NDArray[Any]:
    """Converts lists item by item: numpy would drop masks, and 1.24 cannot read PyGLM matrices."""
    plain = list, tuple, int, float
    if isinstance(value, list | tuple) and not all(isinstance(item, plain) for item in value):
        return _stacked(value)
    array: NDArray[Any] = np.asanyarray(value)
    return array


def _stacked(value: Sequence[Any]) -> NDArray[Any]:
    items = [np.asanyarray(item) for item in value]
    has_masks = any(isinstance(item, np.ma.MaskedArray) for item in items)
    return np.asanyarray(np.ma.stack(items) if has_masks else items)


def _fits(actual: tuple[int, ...], shape: ArrayShape) -> bool:
    return len(actual) == len(shape) and all(
        isinstance(wanted, str) or wanted == length
        for length, wanted in zip(actual, shape, strict=True)
    )


def _spell(shapes: tuple[ArrayShape, ...]) -> str:
    return " or ".join(str(shape).replace("'", "") for shape in shapes)


def packed(array: NDArray[Any]) -> Floats:
    with np.errstate(over="ignore", under="ignore"):
        return np.require(array, np.float32, ["C", "A"])


def packed_doubles(array: NDArray[Any]) -> Doubles:
    with np.errstate(over="ignore", under="ignore"):
        return np.require(array, np.float64, ["C", "A"])


def words(name: str, value: object, shape: ArrayShape) -> NDArray[np.uint32]:
    """32-bit integers of either sign, since a draw command mixes both."""
    array = numbers(name, value, shape, kinds="iu")
    if array.size and not -(2**31) <= int(array.min()) <= int(array.max()) < 2**32:
        raise Error(f"{name} must fit in 32 bits, but spans {array.min()} to {array.max()}")
    return np.require(array, np.uint32, ["C", "A"])


def indices(name: str, value: object, shape: ArrayShape, *, lowest: int = 0) -> NDArray[np.uint32]:
    """Refuses negative numbers, which numpy would count from the end of the table."""
    array = numbers(name, value, shape, kinds="iu")
    if array.size and int(array.min()) < lowest:
        raise Error(f"{name} must hold nothing below {lowest}, but holds {array.min()}")
    return words(name, array, shape)


def matrices(name: str, value: object, count: int, *, doubles: bool = False) -> Floats | Doubles:
    """Row-major, whatever the order of `value` in memory."""
    shapes = [(4, 4), (1, 4, 4)] if count == 1 else [(count, 4, 4)]
    array = numbers(name, value, *shapes)
    return packed_doubles(array) if doubles else packed(array)


def point(name: str, value: object) -> Doubles | None:
    return None if value is None else packed_doubles(numbers(name, value, (3,)))


def outward_boxes(boxes: NDArray[Any]) -> Floats:
    """The smallest float32 boxes around these (n, 2, 3) minima and maxima."""
    if np.can_cast(boxes.dtype, np.float32):
        return packed(boxes)
    rounded = np.stack([_rounded(boxes[:, 0], -np.inf), _rounded(boxes[:, 1], np.inf)], axis=1)
    # Min above max means visible, and rounding must not undo that.
    rounded[(boxes[:, 0] > boxes[:, 1]).any(axis=1)] = np.nan
    return packed(rounded)


def outward_extents(bounds: NDArray[Any]) -> Floats:
    """Rounds centres to float32, and grows each extent or radius by as much as its centre moved."""
    if np.can_cast(bounds.dtype, np.float32):
        return packed(bounds)
    rounded = packed(bounds)
    reach = bounds[:, 3:]
    with np.errstate(all="ignore"):
        moved = np.abs(rounded[:, :3] - bounds[:, :3])
        if reach.shape[1] == 1:
            moved = moved.sum(axis=1, keepdims=True)
        rounded[:, 3:] = _rounded(np.where(reach < 0, np.nan, reach + moved), np.inf)
    return rounded


def _rounded(exact: NDArray[Any], towards: float) -> Floats:
    with np.errstate(over="ignore", under="ignore"):
        near = exact.astype(np.float32)
        short = near < exact if towards > 0 else near > exact
        return np.where(short, np.nextafter(near, np.float32(towards)), near)
