"""Gets GL names from the host's objects, checking kinds: a buffer and a texture may share one."""

import ctypes
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from . import _abi
from ._error import Error, wrong_type
from ._struct import Descriptor, integer


class ModernglObject(Protocol):
    @property
    def glo(self) -> int: ...


Name: TypeAlias = "int | np.integer[Any] | ctypes.c_uint | ModernglObject"


@dataclass(frozen=True)
class Array:
    """Elements `stride` bytes apart (packed by default), from byte `offset` of a GL buffer."""

    buffer: Name
    offset: int = 0
    stride: int = 0

    @classmethod
    def of_field(cls, buffer: Name, dtype: DTypeLike, field: str) -> "Array":
        """One field of the records in a GL buffer that was filled from a structured array."""
        record = np.dtype(dtype)
        if record.fields is None or field not in record.fields:
            raise Error(f"the dtype has no field {field!r}, only {record.names or ()}")
        field_type, offset = record.fields[field][:2]
        if field_type.base not in (np.float32, np.int32, np.uint32):
            raise Error(f"field {field!r} must be float32, int32 or uint32, not {field_type.base}")
        return cls(buffer, offset, record.itemsize)


Buffer: TypeAlias = "Name | Array"


def moderngl_class(value: object) -> str | None:
    """The moderngl class name, such as "Texture", found without importing the optional moderngl."""
    bases = (base for base in type(value).__mro__ if base.__module__.split(".")[0] == "moderngl")
    return next((base.__name__ for base in bases), None)


def on_gpu(value: object) -> bool:
    plain = isinstance(value, int | np.integer | ctypes.c_uint | Array)
    return plain or moderngl_class(value) is not None


def is_released(moderngl_object: Any) -> bool:
    return type(moderngl_object.mglo).__name__ == "InvalidObject"


def set_gl_name(desc: Descriptor, field: str, name: str, value: Any) -> Descriptor:
    """Sets the field, and notes a moderngl object so that the call can check its context."""
    if moderngl_class(value):
        if is_released(value):
            raise Error(f"{name} is a moderngl {moderngl_class(value)} that has been released")
        desc.moderngl_argument = name, value
        value = value.glo
    elif isinstance(value, ctypes.c_uint):
        value = value.value
    setattr(desc, field, integer(name, value, 0, 2**32 - 1))
    return desc


def buffer_array(name: str, value: object) -> Descriptor | None:
    """The hiz_array for an optional GL buffer."""
    if value is None:
        return None
    buffer, offset, stride = (
        (value.buffer, value.offset, value.stride) if isinstance(value, Array) else (value, 0, 0)
    )
    if not on_gpu(buffer) or moderngl_class(buffer) not in (None, "Buffer"):
        raise wrong_type(name, "a GL buffer (its name, a moderngl Buffer or a hiz.Array)", buffer)
    return set_gl_name(_abi.Array(offset=offset, stride=stride), "buffer", name, buffer)


def element_count(count_name: str, buffer: Any, element_bytes: int) -> int:
    """How many packed elements fill a buffer whose size is known."""
    if moderngl_class(buffer) != "Buffer":
        raise Error(f"{count_name} is required, unless the buffer is a whole moderngl Buffer")
    if buffer.size % element_bytes:
        raise Error(
            f"{count_name} is required: the buffer's {buffer.size} bytes "
            f"are not a whole number of {element_bytes}-byte elements"
        )
    return int(buffer.size // element_bytes)
