"""The window system of headless contexts, and the few GL functions that manage them."""

import ctypes
import sys
from ctypes import POINTER, c_bool, c_char_p, c_int32, c_uint32, c_uint64, c_void_p
from typing import Any

from ._prototype import prototype

if sys.platform == "win32":
    from . import _wgl as system
else:
    from . import _egl as system

__all__ = ["create_shader", "fence", "function", "is_shader_of", "system"]

_SYNC_GPU_COMMANDS_COMPLETE = 0x9117
_VERTEX_SHADER = 0x8B31

# Each tuple holds the return type, then the argument types.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "glClientWaitSync": (c_uint32, c_void_p, c_uint32, c_uint64),
    "glCreateShader": (c_uint32, c_uint32),
    "glDeleteShader": (None, c_uint32),
    "glDeleteSync": (None, c_void_p),
    "glFenceSync": (c_void_p, c_uint32, c_uint32),
    "glFinish": (None,),
    "glFlush": (None,),
    "glGetShaderSource": (None, c_uint32, c_int32, c_void_p, c_char_p),
    "glIsShader": (c_bool, c_uint32),
    "glShaderSource": (None, c_uint32, c_int32, POINTER(c_char_p), c_void_p),
}


def function(name: str) -> Any:
    return prototype(*_FUNCTIONS[name])(system.find(name))


def fence() -> int | None:
    sync = function("glFenceSync")(_SYNC_GPU_COMMANDS_COMPLETE, 0)
    return int(sync) if sync else None


def create_shader(source: bytes) -> int:
    shader = int(function("glCreateShader")(_VERTEX_SHADER))
    function("glShaderSource")(shader, 1, c_char_p(source), None)
    return shader


def is_shader_of(shader: int, source: bytes) -> bool:
    found = ctypes.create_string_buffer(len(source) + 1)
    if function("glIsShader")(shader):
        function("glGetShaderSource")(shader, len(found), None, found)
    return found.value == source
