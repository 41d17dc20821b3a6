"""Descriptors that check their fields. Plain ctypes lets integers overflow and ignores typos."""

import ctypes
import numbers
from collections.abc import Iterator
from enum import EnumMeta
from typing import Any, ClassVar

import numpy as np

from ._error import Error, wrong_type


class Descriptor(ctypes.Structure):
    """A struct of hiz.h. None leaves a field zero, and a descriptor or array becomes a pointer."""

    field_types: ClassVar[dict[str, Any]]
    # The argument's name and the moderngl object, if the descriptor holds the GL name of one.
    moderngl_argument: tuple[str, Any] | None = None

    def __init__(self, **fields: object) -> None:
        super().__init__(struct_size=ctypes.sizeof(self))
        self._kept_alive = fields
        for name, value in fields.items():
            field_type = self.field_types[name]
            if value is not None:
                setattr(self, name, checked(name, field_type, value))

    def walk(self) -> Iterator["Descriptor"]:
        """Yields this descriptor, and every descriptor nested in it."""
        yield self
        for value in self._kept_alive.values():
            if isinstance(value, Descriptor):
                yield from value.walk()

    def as_dict(self) -> dict[str, Any]:
        """The numbers that the library filled in, as enums where they are declared so."""
        return {
            name: (declared if isinstance(declared, EnumMeta) else int)(getattr(self, name))
            for name, declared in self.field_types.items()
        }


def descriptor(c_name: str, /, **field_types: Any) -> type[Descriptor]:
    """Declares the fields after struct_size, each as a ctypes type, an enum or a descriptor."""
    fields = [(name, c_type(field_type)) for name, field_type in field_types.items()]
    members = {"_fields_": [("struct_size", ctypes.c_uint32), *fields], "field_types": field_types}
    return type(c_name, (Descriptor,), members)


def c_type(declared: Any) -> Any:
    if isinstance(declared, EnumMeta):
        return ctypes.c_uint32
    if issubclass(declared, Descriptor):
        return ctypes.POINTER(declared)
    return declared


_RANGES = {
    ctypes.c_int32: (-(2**31), 2**31 - 1),
    ctypes.c_uint32: (0, 2**32 - 1),
    ctypes.c_uint64: (0, 2**64 - 1),
}


def checked(name: str, declared: Any, value: Any) -> Any:
    """`value` as ctypes takes it for a field or an argument of the declared type."""
    if declared in _RANGES:
        return integer(name, value, *_RANGES[declared])
    if declared is ctypes.c_float:
        return number(name, value)
    if isinstance(declared, EnumMeta):
        if not isinstance(value, declared):
            raise wrong_type(name, f"a hiz.{declared.__name__}", value)
        return value
    if issubclass(declared, ctypes.Array):
        return _several(name, declared, value)
    if isinstance(value, Descriptor):
        return ctypes.pointer(value)
    if isinstance(value, np.ndarray):
        return value.ctypes.data_as(declared)
    return value


def integer(name: str, value: object, lowest: int, highest: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise wrong_type(name, "an integer", value)
    if not lowest <= int(value) <= highest:
        raise Error(f"{name} must be {lowest} to {highest}, not {value}")
    return int(value)


def number(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real):
        raise wrong_type(name, "a number", value)
    return float(value)


def _several(name: str, declared: Any, values: Any) -> Any:
    if not np.iterable(values) or len(items := list(values)) != declared._length_:
        raise wrong_type(name, f"{declared._length_} numbers", values)
    return declared(*(checked(name, declared._type_, item) for item in items))
