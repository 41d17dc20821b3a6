"""Handle lifetimes. Finalizers never call GL: they may run on any thread, under any context."""

from __future__ import annotations

import ctypes
import logging
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

from . import _abi
from ._enums import ContextFlag, Feature, Source, Status
from ._error import Error, wrong_type
from ._gl import Access, GLContext, refuse_after_fork
from ._library import function
from ._sharing import ContextCheck
from ._struct import Descriptor

if TYPE_CHECKING:
    from typing_extensions import Self

_logger = logging.getLogger("hiz")
# These are not failures to the library, so its message is still that of an earlier call.
_NO_TICKET = {Status.PENDING: "no ticket is ready yet", Status.EMPTY: "no ticket is outstanding"}


def _log(_user: int | None, _level: int, message: bytes) -> None:
    # Errors are also raised as exceptions, so DEBUG is enough for every message.
    _logger.debug("%s", message.decode(errors="replace"))


_LOG = _abi.Log(_log)


class _Allocations:
    """A hiz_context and its C handles, kept apart so that they can outlive their Python objects."""

    def __init__(self, context: int | None) -> None:
        self.context = context
        self.live: dict[int, str] = {}
        self.unwanted: list[int] = []

    def destroy_unwanted(self) -> None:
        while self.unwanted:
            address = self.unwanted.pop()
            function(f"hiz_{self.live.pop(address)}_destroy")(address)

    def destroy_all(self, *, call_gl: bool) -> None:
        context, self.context = self.context, None
        if not call_gl:
            function("hiz_context_abandon")(context)
        while self.live:
            address, noun = self.live.popitem()
            function(f"hiz_{noun}_destroy")(address)
        function("hiz_context_destroy")(context)


class Connection:
    """Makes every call into one hiz_context, and lives while a `Context` or handle refers to it."""

    def __init__(
        self, gl: GLContext, *, restore_state: bool, disabled_features: Feature | None
    ) -> None:
        message = ctypes.create_string_buffer(1024)
        desc = _abi.ContextDesc(
            flags=None if restore_state else ContextFlag.NO_STATE_RESTORE,
            get_proc_address=gl.get_proc_address,
            log=_LOG,
            message=ctypes.addressof(message),
            message_size=len(message),
            disabled_features=disabled_features,
        )
        context = ctypes.c_void_p()
        if status := function("hiz_context_create")(desc, context):
            raise Error(message.value.decode(errors="replace"), Status(status))
        self.gl = gl
        self._check_context = ContextCheck(gl)
        self._allocations = _Allocations(context.value)
        self._finalizer = weakref.finalize(self, self._allocations.destroy_all, call_gl=False)
        self._finalizer.atexit = False

    @property
    def address(self) -> int | None:
        """The address of the hiz_context, or None once it is closed."""
        return self._allocations.context

    @contextmanager
    def entered(self, *, needs_full_access: str | None = None) -> Iterator[None]:
        """`needs_full_access` names an operation that a borrowed, shared context cannot do."""
        refuse_after_fork(self.gl.window_system)
        if self.address is None:
            raise Error("the context is closed")
        with self.gl.entered() as access:
            if self.address is None:  # Another thread closed it while this one waited.
                raise Error("the context is closed")
            if access is Access.NONE:
                raise Error("the GL context that libhiz joined is not current on this thread")
            if access is Access.SHARED_OBJECTS and needs_full_access:
                raise Error(
                    f"{needs_full_access} needs the headless GL context itself, which is not "
                    "current on this thread: call from the thread that holds it"
                )
            yield

    def call(self, name: str, *arguments: object) -> None:
        with self.called(name, *arguments):
            pass

    @contextmanager
    def called(self, name: str, *arguments: object) -> Iterator[None]:
        """Makes the call, and keeps other threads' calls out until the block ends."""
        descs = [d for given in arguments if isinstance(given, Descriptor) for d in given.walk()]
        with self.entered(needs_full_access=_use_of_framebuffers(name, descs)):
            for desc in descs:
                if desc.moderngl_argument:
                    self._check_context(*desc.moderngl_argument)
            self._allocations.destroy_unwanted()
            if status := function(name)(*arguments):
                message = function("hiz_context_message")(self.address).decode(errors="replace")
                raise Error(_NO_TICKET.get(status, message), Status(status))
            yield

    def create(self, noun: str, *arguments: object) -> int:
        created = ctypes.c_void_p()
        self.call(f"hiz_{noun}_create", self.address, *arguments, created)
        address = int(created.value or 0)
        self._allocations.live[address] = noun
        return address

    def destroy_later(self, address: int) -> None:
        self._allocations.unwanted.append(address)

    def destroy_unwanted(self) -> None:
        if self.address is not None:
            with self.gl.entered() as access:
                if access is not Access.NONE and self.address is not None:
                    self._allocations.destroy_unwanted()

    def close(self, *, call_gl: bool) -> None:
        if not self._finalizer.detach():
            return
        if call_gl:
            with self.gl.entered() as access:
                self._allocations.destroy_all(call_gl=access is not Access.NONE)
        else:
            self._allocations.destroy_all(call_gl=False)
        self.gl.release()


def _use_of_framebuffers(call: str, descs: list[Descriptor]) -> str | None:
    if call == "hiz_context_self_test":
        return "self_test"
    copied = Source.RENDERBUFFER, Source.FRAMEBUFFER
    if any(isinstance(desc, _abi.DepthSource) and desc.kind in copied for desc in descs):
        return "depth in a renderbuffer or a framebuffer"
    return None


class Closable:
    """A context manager that closes."""

    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise Error(f"a hiz.{type(self).__name__} cannot be copied or pickled")


class Handle(Closable):
    """Something that a `Context` made."""

    _noun: ClassVar[str]

    def __init__(self, connection: Connection, *arguments: object) -> None:
        self._connection = connection
        self._address = connection.create(self._noun, *arguments)
        self._finalizer = weakref.finalize(self, connection.destroy_later, self._address)
        self._finalizer.atexit = False

    @property
    def closed(self) -> bool:
        return not self._finalizer.alive or self._connection.address is None

    def close(self) -> None:
        """Frees the handle now, or at the context's next call if the GL context is not current."""
        if not self.closed:
            self._finalizer()
            self._connection.destroy_unwanted()

    def _call(self, name: str, *arguments: object) -> None:
        self._connection.call(name, self._open_address(), *arguments)

    def _open_address(self) -> int:
        if self.closed:
            raise Error(f"the {self._noun} is closed")
        return self._address

    @classmethod
    def _argument(cls, name: str, handle: object, connection: Connection) -> int | None:
        """The address of an optional handle, for a call on `connection`."""
        if handle is None:
            return None
        if not isinstance(handle, cls):
            raise wrong_type(name, f"a hiz.{cls.__name__}", handle)
        if handle._connection is not connection:
            raise Error(f"{name} belongs to another hiz.Context")
        return handle._open_address()
