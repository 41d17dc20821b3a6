"""The descriptor that a query and a replay share, and two-phase culling."""

from typing import TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi, _memory
from ._enums import Precision, QueryFlag
from ._fetch import Batches, Fetch
from ._handle import Connection, Handle
from ._names import Buffer, buffer_array
from ._objects import Hierarchy, Objects, ObjectsLike, objects_desc
from ._outputs import Outputs, outputs_desc
from ._struct import Descriptor

Subject: TypeAlias = "ObjectsLike | Hierarchy"


class History(Handle):
    """Remembers what was visible. Each frame: replay and draw, rebuild, query and draw."""

    _noun = "history"

    def replay(self, objects: Subject, outputs: Outputs) -> None:
        """Hands out what was visible last frame. It takes the arguments of this frame's query."""
        self._call("hiz_history_replay", query_desc(self._connection, 1, objects, outputs))

    def replay_batches(self, instances: Objects) -> Batches:
        """Replays, and waits for what `Pyramid.batches` returns."""
        return self._fetch(instances).batches()

    def replay_pairs(self, instances: Objects) -> NDArray[np.uint32]:
        """Replays, and waits for what `Pyramid.pairs` returns."""
        return self._fetch(instances).pairs()

    def _fetch(self, instances: Objects) -> Fetch:
        desc = query_desc(self._connection, 1, instances, Outputs())
        return Fetch(self, "hiz_history_replay", desc)


class QueryOptions(TypedDict, total=False):
    """The keywords of a query: see hiz_query_desc."""

    precision: Precision
    history: History | None
    frustum_matrix: ArrayLike | None
    frustum_origin: ArrayLike | None
    test_count: "Buffer | None"
    padding: float
    margin: float
    polygon_offset: tuple[float, float] | None
    min_size: float
    view_mask: int | None
    late: bool
    camera_travel: float


def query_desc(
    connection: Connection,
    view_count: int,
    objects: Subject,
    outputs: Outputs | None,
    *,
    precision: Precision = Precision.TIGHT,
    history: History | None = None,
    frustum_matrix: ArrayLike | None = None,
    frustum_origin: ArrayLike | None = None,
    test_count: "Buffer | None" = None,
    padding: float = 0,
    margin: float = 0,
    polygon_offset: tuple[float, float] | None = None,
    min_size: float = 0,
    view_mask: int | None = None,
    late: bool = False,
    camera_travel: float = 0,
) -> Descriptor:
    if isinstance(objects, Hierarchy):
        flat, hierarchy, count = None, objects, objects.count
    else:
        flat, hierarchy = objects_desc(objects), None
        count = flat.count
    if frustum_matrix is not None:
        frustum_matrix = _memory.matrices("frustum_matrix", frustum_matrix, view_count)
    return _abi.QueryDesc(
        precision=precision,
        objects=flat,
        hierarchy=Hierarchy._argument("the hierarchy", hierarchy, connection),
        outputs=None if outputs is None else outputs_desc(outputs, count, flat, connection),
        history=History._argument("history", history, connection),
        frustum_matrix=frustum_matrix,
        frustum_origin=_memory.point("frustum_origin", frustum_origin),
        test_count=buffer_array("test_count", test_count),
        padding=padding,
        margin=margin,
        polygon_offset=polygon_offset,
        min_size=min_size,
        view_mask=view_mask,
        flags=QueryFlag.LATE if late else None,
        camera_travel=camera_travel,
    )
