"""The pyramid: rebuild it from depth, then ask it what can be seen."""

from __future__ import annotations

from contextlib import suppress
from ctypes import c_uint32
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _memory
from ._arrays import Input, word_array
from ._conventions import linear_range_of
from ._depth import DepthLike, Reader, SourceOptions, source_desc
from ._enums import Depth, Extreme, Kind, Result
from ._error import Error
from ._fetch import Batches, Fetch
from ._handle import Connection, Handle
from ._names import Buffer, buffer_array, element_count, on_gpu
from ._objects import Hierarchy, Objects, objects_desc
from ._outputs import Outputs
from ._query import QueryOptions, Subject, query_desc
from ._readback import Ticket, collect
from ._struct import Descriptor, checked, integer

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class PyramidInfo:
    """See hiz_pyramid_info."""

    kind: Kind
    memory_bytes: int
    width: int
    height: int
    extremes: Extreme
    view_count: int
    first_level: int
    last_level: int
    mipmap_texture: int
    mipmap_levels: int


class Bindable(Handle):
    """Storage that the host's shaders can read."""

    def bind(self, texture_unit: int, uniform_binding: int) -> None:
        """Binds the storage for shaders that include `hiz.glsl()`, and leaves it bound."""
        self._call(
            f"hiz_{self._noun}_bind",
            checked("texture_unit", c_uint32, texture_unit),
            checked("uniform_binding", c_uint32, uniform_binding),
        )


