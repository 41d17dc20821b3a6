"""The hiz_array of an input that may lie in a GL buffer or in memory, with its length checked."""

import ctypes
import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _memory
from ._error import Error
from ._names import Buffer, buffer_array, element_count, on_gpu
from ._struct import Descriptor, checked

Input: TypeAlias = "Buffer | ArrayLike"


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


def as_indices(name: str, value: object, *element: int) -> Any:
    """Indices or ranges as packed uint32, unless they are absent or in a GL buffer."""
    if value is None or on_gpu(value):
        return value
    return _memory.indices(name, value, ("n", *element))


@dataclass(frozen=True)
class Table:
    """The rows that several inputs share: instances, meshes, levels, clusters or groups."""

    noun: str
    count: int
    # A count that the caller states may select the start of longer arrays.
    allows_longer: bool = False

    @classmethod
    def of(
        cls, noun: str, count_name: str, stated: int | None, column: Any, element: tuple[int, ...]
    ) -> "Table":
        """The count is the stated one, or else the length of a packed array or a GL buffer."""
        if stated is not None:
            return cls(noun, checked(count_name, ctypes.c_uint32, stated), allows_longer=True)
        if on_gpu(column):
            return cls(noun, element_count(count_name, column, 4 * math.prod(element)))
        return cls(noun, len(column))

    def column(self, name: str, value: Any) -> Descriptor | None:
        """The hiz_array for an optional GL buffer or packed array with an element for each row."""
        if not isinstance(value, np.ndarray):
            return buffer_array(name, value)
        self.check_length(name, value)
        return memory_array(name, value, self.count)

    def check_length(self, name: str, array: NDArray[Any]) -> None:
        if len(array) < self.count or (len(array) > self.count and not self.allows_longer):
            raise Error(
                f"{name} holds {len(array)} elements, "
                f"but needs one for each of the {self.count} {self.noun}"
            )
