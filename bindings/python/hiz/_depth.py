"""How the host draws, and where its depth is."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, _memory
from ._enums import Clip, Depth, Matrix, Source, View
from ._error import Error, wrong_type
from ._names import Name, gl_name, moderngl_class, on_gpu
from ._struct import Descriptor

DepthLike: TypeAlias = "Name | ArrayLike"


@dataclass(frozen=True)
class Conventions:
    """How a view is drawn: see hiz_conventions."""

    depth: Depth
    clip: Clip
    _: KW_ONLY
    flip_y: bool = False
    depth_clamp: bool = False
    depth_range: tuple[float, float] | None = None


def conventions_desc(name: str, conventions: object) -> Descriptor:
    if not isinstance(conventions, Conventions):
        raise wrong_type(name, "a hiz.Conventions", conventions)
    flags = View.FLIP_Y if conventions.flip_y else View(0)
    return _abi.Conventions(
        depth=conventions.depth,
        clip=conventions.clip,
        matrix_layout=Matrix.ROW_MAJOR,
        flags=flags | View.DEPTH_CLAMP if conventions.depth_clamp else flags,
        depth_range=conventions.depth_range,
    )


class SourceOptions(TypedDict, total=False):
    """Keywords that say how to read `depth`: see hiz_depth_source."""

    source: Source | None
    layer: int
    viewport: tuple[int, int, int, int] | None
    depth_bits: int | None


_MODERNGL_SOURCES = {
    "Texture": Source.TEXTURE_2D,
    "TextureArray": Source.TEXTURE_2D_ARRAY,
    "TextureCube": Source.TEXTURE_CUBE_MAP,
    "Renderbuffer": Source.RENDERBUFFER,
    "Framebuffer": Source.FRAMEBUFFER,
}


def source_desc(
    depth: Any,
    direction: Depth,
    view_count: int,
    *,
    source: Source | None = None,
    layer: int = 0,
    viewport: tuple[int, int, int, int] | None = None,
    depth_bits: int | None = None,
) -> Descriptor:
    wanted = _abi.DepthSource(kind=source, layer=layer, viewport=viewport, depth_bits=depth_bits)
    kind = _evident_kind(depth)
    if kind is not None and source not in (None, kind):
        raise Error(f"source is {Source(wanted.kind).name}, but depth is {kind.name}")
    if kind is Source.MEMORY:
        return _memory_source(depth, direction, view_count, wanted)
    wanted.kind = kind or wanted.kind
    wanted.name = gl_name("depth", depth)
    if kind is Source.FRAMEBUFFER and not any(wanted.viewport):
        wanted.viewport = (0, 0, *depth.size)
    return wanted


def _evident_kind(depth: Any) -> Source | None:
    """None for a plain name, which may be of any kind."""
    if not on_gpu(depth):
        return Source.MEMORY
    if (class_name := moderngl_class(depth)) is None:
        return None
    if class_name not in _MODERNGL_SOURCES:
        raise wrong_type("depth", "a texture, a renderbuffer, a framebuffer or an array", depth)
    if class_name == "Texture" and depth.samples:
        return Source.TEXTURE_2D_MULTISAMPLE
    return _MODERNGL_SOURCES[class_name]


def _memory_source(depth: Any, direction: Depth, view_count: int, wanted: Descriptor) -> Descriptor:
    """Crops here, where the array's size is known, so that C cannot read past it."""
    # Integer arrays are raw unorm depth, which would all clamp to 1. A list may well hold a 1.
    kinds = "f" if isinstance(depth, np.ndarray) else "fiu"
    shapes = ("height", "width"), ("layers", "height", "width")
    given = _memory.numbers("depth", depth, *shapes, kinds=kinds)
    layers = given if given.ndim == len(shapes[1]) else given[np.newaxis]
    x, y, width, height = wanted.viewport if any(wanted.viewport) else (0, 0, *layers.shape[:0:-1])
    images = layers[wanted.layer : wanted.layer + view_count, y : y + height, x : x + width]
    if images.shape != (view_count, height, width) or not images.size:
        raise Error(
            f"depth of shape {given.shape} does not hold {view_count} view(s) "
            f"from layer {wanted.layer} in viewport {(x, y, width, height)}"
        )
    return _abi.DepthSource(
        kind=Source.MEMORY,
        memory=_memory.packed(images),
        viewport=(0, 0, width, height),
        depth_bits=wanted.depth_bits or (24 if direction is Depth.STANDARD else 32),
    )
