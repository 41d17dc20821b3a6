"""WGL, with the same names as `_egl`."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ctypes import POINTER, c_char_p, c_int32, c_void_p
from functools import cache
from typing import Any, NamedTuple

from ._prototype import prototype

NAME = "WGL"
SONAME = "opengl32.dll"

_MAJOR_VERSION, _MINOR_VERSION = 0x2091, 0x2092

# Each tuple holds the return type, then the argument types.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "wglCreateContextAttribsARB": (c_void_p, c_void_p, c_void_p, POINTER(c_int32)),
    "wglDeleteContext": (c_int32, c_void_p),
    "wglGetCurrentContext": (c_void_p,),
    "wglGetCurrentDC": (c_void_p,),
    "wglGetProcAddress": (c_void_p, c_char_p),
    "wglMakeCurrent": (c_int32, c_void_p, c_void_p),
}

# A WGL context needs its window, which ends with the thread that made it. This thread lasts.
_window_owner = ThreadPoolExecutor(1, "hiz windows")


@cache
def _exported(name: str) -> int | None:
    return ctypes.cast(getattr(ctypes.CDLL(SONAME), name, None) or 0, c_void_p).value


def find(name: str) -> int | None:
    """The DLL has WGL and OpenGL 1.1. The rest belongs to the current context, so is not cached."""
    return _exported(name) or _function("wglGetProcAddress")(name.encode())


def _function(name: str) -> Any:
    return prototype(*_FUNCTIONS[name])(find(name))


class Binding(NamedTuple):
    """The arguments of wglMakeCurrent."""

    display: int | None
    context: int | None = None

    def make_current(self) -> bool:
        """Fails if the context is current on another thread, and then changes nothing."""
        previous = current()
        if _function("wglMakeCurrent")(*self):
            return True
        _function("wglMakeCurrent")(*previous)
        return False


def current() -> Binding:
    return Binding(_function("wglGetCurrentDC")(), _function("wglGetCurrentContext")())


def open_context(create: Callable[..., Any], device: int | None) -> Any:
    """Calls moderngl's `create_context`, and leaves the result current."""
    if device:
        raise ValueError(f"device is {device}, but Windows chooses the GPU itself")
    if threading.current_thread() is threading.main_thread():
        return create(standalone=True)

    def open_and_let_go() -> tuple[Any, Binding]:
        opened = create(standalone=True), current()
        Binding(None).make_current()
        return opened

    context, binding = _window_owner.submit(open_and_let_go).result()
    binding.make_current()
    return context


def create_shared_context(binding: Binding) -> int | None:
    """`binding` must be current."""
    attributes = (c_int32 * 5)(_MAJOR_VERSION, 3, _MINOR_VERSION, 3, 0)
    context = _function("wglCreateContextAttribsARB")(*binding, attributes)
    return int(context) if context else None


def destroy_context(binding: Binding) -> None:
    _function("wglDeleteContext")(binding.context)
