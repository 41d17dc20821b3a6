"""Results on the CPU."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._enums import Status
from ._error import Error
from ._handle import Connection, Handle
from ._struct import checked, number

_FOREVER = 2**64 - 1


@dataclass(frozen=True, eq=False)
class Ticket:
    """The tag of one query's outputs, its results, and the indices of its visible objects.

    The arrays are the caller's to keep.
    """

    tag: int
    results: NDArray[np.uint32]
    indices: NDArray[np.uint32]


def collect(handle: Handle, function: str, *arguments: object) -> Ticket:
    """Makes a call whose last argument is a hiz_ticket."""
    ticket = _abi.Ticket()
    # Until the arrays are copied, another thread must not collect the next ticket over them.
    with handle._connection.called(function, handle._open_address(), *arguments, ticket):
        results = _copy(ticket.results, ticket.count)
        return Ticket(ticket.tag, results, _copy(ticket.indices, ticket.visible_count))


def _copy(address: Any, count: int) -> NDArray[np.uint32]:
    words = np.empty(count, np.uint32)
    ctypes.memmove(words.ctypes.data, address, words.nbytes)
    return words


class Readback(Handle):
    """A ring that carries results to the CPU without stalling. Name it in `Outputs`."""

    _noun = "readback"

    def __init__(self, connection: Connection, slot_count: int) -> None:
        super().__init__(connection, checked("slot_count", ctypes.c_uint32, slot_count))

    def poll(self) -> Ticket | None:
        """The oldest ticket, or None if it is not ready or none is outstanding."""
        try:
            return collect(self, "hiz_readback_poll")
        except Error as error:
            if error.status in (Status.PENDING, Status.EMPTY):
                return None
            raise

    def wait(self, timeout: float | None = None) -> Ticket:
        """The oldest ticket. Raises with `Status.EMPTY`, or `PENDING` after `timeout` seconds."""
        nanoseconds = _FOREVER if timeout is None else number("timeout", timeout) * 1e9
        if not nanoseconds >= 0:
            raise Error(f"timeout must be 0 seconds or more, not {timeout}")
        return collect(self, "hiz_readback_wait", int(min(nanoseconds, _FOREVER)))

    def drop(self) -> None:
        """Drops the outstanding tickets without waiting, as after a camera cut."""
        self._call("hiz_readback_drop")


def fetch(connection: Connection, query: Callable[[Readback], None]) -> NDArray[np.uint32]:
    """Runs a query and waits. It uses a ring of its own, so an interrupt leaves no stale ticket."""
    with Readback(connection, 1) as ring:
        query(ring)
        return ring.wait().results
