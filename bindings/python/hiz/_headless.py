"""A GL context of our own, which any thread may use.

The context stays current after a call, so that the host can make its own GL calls. EGL then lets no
other thread take it, so other threads borrow a second context that shares its objects, for one call
at a time.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _egl
from ._enums import Status
from ._error import Error
from ._gl import Access, GLContext, refuse_after_fork

_FOREVER = 2**64 - 1


class _ReleaseAtThreadExit:
    """A context that is current on a thread that has ended could never be made current again."""

    def __init__(self, binding: _egl.Binding) -> None:
        self.binding = binding
        self._owner = os.getpid(), threading.get_ident()

    def __del__(self) -> None:
        is_owner = self._owner == (os.getpid(), threading.get_ident())
        if is_owner and _egl.current().context == self.binding.context:
            _egl.Binding(self.binding.display).make_current()


_this_thread = threading.local()


def _release_at_thread_exit(binding: _egl.Binding) -> None:
    if hasattr(_this_thread, "releaser"):
        _this_thread.releaser.binding = binding
    elif threading.current_thread() is not threading.main_thread():
        _this_thread.releaser = _ReleaseAtThreadExit(binding)


class HeadlessContext(GLContext):
    def __init__(self, device: int | None) -> None:
        refuse_after_fork(_egl.SONAME)
        try:
            import moderngl  # noqa: PLC0415 - an optional dependency
        except ImportError as error:
            message = "a headless context needs moderngl: install hiz[headless]"
            raise Error(message, Status.ERROR_UNSUPPORTED) from error
        # With EGL in libGL's place, every function comes from eglGetProcAddress: no X11 is needed.
        settings: dict[str, Any] = {"backend": "egl", "libegl": _egl.SONAME, "libgl": _egl.SONAME}
        settings["device_index"] = device
        try:
            self.owned: moderngl.Context = moderngl.create_context(standalone=True, **settings)
        except Exception as error:  # moderngl raises nothing narrower
            message = f"cannot open a headless EGL context: {error}"
            raise Error(message, Status.ERROR_UNSUPPORTED) from error
        super().__init__()
        self._binding = _egl.current()
        self._shared_context: int | None = None
        self._last_call_fence: int | None = None
        self._lock = threading.RLock()
        _release_at_thread_exit(self._binding)

    @contextmanager
    def entered(self) -> Iterator[Access]:
        if self.is_inherited:  # The lock may be held by a thread that the fork left behind.
            yield Access.NONE
            return
        with self._lock:
            if self._is_current() or self._binding.make_current():
                _release_at_thread_exit(self._binding)
                try:
                    yield Access.FULL
                finally:
                    self._fence_call()
            else:
                yield from self._borrow_shared_context()

    def release(self) -> None:
        if self.is_inherited:
            return
        with self._lock:
            if self._is_current():
                _egl.Binding(self._binding.display).make_current()
            if self._shared_context:
                _egl.function("eglDestroyContext")(self._binding.display, self._shared_context)
            self.owned.release()

    def _fence_call(self) -> None:
        """GL orders the work of two contexts only where one waits for the other."""
        if self._is_current():
            _egl.function("glDeleteSync")(self._last_call_fence)
            self._last_call_fence = _egl.fence()
            _egl.function("glFlush")()

    def _borrow_shared_context(self) -> Iterator[Access]:
        self._shared_context = self._shared_context or _egl.create_shared_context(self._binding)
        shared = self._binding._replace(context=self._shared_context)
        previous = _egl.current()
        if not shared.context or not shared.make_current():
            yield Access.NONE
            return
        try:
            if self._last_call_fence:
                _egl.function("glClientWaitSync")(self._last_call_fence, 0, _FOREVER)
            yield Access.SHARED_OBJECTS
        finally:
            _egl.function("glFinish")()
            (previous if previous.context else _egl.Binding(shared.display)).make_current()
