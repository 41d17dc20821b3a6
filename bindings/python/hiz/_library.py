"""Finds the shared library, on first use."""

import ctypes
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from ._abi import FUNCTIONS
from ._enums import Status
from ._error import Error
from ._struct import c_type

_SONAME = "libhiz-0.dll" if sys.platform == "win32" else "libhiz.so.0"


@cache
def _load() -> ctypes.CDLL:
    bundled = Path(__file__).with_name(_SONAME)
    path = os.environ.get("HIZ_LIBRARY") or (str(bundled) if bundled.exists() else _SONAME)
    try:
        return ctypes.CDLL(path)
    except OSError as error:
        message = f"cannot load libhiz ({error}): install it, or set HIZ_LIBRARY to its path"
        raise Error(message, Status.ERROR_UNSUPPORTED) from error


@cache
def function(name: str) -> Any:
    try:
        found = _load()[name]
    except AttributeError as error:
        message = f"the library is not libhiz, or older than this package ({error})"
        raise Error(message, Status.ERROR_UNSUPPORTED) from error
    found.restype, *arguments = FUNCTIONS[name]
    found.argtypes = [c_type(argument) for argument in arguments]
    return found


def version() -> tuple[int, int, int]:
    """The major, minor and patch version of the library in use."""
    packed = function("hiz_version")()
    return packed // 1_000_000, packed // 1000 % 1000, packed % 1000


def glsl() -> str:
    """The text of hiz.glsl, for the host's own shaders. See `Pyramid.bind`."""
    return str(function("hiz_glsl")(), "utf-8")