class Pyramid(Bindable):
    """A Hi-Z pyramid or an N-buffer, from `Context.create_pyramid`."""

    _noun = "pyramid"

    def __init__(self, connection: Connection, desc: Descriptor) -> None:
        super().__init__(connection, desc)
        conventions, info = desc.conventions.contents, self.info
        self._view_count = info.view_count
        self._reader = Reader(
            Depth(conventions.depth),
            linear_range_of(conventions),
            info.view_count,
            needs_nearest=info.extremes != Extreme.FARTHEST,
        )
        self._size: tuple[int, int] = desc.width, desc.height

    @property
    def info(self) -> PyramidInfo:
        info = _abi.PyramidInfo()
        self._call("hiz_pyramid_get_info", info)
        return PyramidInfo(**info.as_dict())

    def resize(self, width: int, height: int) -> None:
        """A new size invalidates the pyramid. The same size does nothing."""
        size = checked("width", c_uint32, width), checked("height", c_uint32, height)
        self._call("hiz_pyramid_resize", *size)
        self._size = size

    def invalidate(self) -> None:
        """Everything is visible until the next rebuild."""
        self._call("hiz_pyramid_invalidate")

    def rebuild(
        self,
        depth: DepthLike,
        world_to_clip: ArrayLike,
        *,
        origin: ArrayLike | None = None,
        doubles: bool = False,
        **options: Unpack[SourceOptions],
    ) -> None:
        """Reads this frame's depth: the host's, or an (h, w) array with row 0 at the bottom.

        `world_to_clip` is 4x4 as in mathematics, or (views, 4, 4). After a rebuild that raises,
        everything is visible.

        The matrix is rounded to float32, as the host's uniforms are. A host that multiplies it with
        the transforms in float64 before it rounds may set `doubles`, here and in `Objects`, to
        cull tightly far from the world's origin.
        """
        try:
            desc = self._rebuild_desc(depth, world_to_clip, origin, doubles, options)
            self._call("hiz_pyramid_rebuild", desc)
        except Exception:
            with suppress(Error):
                self.invalidate()
            raise

    def query(self, objects: Subject, outputs: Outputs, **options: Unpack[QueryOptions]) -> None:
        """Tests objects into `outputs`, without waiting for the GPU."""
        self._call("hiz_query_aabbs", self._query_desc(objects, outputs, options))

    def visible(self, boxes: Subject, **options: Unpack[QueryOptions]) -> NDArray[np.bool_]:
        """Waits for n booleans: whether each of (n, 2, 3) boxes, or other objects, can be seen."""
        return self.results(boxes, Result.FLAG, **options).astype(np.bool_)

    def visible_indices(
        self, objects: Subject, **options: Unpack[QueryOptions]
    ) -> NDArray[np.uint32]:
        """Waits for the indices of the objects that can be seen, in order."""
        return collect(self, "hiz_query_visible", self._query_desc(objects, None, options)).indices

    def results(
        self, objects: Subject, result_format: Result, **options: Unpack[QueryOptions]
    ) -> NDArray[np.uint32]:
        """Waits for each object's flag, `Reason` or view bits."""
        desc = self._query_desc(objects, Outputs(result_format=result_format), options)
        return collect(self, "hiz_query_visible", desc).results

    def start(
        self, objects: Subject, outputs: Outputs | None = None, **options: Unpack[QueryOptions]
    ) -> None:
        """Starts a query for `finish`, in the place of any that was not finished.

        `outputs` may give a result format, a tag and GL buffers, but no `readback`.
        """
        self._call("hiz_query_start", self._query_desc(objects, outputs, options))

    def finish(self) -> Ticket:
        """Waits for the query that was started. Raises with `Status.EMPTY` if there is none."""
        return collect(self, "hiz_query_finish")

    def batches(self, instances: Objects, **options: Unpack[QueryOptions]) -> Batches:
        """Waits for the visible instances of each cluster, or else each level, or else each mesh.

        It raises if an index or a range passes its table, or if the clusters' capacity overflows.
        """
        return self._fetch(instances, options).batches()

    def pairs(self, instances: Objects, **options: Unpack[QueryOptions]) -> NDArray[np.uint32]:
        """Waits for (n, 2) visible instances and clusters, sorted. It raises as `batches` does."""
        return self._fetch(instances, options).pairs()

    def levels(self, instances: Objects) -> NDArray[np.uint32]:
        """Waits for the level of each instance, visible or not, or `FREE_SLOT` if it has none."""
        return self._fetch(instances, {}).levels()

    def check(self, objects: Subject, *, view_mask: int | None = None) -> None:
        """Waits, and raises `Status.ERROR_MISMATCH` if the depth does not fit these objects.

        Pass the objects that the depth was drawn from. The error names the likely mistake.
        """
        if isinstance(objects, Hierarchy):
            Hierarchy._argument("the hierarchy", objects, self._connection)
            objects = objects._objects
        desc = _abi.CheckDesc(view_mask=view_mask, objects=objects_desc(objects))
        self._call("hiz_pyramid_check", desc)

    def query_ranges(
        self, rectangles: Input, ranges: Buffer, *, count: int | None = None, view: int = 0
    ) -> None:
        """Writes the nearest and the farthest depth under each (x, y, width, height)."""
        if not on_gpu(rectangles):
            rectangles = _memory.words("rectangles", rectangles, ("n", 4))
            count = len(rectangles) if count is None else count
        elif count is None:
            count = element_count("count", rectangles, 16)
        desc = _abi.RangeDesc(
            count=count,
            rectangles=word_array("rectangles", rectangles, (4,), count),
            ranges=buffer_array("ranges", ranges),
            view=view,
        )
        self._call("hiz_query_ranges", desc)

    def read_level(
        self, level: int, *, extreme: Extreme | None = None, view: int = 0
    ) -> NDArray[np.float32]:
        """Waits for a level's window depths, with row 0 at the bottom."""
        info = self.info
        level = integer("level", level, info.first_level, info.last_level)
        step = 2 ** (info.first_level if info.kind is Kind.NBUFFER else level)
        depths = np.empty((-(-info.height // step), -(-info.width // step)), np.float32)
        desc = _abi.LevelDesc(
            level=level, depths=depths, capacity=depths.size, extreme=extreme, view=view
        )
        self._call("hiz_pyramid_read_level", desc)
        return depths

    def warm_up_rebuild(
        self,
        depth: DepthLike,
        world_to_clip: ArrayLike,
        *,
        origin: ArrayLike | None = None,
        doubles: bool = False,
        **options: Unpack[SourceOptions],
    ) -> None:
        """Checks, compiles and allocates for this `rebuild`, without running it."""
        desc = self._rebuild_desc(depth, world_to_clip, origin, doubles, options)
        self._call("hiz_pyramid_warm_up", desc, None)

    def warm_up_query(
        self, objects: Subject, outputs: Outputs | None = None, **options: Unpack[QueryOptions]
    ) -> None:
        """Checks, compiles and allocates for this `query`, or without outputs for `visible`."""
        self._call("hiz_pyramid_warm_up", None, self._query_desc(objects, outputs, options))

    def _rebuild_desc(
        self,
        depth: DepthLike,
        world_to_clip: object,
        origin: object,
        doubles: bool,
        options: SourceOptions,
    ) -> Descriptor:
        matrices = _memory.matrices(
            "world_to_clip", world_to_clip, self._view_count, doubles=doubles
        )
        return _abi.RebuildDesc(
            source=source_desc(depth, self._reader, self._size, **options),
            world_to_clip=None if doubles else matrices,
            world_to_clip_doubles=matrices if doubles else None,
            origin=_memory.point("origin", origin),
        )

    def _fetch(self, instances: Objects, options: QueryOptions) -> Fetch:
        return Fetch(self, "hiz_query_aabbs", self._query_desc(instances, Outputs(), options))

    def _query_desc(
        self, objects: Subject, outputs: Outputs | None, options: QueryOptions
    ) -> Descriptor:
        return query_desc(self._connection, self._view_count, objects, outputs, **options)
