"""Results on the CPU."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass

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
    """One query's results, which are the caller's to keep, and the tag of its outputs."""

    tag: int
    results: NDArray[np.uint32]


class Readback(Handle):
    """A ring that carries results to the CPU without stalling. Name it in `Outputs`."""

    _noun = "readback"

    def __init__(self, connection: Connection, slot_count: int) -> None:
        super().__init__(connection, checked("slot_count", ctypes.c_uint32, slot_count))

    def poll(self) -> Ticket | None:
        """The oldest ticket, or None if it is not ready or none is outstanding."""
        try:
            return self._collect("hiz_readback_poll")
        except Error as error:
            if error.status in (Status.PENDING, Status.EMPTY):
                return None
            raise

    def wait(self, timeout: float | None = None) -> Ticket:
        """The oldest ticket. Raises with `Status.EMPTY`, or `PENDING` after `timeout` seconds."""
        nanoseconds = _FOREVER if timeout is None else number("timeout", timeout) * 1e9
        if not nanoseconds >= 0:
            raise Error(f"timeout must be 0 seconds or more, not {timeout}")
        return self._collect("hiz_readback_wait", int(min(nanoseconds, _FOREVER)))

    def _collect(self, name: str, *arguments: object) -> Ticket:
        ticket = _abi.Ticket()
        self._call(name, *arguments, ticket)
        results = np.empty(ticket.count, np.uint32)
        ctypes.memmove(results.ctypes.data, ticket.results, results.nbytes)
        return Ticket(ticket.tag, results)


def fetch(connection: Connection, query: Callable[[Readback], None]) -> NDArray[np.uint32]:
    """Runs a query and waits. It uses a ring of its own, so an interrupt leaves no stale ticket."""
    with Readback(connection, 1) as ring:
        query(ring)
        return ring.wait().results
