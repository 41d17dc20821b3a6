"""The GL context that libhiz works in: the host's, or one of its own."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

from . import _abi
from ._enums import Status
from ._error import Error

if TYPE_CHECKING:
    import moderngl

_EGL = "libEGL.so.1"
_WINDOW_SYSTEMS = (
    (_EGL, "eglGetCurrentContext", "eglGetProcAddress"),
    ("libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"),
)


class GLContext:
    """The context that is current now. `owned` is that context, if we made it."""

    def __init__(self, owned: moderngl.Context | None = None) -> None:
        self.owned = owned
        for soname, get_current, get_proc_address in _WINDOW_SYSTEMS:
            try:
                library = ctypes.CDLL(soname)
            except OSError:
                continue
            self._get_current = ctypes.CFUNCTYPE(ctypes.c_void_p)((get_current, library))
            self._address = self._get_current()
            if self._address:
                self.get_proc_address = _abi.GetProcAddress((get_proc_address, library))
                return
        raise Error(
            "no EGL or GLX context is current on this thread: "
            "open the host's window first, or use hiz.Context.headless()"
        )

    @classmethod
    def headless(cls, device: int | None) -> GLContext:
        try:
            import moderngl  # noqa: PLC0415 - an optional dependency
        except ImportError as error:
            message = "a headless context needs moderngl: install hiz[headless]"
            raise Error(message, Status.ERROR_UNSUPPORTED) from error
        # With EGL in libGL's place, every function comes from eglGetProcAddress: no X11 is needed.
        settings: dict[str, Any] = {"backend": "egl", "libegl": _EGL, "libgl": _EGL}
        settings["device_index"] = device
        try:
            owned = moderngl.create_context(standalone=True, **settings)
        except Exception as error:  # moderngl raises nothing narrower
            message = f"cannot open a headless EGL context: {error}"
            raise Error(message, Status.ERROR_UNSUPPORTED) from error
        return cls(owned)

    def enter(self) -> bool:
        """Whether GL may be called. Only a context of our own is made current for that."""
        if self.owned is not None and not self._is_current():
            self.owned.mglo.__enter__()
        return self._is_current()

    def release(self) -> None:
        if self.owned is not None:
            if self._is_current():
                self.owned.mglo.__exit__(None, None, None)
            self.owned.release()

    def _is_current(self) -> bool:
        return bool(self._get_current() == self._address)
