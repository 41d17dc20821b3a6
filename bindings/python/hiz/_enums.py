"""The constants of hiz.h: `Depth.STANDARD` is HIZ_DEPTH_STANDARD. The header explains each."""

from enum import IntEnum, IntFlag

TOTALS_WORDS = 8
REPORT_WORDS = 8
FREE_SLOT = 0xFFFFFFFF
MAX_MESH_LEVELS = 32
MAX_LEVEL_CLUSTERS = 1 << 20


class Status(IntEnum):
    OK = 0
    ERROR_INVALID = 1
    ERROR_UNSUPPORTED = 2
    ERROR_LIMIT = 3
    ERROR_MEMORY = 4
    ERROR_HOST_STATE = 5
    ERROR_DRIVER = 6
    ERROR_LOST = 7
    FULL = 8
    PENDING = 9
    EMPTY = 10
    ERROR_MISMATCH = 11


class Log(IntEnum):
    ERROR = 1
    INFO = 2


class Feature(IntFlag):
    SUBGROUPS = 1
    IMAGE_ATOMICS = 2


class ContextFlag(IntFlag):
    NO_STATE_RESTORE = 1


class Depth(IntEnum):
    STANDARD = 1
    REVERSED = 2


class Clip(IntEnum):
    NEG_ONE_TO_ONE = 1
    ZERO_TO_ONE = 2


class Matrix(IntEnum):
    COLUMN_MAJOR = 1
    ROW_MAJOR = 2


class View(IntFlag):
    FLIP_Y = 1
    DEPTH_CLAMP = 2
    KEEPS_FARTHEST = 4


class Encoding(IntEnum):
    PROJECTED = 1
    LOG = 2
    LINEAR = 3


class Source(IntEnum):
    TEXTURE_2D = 1
    TEXTURE_2D_ARRAY = 2
    TEXTURE_2D_MULTISAMPLE = 3
    TEXTURE_2D_MULTISAMPLE_ARRAY = 4
    TEXTURE_CUBE_MAP = 5
    TEXTURE_CUBE_MAP_ARRAY = 6
    RENDERBUFFER = 7
    FRAMEBUFFER = 8
    MEMORY = 9


class Kind(IntEnum):
    HIZ = 1
    NBUFFER = 2


class Extreme(IntEnum):
    FARTHEST = 1
    NEAREST = 2
    BOTH = 3


class Mipmap(IntEnum):
    NONE = 0
    FULL_SIZE = 1
    HALF_SIZE = 2


class Shape(IntEnum):
    MIN_MAX = 1
    CENTER_EXTENT = 2
    SPHERE = 3
    SPRITE = 4


class Transform(IntEnum):
    COLUMN_MAJOR_4X4 = 1
    ROW_MAJOR_4X4 = 2
    COLUMN_MAJOR_3X4 = 3
    ROW_MAJOR_3X4 = 4


class ObjectsFlag(IntFlag):
    DOUBLE_TRANSFORMS = 1


class LodFlag(IntFlag):
    ORTHOGRAPHIC = 1


class Result(IntEnum):
    FLAG = 1
    REASON = 2
    VIEW_BITS = 3


class Reason(IntEnum):
    NONE = 0
    VISIBLE = 1
    OCCLUDED = 2
    OUTSIDE = 3
    TOO_SMALL = 4
    ALREADY_DRAWN = 5


class ListFlag(IntFlag):
    ORDERED = 1
    ONE_WORD_COUNT = 2


class Precision(IntEnum):
    COARSE = 1
    FAST = 2
    TIGHT = 3
    EXACT = 4


class QueryFlag(IntFlag):
    LATE = 1
