"""Litmaps: which shadow casters matter to what the camera sees."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _memory
from ._conventions import linear_range_of
from ._depth import DepthLike, Reader, SourceOptions, source_desc
from ._enums import Depth
from ._error import Error
from ._fetch import Batches, Fetch
from ._handle import Connection
from ._names import Buffer, buffer_array
from ._objects import Objects, ObjectsLike, objects_desc
from ._outputs import Outputs, outputs_desc
from ._pyramid import Bindable, Pyramid
from ._readback import Readback, fetch
from ._struct import Descriptor

if TYPE_CHECKING:
    from typing_extensions import Unpack


class CasterOptions(TypedDict, total=False):
    """The keywords of a query of casters: see hiz_caster_desc."""

    light_depth: Pyramid | None
    margin: float
    view_mask: int | None


class Litmap(Bindable):
    """The light's view of what the camera sees, from `Context.create_litmap`."""

    _noun = "litmap"

    def __init__(self, connection: Connection, desc: Descriptor) -> None:
        super().__init__(connection, desc)
        camera = desc.camera.contents
        self._reader = Reader(Depth(camera.depth), linear_range_of(camera), needs_nearest=True)
        self._view_count: int = desc.view_count or 1

    def rebuild(
        self,
        depth: DepthLike,
        camera_matrix: ArrayLike,
        light_matrix: ArrayLike,
        *,
        padding: float = 0,
        origin: ArrayLike | None = None,
        **options: Unpack[SourceOptions],
    ) -> None:
        """Reads the camera's finished depth. After a rebuild that raises, every caster is kept."""
        try:
            desc = self._rebuild_desc(depth, camera_matrix, light_matrix, padding, origin, options)
            self._call("hiz_litmap_rebuild", desc)
        except Exception:
            # The library must see this rebuild fail too, to invalidate the litmap.
            with suppress(Error):
                self._call("hiz_litmap_rebuild", _abi.LitmapRebuildDesc())
            raise

    def query(
        self,
        casters: ObjectsLike,
        outputs: Outputs | None = None,
        *,
        intervals: Buffer | None = None,
        light_depth: Pyramid | None = None,
        margin: float = 0,
        view_mask: int | None = None,
    ) -> None:
        """Culls casters and bounds their shadows without waiting: see hiz_caster_desc."""
        desc = self._caster_desc(casters, outputs, intervals, light_depth, margin, view_mask)
        self._call("hiz_query_casters", desc)

    def kept(
        self,
        casters: ObjectsLike,
        *,
        light_depth: Pyramid | None = None,
        margin: float = 0,
        view_mask: int | None = None,
    ) -> NDArray[np.bool_]:
        """Waits for n booleans: whether each caster can shadow something that the camera sees."""

        def query(ring: Readback) -> None:
            outputs = Outputs(readback=ring)
            self.query(
                casters, outputs, light_depth=light_depth, margin=margin, view_mask=view_mask
            )

        return fetch(self._connection, query).astype(np.bool_)

    def batches(self, casters: Objects, **options: Unpack[CasterOptions]) -> Batches:
        """Waits for the casters that are kept, as `Pyramid.batches` returns them."""
        return self._fetch(casters, **options).batches()

    def pairs(self, casters: Objects, **options: Unpack[CasterOptions]) -> NDArray[np.uint32]:
        """Waits for the clusters that are kept, as `Pyramid.pairs` returns them."""
        return self._fetch(casters, **options).pairs()

    def levels(self, casters: Objects) -> NDArray[np.uint32]:
        """Waits for the level of each caster, as `Pyramid.levels` does."""
        return self._fetch(casters).levels()

    def warm_up_rebuild(
        self,
        depth: DepthLike,
        camera_matrix: ArrayLike,
        light_matrix: ArrayLike,
        *,
        padding: float = 0,
        origin: ArrayLike | None = None,
        **options: Unpack[SourceOptions],
    ) -> None:
        """Checks, compiles and allocates for this `rebuild`, without running it."""
        desc = self._rebuild_desc(depth, camera_matrix, light_matrix, padding, origin, options)
        self._call("hiz_litmap_warm_up", desc, None)

    def warm_up_query(
        self,
        casters: ObjectsLike,
        outputs: Outputs | None = None,
        *,
        intervals: Buffer | None = None,
        light_depth: Pyramid | None = None,
        margin: float = 0,
        view_mask: int | None = None,
    ) -> None:
        """Checks, compiles and allocates for this `query`, without running it."""
        desc = self._caster_desc(casters, outputs, intervals, light_depth, margin, view_mask)
        self._call("hiz_litmap_warm_up", None, desc)

    def _rebuild_desc(
        self,
        depth: DepthLike,
        camera_matrix: object,
        light_matrix: object,
        padding: float,
        origin: object,
        options: SourceOptions,
    ) -> Descriptor:
        return _abi.LitmapRebuildDesc(
            padding=padding,
            source=source_desc(depth, self._reader, **options),
            camera_matrix=_memory.matrices("camera_matrix", camera_matrix, 1),
            light_matrix=_memory.matrices("light_matrix", light_matrix, self._view_count),
            origin=_memory.point("origin", origin),
        )

    def _fetch(
        self,
        casters: Objects,
        *,
        light_depth: Pyramid | None = None,
        margin: float = 0,
        view_mask: int | None = None,
    ) -> Fetch:
        desc = self._caster_desc(casters, None, None, light_depth, margin, view_mask)
        return Fetch(self, "hiz_query_casters", desc)

    def _caster_desc(
        self,
        casters: ObjectsLike,
        outputs: Outputs | None,
        intervals: Buffer | None,
        light_depth: Pyramid | None,
        margin: float,
        view_mask: int | None,
    ) -> Descriptor:
        objects, connection = objects_desc(casters), self._connection
        return _abi.CasterDesc(
            view_mask=view_mask,
            objects=objects,
            outputs=None
            if outputs is None
            else outputs_desc(outputs, objects.count, objects, connection),
            intervals=buffer_array("intervals", intervals),
            light_depth=Pyramid._argument("light_depth", light_depth, connection),
            margin=margin,
        )
