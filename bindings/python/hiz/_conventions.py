"""How the host draws."""

from dataclasses import KW_ONLY, dataclass

from . import _abi
from ._enums import Clip, Depth, Encoding, Matrix, View
from ._error import wrong_type
from ._struct import Descriptor


@dataclass(frozen=True)
class Conventions:
    """How a view is drawn: see hiz_conventions."""

    depth: Depth
    clip: Clip
    _: KW_ONLY
    flip_y: bool = False
    depth_clamp: bool = False
    keeps_farthest: bool = False
    depth_range: tuple[float, float] | None = None
    encoding: Encoding = Encoding.PROJECTED
    encoding_range: tuple[float, float] | None = None


def conventions_desc(name: str, conventions: object) -> Descriptor:
    if not isinstance(conventions, Conventions):
        raise wrong_type(name, "a hiz.Conventions", conventions)
    flags = {
        View.FLIP_Y: conventions.flip_y,
        View.DEPTH_CLAMP: conventions.depth_clamp,
        View.KEEPS_FARTHEST: conventions.keeps_farthest,
    }
    return _abi.Conventions(
        depth=conventions.depth,
        clip=conventions.clip,
        matrix_layout=Matrix.ROW_MAJOR,
        flags=View(sum(flag for flag, is_set in flags.items() if is_set)),
        depth_range=conventions.depth_range,
        encoding=conventions.encoding,
        encoding_range=conventions.encoding_range,
    )


def linear_range_of(conventions: Descriptor) -> tuple[float, float] | None:
    """The encoding range, if depth is linear."""
    start, end = conventions.encoding_range
    return (start, end) if conventions.encoding == Encoding.LINEAR else None
