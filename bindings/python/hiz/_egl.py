"""The few EGL functions that the package calls itself."""

import ctypes
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_int32, c_uint32, c_void_p
from functools import cache
from typing import Any, NamedTuple

NAME = "EGL"
SONAME = "libEGL.so.1"

_DRAW, _READ, _OPENGL_API, _NONE = 0x3059, 0x305A, 0x30A2, 0x3038
_MAJOR_VERSION, _MINOR_VERSION = 0x3098, 0x30FB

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
}


@cache
def find(name: str) -> Any:
    loader = ctypes.CFUNCTYPE(c_void_p, c_char_p)(("eglGetProcAddress", ctypes.CDLL(SONAME)))
    return loader(name.encode())


@cache
def _function(name: str) -> Any:
    return ctypes.CFUNCTYPE(*_FUNCTIONS[name])(find(name))


class Binding(NamedTuple):
    """The arguments of eglMakeCurrent."""

    display: int | None
    draw: int | None = None
    read: int | None = None
    context: int | None = None

    def make_current(self) -> bool:
        """Fails if the context is current on another thread."""
        return bool(_function("eglMakeCurrent")(*self))


def current() -> Binding:
    surfaces = map(_function("eglGetCurrentSurface"), (_DRAW, _READ))
    display, context = _function("eglGetCurrentDisplay")(), _function("eglGetCurrentContext")()
    return Binding(display, next(surfaces), next(surfaces), context)


def open_context(create: Callable[..., Any], device: int | None) -> Any:
    """Calls moderngl's `create_context`, and leaves the result current."""
    # With EGL in libGL's place, every function comes from eglGetProcAddress: no X11 is needed.
    return create(standalone=True, backend="egl", libegl=SONAME, libgl=SONAME, device_index=device)


def create_shared_context(binding: Binding) -> int | None:
    attributes = (c_int32 * 5)(_MAJOR_VERSION, 3, _MINOR_VERSION, 3, _NONE)
    api = _function("eglQueryAPI")()
    _function("eglBindAPI")(_OPENGL_API)
    context = _function("eglCreateContext")(binding.display, None, binding.context, attributes)
    _function("eglBindAPI")(api)
    return int(context) if context else None


def destroy_context(binding: Binding) -> None:
    _function("eglDestroyContext")(binding.display, binding.context)
