"""The scene that the Python hosts draw, and the checks that they end with. Y is up."""

import ctypes
import sys
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 320, 180
FOV_Y, NEAR, FAR = 60.0, 0.5, 200.0
# Each view is an eye and its target: down a street, a step further, and then another corner.
VIEWS = [
    ((0.5, 1.7, 34.0), (-6.0, 2.0, 0.0)),
    ((0.0, 1.7, 31.0), (6.0, 2.0, 0.0)),
    ((-33.0, 2.5, -9.0), (0.0, 1.0, 5.0)),
]


def _boxes(random: np.random.Generator) -> NDArray[np.float32]:
    """36 buildings, then crates. None touch, since drawing order would settle a tie in depth."""
    plots = [(x, 0, z) for x in range(-25, 26, 10) for z in range(-25, 26, 10)]
    centres = np.vstack([plots, random.uniform((-30, 0.5, -30), (30, 3, 30), (800, 3))])
    buildings = random.uniform((3, 6, 3), (4, 14, 4), (len(plots), 3))
    extents = np.vstack([buildings, random.uniform(0.15, 0.4, (800, 3))])
    touching = (abs(centres - centres[:, None]) < extents + extents[:, None] + 0.1).all(axis=2)
    boxes = np.stack([centres - extents, centres + extents], axis=1)
    return np.asarray(boxes[~np.tril(touching, -1).any(axis=1)], np.float32)


BOXES = _boxes(np.random.default_rng(1))
BUILDING_COUNT = 36
COLOURS = np.random.default_rng(2).integers(40, 256, (len(BOXES), 3))

# A unit cube's corners are numbered by their bits: 1 is x, 2 is y and 4 is z.
_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
_CORNERS = np.array(_FACES)[:, [0, 1, 2, 0, 2, 3]].reshape(36, 1)
TRIANGLES = np.where(_CORNERS & [1, 2, 4], BOXES[:, 1:], BOXES[:, :1])  # (n, 36, 3)


@dataclass
class Frame:
    """One view, drawn with and without culling."""

    plain: bytes
    culled: bytes
    occluded: int


def has_gl_error() -> bool:
    opengl = ctypes.CDLL("opengl32.dll" if sys.platform == "win32" else "libGL.so.1")
    return bool(opengl.glGetError())


def report(host: str, frames: list[Frame], gl_error: bool) -> None:
    """Exits with a failure unless culling did something, and changed nothing."""
    for number, frame in enumerate(frames):
        print(f"{host}, view {number}: {frame.occluded} of {len(BOXES)} boxes occluded")
        if len(np.unique(np.frombuffer(frame.plain, np.uint32))) < 10:
            sys.exit("the picture shows next to nothing")
        if frame.culled != frame.plain:
            sys.exit("culling changed the picture")
        if not frame.occluded:
            sys.exit("nothing was occluded")
    if gl_error:
        sys.exit("the host saw a GL error")
    print(f"{host}: {len(frames)} identical pictures, no GL error")
