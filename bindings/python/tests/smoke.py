"""Culls with an installed hiz. `smoke.py FOLDER` also checks that the library lies in FOLDER."""

import ctypes
import sys
from importlib import metadata
from pathlib import Path

import numpy as np

import hiz

depth = np.full((48, 64), 0.5)
boxes = [[[-0.5, -0.5, z], [0.5, 0.5, z + 0.1]] for z in (-0.5, 0.5)]
with hiz.Context.headless() as context:
    pyramid = context.create_pyramid(64, 48, depth=hiz.Depth.STANDARD, clip=hiz.Clip.NEG_ONE_TO_ONE)
    pyramid.rebuild(depth, np.eye(4))
    assert pyramid.visible(boxes).tolist() == [True, False]

version = ".".join(map(str, hiz.version()))
if sys.platform == "win32":
    kernel, name = ctypes.WinDLL("kernel32"), ctypes.create_unicode_buffer(1024)
    kernel.GetModuleFileNameW(ctypes.c_void_p(ctypes.CDLL("libhiz-0.dll")._handle), name, len(name))
    library = Path(name.value)
else:
    mapped = Path("/proc/self/maps").read_text().splitlines()
    (library,) = {Path(line.split(maxsplit=5)[5]) for line in mapped if "/libhiz.so" in line}
assert Path(hiz.__file__).with_name("py.typed").exists()
if len(sys.argv) > 1:
    assert library.is_relative_to(Path(sys.argv[1]).resolve()), library
    assert metadata.version("hiz") == version
print(f"hiz {version} culls, with {library}")
