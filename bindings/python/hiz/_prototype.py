"""The calling convention of GL, EGL and WGL, which on 32-bit Windows is not C's."""

import ctypes
from typing import Any

prototype: Any = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)
