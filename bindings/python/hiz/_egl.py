"""The few EGL and GL functions that the package calls itself."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_int32, c_uint32, c_uint64, c_void_p
from functools import cache
from typing import Any, NamedTuple

SONAME = "libEGL.so.1"

_DRAW, _READ, _OPENGL_API, _NONE = 0x3059, 0x305A, 0x30A2, 0x3038
_MAJOR_VERSION, _MINOR_VERSION = 0x3098, 0x30FB
_SYNC_GPU_COMMANDS_COMPLETE = 0x9117
_VERTEX_SHADER = 0x8B31

# Each tuple holds the return type, then the argument types.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "eglBindAPI": (c_uint32, c_uint32),
    "eglCreateContext": (c_void_p, c_void_p, c_void_p, c_void_p, POINTER(c_int32)),
    "eglDestroyContext": (c_uint32, c_void_p, c_void_p),
    "eglGetCurrentContext": (c_void_p,),
    "eglGetCurrentDisplay": (c_void_p,),
    "eglGetCurrentSurface": (c_void_p, c_int32),
    "eglMakeCurrent": (c_uint32, c_void_p, c_void_p, c_void_p, c_void_p),
    "eglQueryAPI": (c_uint32,),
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


@cache
def function(name: str) -> Any:
    find = ctypes.CFUNCTYPE(c_void_p, c_char_p)(("eglGetProcAddress", ctypes.CDLL(SONAME)))
    return ctypes.CFUNCTYPE(*_FUNCTIONS[name])(find(name.encode()))


class Binding(NamedTuple):
    """The arguments of eglMakeCurrent."""

    display: int | None
    draw: int | None = None
    read: int | None = None
    context: int | None = None

    def make_current(self) -> bool:
        """Fails if the context is current on another thread."""
        return bool(function("eglMakeCurrent")(*self))


def current() -> Binding:
    surfaces = map(function("eglGetCurrentSurface"), (_DRAW, _READ))
    display, context = function("eglGetCurrentDisplay")(), function("eglGetCurrentContext")()
    return Binding(display, next(surfaces), next(surfaces), context)


def create_shared_context(binding: Binding) -> int | None:
    attributes = (c_int32 * 5)(_MAJOR_VERSION, 3, _MINOR_VERSION, 3, _NONE)
    api = function("eglQueryAPI")()
    function("eglBindAPI")(_OPENGL_API)
    context = function("eglCreateContext")(binding.display, None, binding.context, attributes)
    function("eglBindAPI")(api)
    return int(context) if context else None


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
