"""GL buffers that live for one call, made without moderngl so that they work in any host."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_int32, c_ssize_t, c_uint8, c_uint32, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._enums import Status
from ._error import Error
from ._handle import Closable, Connection

# The target is also the name of its binding.
_COPY_READ_BUFFER = 0x8F36
_STREAM_READ, _MAP_READ_BIT = 0x88E1, 1

# Each tuple holds the return type, then the argument types. OpenGL ES has all of these.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "glBindBuffer": (None, c_uint32, c_uint32),
    "glBufferData": (None, c_uint32, c_ssize_t, c_void_p, c_uint32),
    "glDeleteBuffers": (None, c_int32, POINTER(c_uint32)),
    "glGenBuffers": (None, c_int32, POINTER(c_uint32)),
    "glGetIntegerv": (None, c_uint32, POINTER(c_int32)),
    "glMapBufferRange": (c_void_p, c_uint32, c_ssize_t, c_ssize_t, c_uint32),
    "glUnmapBuffer": (c_uint8, c_uint32),
}


class ScratchBuffer(Closable):
    """A GL buffer of uint32, whose words are undefined unless `fill` is given."""

    def __init__(self, connection: Connection, word_count: int, fill: int | None = None) -> None:
        self._connection = connection
        self.name = ctypes.c_uint()
        word_count = max(word_count, 1)
        words = None if fill is None else np.full(word_count, fill, np.uint32)
        with connection.entered():
            self._gl("glGenBuffers", 1, self.name)
        with self._bound():
            memory = None if words is None else words.ctypes.data
            self._gl("glBufferData", _COPY_READ_BUFFER, 4 * word_count, memory, _STREAM_READ)

    def read(self, word_count: int) -> NDArray[np.uint32]:
        """Waits for the buffer's first words."""
        words = np.empty(word_count, np.uint32)
        if word_count == 0:
            return words
        with self._bound():
            mapped = self._gl("glMapBufferRange", _COPY_READ_BUFFER, 0, words.nbytes, _MAP_READ_BIT)
            if mapped:
                ctypes.memmove(words.ctypes.data, mapped, words.nbytes)
            if not mapped or not self._gl("glUnmapBuffer", _COPY_READ_BUFFER):
                raise Error("the driver could not read a buffer back", Status.ERROR_MEMORY)
        return words

    def close(self) -> None:
        with self._connection.entered():
            self._gl("glDeleteBuffers", 1, self.name)

    @contextmanager
    def _bound(self) -> Iterator[None]:
        hosts_buffer = c_int32()
        with self._connection.entered():
            self._gl("glGetIntegerv", _COPY_READ_BUFFER, hosts_buffer)
            self._gl("glBindBuffer", _COPY_READ_BUFFER, self.name)
            try:
                yield
            finally:
                self._gl("glBindBuffer", _COPY_READ_BUFFER, hosts_buffer.value)

    def _gl(self, name: str, *arguments: object) -> Any:
        return self._connection.gl.function(name, *_FUNCTIONS[name])(*arguments)
