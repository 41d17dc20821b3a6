"""Builds a hiz_depth_source from the host's texture, framebuffer or array."""

from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _depth_values, _memory
from ._enums import Depth, Source
from ._error import Error, wrong_type
from ._names import Name, moderngl_class, on_gpu, set_gl_name
from ._struct import Descriptor

DepthLike: TypeAlias = "Name | ArrayLike"


class SourceOptions(TypedDict, total=False):
    """Keywords that say how to read `depth`: see hiz_depth_source."""

    source: Source | None
    layer: int
    viewport: tuple[int, int, int, int] | None
    depth_bits: int | None


_HALF_FLOAT_BITS = 11
_MODERNGL_SOURCES = {
    "Texture": Source.TEXTURE_2D,
    "TextureArray": Source.TEXTURE_2D_ARRAY,
    "TextureCube": Source.TEXTURE_CUBE_MAP,
    "Renderbuffer": Source.RENDERBUFFER,
    "Framebuffer": Source.FRAMEBUFFER,
}


@dataclass(frozen=True)
class Reader:
    """How a pyramid or a litmap interprets depth values."""

    direction: Depth
    linear_range: tuple[float, float] | None
    view_count: int = 1
    needs_nearest: bool = False  # if so, depth must not be rounded to the far side


def source_desc(
    depth: Any,
    reader: Reader,
    pyramid_size: tuple[int, int] | None = None,
    /,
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
        images = _images(depth, reader.view_count, pyramid_size, wanted)
        return _memory_source(images, reader, wanted.depth_bits)
    wanted.kind = kind or wanted.kind
    set_gl_name(wanted, "name", "depth", depth)
    if kind is Source.FRAMEBUFFER and not any(wanted.viewport):
        wanted.viewport = (0, 0, *depth.size)
    return wanted


def _evident_kind(depth: Any) -> Source | None:
    """The kind that the value's type implies, or None for a plain GL name."""
    if not on_gpu(depth):
        return Source.MEMORY
    if (class_name := moderngl_class(depth)) is None:
        return None
    if class_name not in _MODERNGL_SOURCES:
        raise wrong_type("depth", "a texture, a renderbuffer, a framebuffer or an array", depth)
    if class_name == "Texture" and depth.samples:
        return Source.TEXTURE_2D_MULTISAMPLE
    return _MODERNGL_SOURCES[class_name]


def _images(
    depth: Any, view_count: int, pyramid_size: tuple[int, int] | None, wanted: Descriptor
) -> NDArray[Any]:
    """Crops to the layers and the viewport in Python, so that C cannot read past the array."""
    # An integer array is raw depth of unknown scale, so it is refused. A list may well hold a plain
    # 1 among its floats, so it may have integers.
    kinds = "fiu" if _is_list_of_numbers(depth) else "f"
    image = ("height", "width")
    shapes = image, (*image, 1), ("layers", *image), ("layers", *image, 1)
    given = _memory.numbers("depth", depth, *shapes, kinds=kinds)
    layers = given[..., 0] if _has_channel_axis(given.shape, pyramid_size, wanted) else given
    layers = layers[np.newaxis] if layers.ndim == len(image) else layers
    x, y, width, height = wanted.viewport if any(wanted.viewport) else (0, 0, *layers.shape[:0:-1])
    images = layers[wanted.layer : wanted.layer + view_count, y : y + height, x : x + width]
    if images.shape != (view_count, height, width) or not images.size:
        raise Error(
            f"depth of shape {given.shape} does not hold {view_count} view(s) "
            f"from layer {wanted.layer} in viewport {(x, y, width, height)}"
        )
    return images


def _is_list_of_numbers(value: Any) -> bool:
    """Lists may be nested, but hold no arrays."""
    if not isinstance(value, list | tuple):
        return False
    return not value or isinstance(value[0], int | float) or all(map(_is_list_of_numbers, value))


def _has_channel_axis(
    shape: tuple[int, ...], pyramid_size: tuple[int, int] | None, wanted: Descriptor
) -> bool:
    if len(shape) != 3 or shape[2] != 1:
        return len(shape) == 4
    # The shape could also be that of layers one pixel wide.
    height = pyramid_size[1] if pyramid_size and any(wanted.viewport) else shape[1]
    return pyramid_size != (1, height)


def _memory_source(images: NDArray[Any], reader: Reader, depth_bits: int) -> Descriptor:
    direction = reader.direction
    low, high = _depth_values.valid_range(direction, reader.linear_range)
    if images.dtype.type is np.float16 and reader.needs_nearest:
        if high == np.inf and not depth_bits:
            raise Error(
                "float16 distances have no bound on their rounding, which a litmap or a nearest "
                "extreme needs: give float32, or depth from 0 to 1 with depth_bits=11"
            )
        images, depth_bits = images.astype(np.float32), _HALF_FLOAT_BITS
    # The library accepts depth above 1 only if depth_bits is not stated.
    if high == np.inf:
        high = 1 if depth_bits else high
    elif not depth_bits:
        depth_bits = 24 if direction is Depth.STANDARD else 32
    _, height, width = images.shape
    return _abi.DepthSource(
        kind=Source.MEMORY,
        memory=_depth_values.conservative_floats(images, direction, low, high),
        viewport=(0, 0, width, height),
        depth_bits=depth_bits,
    )
