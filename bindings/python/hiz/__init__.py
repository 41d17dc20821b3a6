"""Conservative GPU occlusion culling for OpenGL: a box that can be seen is never hidden.

with hiz.Context.headless() as context:
    pyramid = context.create_pyramid(
        1920, 1080, depth=hiz.Depth.STANDARD, clip=hiz.Clip.NEG_ONE_TO_ONE
    )
    pyramid.rebuild(depth, world_to_clip)
    mask = pyramid.visible(boxes)
"""

from ._batches import BatchList, PairList
from ._clusters import Clusters
from ._context import Capabilities, Context
from ._conventions import Conventions
from ._enums import (
    FREE_SLOT,
    MAX_LEVEL_CLUSTERS,
    MAX_MESH_LEVELS,
    REPORT_WORDS,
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
from ._fetch import Batches
from ._library import glsl, version
from ._lists import DrawList, IndexList
from ._litmap import Litmap
from ._meshes import Lod, Meshes
from ._meshopt import MESHOPT_BOUNDS
from ._names import Array
from ._objects import Hierarchy, Objects
from ._outputs import Outputs
from ._pyramid import Pyramid, PyramidInfo
from ._query import History
from ._readback import Readback, Ticket
from ._report import Report

__all__ = [
    "FREE_SLOT",
    "MAX_LEVEL_CLUSTERS",
    "MAX_MESH_LEVELS",
    "MESHOPT_BOUNDS",
    "REPORT_WORDS",
    "TOTALS_WORDS",
    "Array",
    "BatchList",
    "Batches",
    "Capabilities",
    "Clip",
    "Clusters",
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
    "Lod",
    "Meshes",
    "Mipmap",
    "Objects",
    "Outputs",
    "PairList",
    "Precision",
    "Pyramid",
    "PyramidInfo",
    "Readback",
    "Reason",
    "Report",
    "Result",
    "Shape",
    "Source",
    "Status",
    "Ticket",
    "Transform",
    "glsl",
    "version",
]
