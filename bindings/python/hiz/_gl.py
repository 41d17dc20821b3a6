"""The GL context that libhiz works in."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, Any

from . import _abi
from ._enums import Status
from ._error import Error
from ._native import system
from ._prototype import prototype

if TYPE_CHECKING:
    import moderngl

if sys.platform == "win32":
    _NAMES = "WGL"
    _WINDOW_SYSTEMS = {system.SONAME: ("wglGetCurrentContext", "wglGetProcAddress")}
else:
    _NAMES = "EGL or GLX"
    _WINDOW_SYSTEMS = {
        system.SONAME: ("eglGetCurrentContext", "eglGetProcAddress"),
        "libGL.so.1": ("glXGetCurrentContext", "glXGetProcAddressARB"),
    }

# This maps each window system to the first process that was seen using it. A fork does not copy the
# driver's threads, so a child would wait for them forever, even in a new context.
_first_users: dict[str, int] = {}


@cache
def _get_current_context(soname: str) -> Any:
    name, _ = _WINDOW_SYSTEMS[soname]
    return prototype(ctypes.c_void_p)((name, ctypes.CDLL(soname)))


def _current_window_system() -> str | None:
    for soname in _WINDOW_SYSTEMS:
        try:
            get_current = _get_current_context(soname)
        except OSError:
            continue
        if get_current():
            _first_users.setdefault(soname, os.getpid())
            return soname
    return None


# Look for a current context before each fork: the host may have used GL without libhiz, and the
# child cannot find that out afterwards.
if sys.platform != "win32":
    os.register_at_fork(before=_current_window_system)


def _is_inherited(soname: str) -> bool:
    return _first_users.get(soname, os.getpid()) != os.getpid()


def refuse_after_fork(soname: str) -> None:
    if _is_inherited(soname):
        raise Error(
            "this process was forked from one that uses OpenGL, which does not survive a fork: "
            'start it with multiprocessing.get_context("spawn")',
            Status.ERROR_LOST,
        )


class Access(Enum):
    """What a thread can reach of a GL context."""

    NONE = auto()
    SHARED_OBJECTS = auto()  # buffers, textures and programs, but no framebuffers
    FULL = auto()


class GLContext:
    """The host's context, which is current now."""

    owned: moderngl.Context | None = None

    def __init__(self) -> None:
        soname = _current_window_system()
        if soname is None:
            for used in _first_users:  # A fork leaves the child with no current context.
                refuse_after_fork(used)
            raise Error(
                f"no {_NAMES} context is current on this thread: "
                "open the host's window first, or use hiz.Context.headless()"
            )
        refuse_after_fork(soname)
        self.window_system = soname
        self._get_current = _get_current_context(soname)
        self._address = self._get_current()
        _, loader = _WINDOW_SYSTEMS[soname]
        self.get_proc_address = _abi.GetProcAddress((loader, ctypes.CDLL(soname)))

    def function(self, name: str, *types: Any) -> Any:
        """A GL function, given its return type and then its argument types."""
        is_native = self.window_system == system.SONAME
        address: Any = system.find(name) if is_native else self.get_proc_address(name.encode())
        return ctypes.cast(address, prototype(*types))

    @property
    def is_inherited(self) -> bool:
        """Whether this process is a forked child, which must leave the driver alone."""
        return _is_inherited(self.window_system)

    @contextmanager
    def entered(self) -> Iterator[Access]:
        yield Access.FULL if not self.is_inherited and self._is_current() else Access.NONE

    def release(self) -> None:
        """Does nothing, because the host owns this context."""

    def _is_current(self) -> bool:
        return bool(self._get_current() == self._address)
