"""A GL context of our own, which any thread may use.

The context stays current after a call, so that the host can make its own GL calls. No other thread
can then take it, so other threads borrow a second context that shares its objects, for one call at
a time.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ._enums import Status
from ._error import Error
from ._gl import Access, GLContext, refuse_after_fork
from ._native import fence, function, system

_FOREVER = 2**64 - 1


class _ReleaseAtThreadExit:
    """A context that is current on a thread that has ended could never be made current again."""

    def __init__(self, binding: system.Binding) -> None:
        self.binding = binding
        self._owner = os.getpid(), threading.get_ident()

    def __del__(self) -> None:
        is_owner = self._owner == (os.getpid(), threading.get_ident())
        if is_owner and system.current().context == self.binding.context:
            system.Binding(self.binding.display).make_current()


_this_thread = threading.local()


def _release_at_thread_exit(binding: system.Binding) -> None:
    if hasattr(_this_thread, "releaser"):
        _this_thread.releaser.binding = binding
    elif threading.current_thread() is not threading.main_thread():
        _this_thread.releaser = _ReleaseAtThreadExit(binding)


class HeadlessContext(GLContext):
    def __init__(self, device: int | None) -> None:
        refuse_after_fork(system.SONAME)
        try:
            import moderngl  # noqa: PLC0415 - an optional dependency
        except ImportError as error:
            message = "a headless context needs moderngl: install hiz[headless]"
            raise Error(message, Status.ERROR_UNSUPPORTED) from error
        try:
            self.owned: moderngl.Context = system.open_context(moderngl.create_context, device)
        except Exception as error:  # moderngl raises nothing narrower
            message = f"cannot open a headless {system.NAME} context: {error}"
            raise Error(message, Status.ERROR_UNSUPPORTED) from error
        super().__init__()
        self._binding = system.current()
        self._shared_context: int | None = None
        if sys.platform == "win32":  # WGL cannot share a context that another thread holds.
            self._shared_context = system.create_shared_context(self._binding)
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
                system.Binding(self._binding.display).make_current()
            others = system.current()
            if self._shared_context:
                system.destroy_context(self._binding._replace(context=self._shared_context))
            self.owned.release()
            if others.context:  # On WGL, moderngl's release leaves no context current.
                others.make_current()

    def _fence_call(self) -> None:
        """GL orders the work of two contexts only where one waits for the other."""
        if self._is_current():
            function("glDeleteSync")(self._last_call_fence)
            self._last_call_fence = fence()
            function("glFlush")()

    def _borrow_shared_context(self) -> Iterator[Access]:
        self._shared_context = self._shared_context or system.create_shared_context(self._binding)
        shared = self._binding._replace(context=self._shared_context)
        previous = system.current()
        if not shared.context or not shared.make_current():
            yield Access.NONE
            return
        try:
            if self._last_call_fence:
                function("glClientWaitSync")(self._last_call_fence, 0, _FOREVER)
            yield Access.SHARED_OBJECTS
        finally:
            function("glFinish")()
            (previous if previous.context else system.Binding(shared.display)).make_current()
