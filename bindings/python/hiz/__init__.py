"""Conservative GPU occlusion culling for OpenGL: a box that can be seen is never hidden.

with hiz.Context.headless() as context:
    pyramid = context.create_pyramid(
        1920, 1080, depth=hiz.Depth.STANDARD, clip=hiz.Clip.NEG_ONE_TO_ONE
    )
    pyramid.rebuild(depth, world_to_clip)
    mask = pyramid.visible(boxes)
"""

from ._context import Capabilities, Context
from ._conventions import Conventions
from ._enums import (
    TOTALS_WORDS,
    Clip,
    Depth,
    Encoding,
    Extreme,
    Feature,
    Kind,
    Mipmap,
    Precision,
    Reason,
    Result,
    Shape,
    Source,
    Status,
    Transform,
)
from ._error import Error
from ._library import glsl, version
from ._litmap import Litmap
from ._names import Array
from ._objects import Hierarchy, Objects
from ._outputs import DrawList, IndexList, Outputs
from ._pyramid import Pyramid, PyramidInfo
from ._query import History
from ._readback import Readback, Ticket

__all__ = [
    "TOTALS_WORDS",
    "Array",
    "Capabilities",
    "Clip",
    "Context",
    "Conventions",
    "Depth",
    "DrawList",
    "Encoding",
    "Error",
    "Extreme",
    "Feature",
    "Hierarchy",
    "History",
    "IndexList",
    "Kind",
    "Litmap",
    "Mipmap",
    "Objects",
    "Outputs",
    "Precision",
    "Pyramid",
    "PyramidInfo",
    "Readback",
    "Reason",
    "Result",
    "Shape",
    "Source",
    "Status",
    "Ticket",
    "Transform",
    "glsl",
    "version",
]
