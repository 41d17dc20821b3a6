"""Where a query's answers go."""

from dataclasses import dataclass

from . import _abi
from ._batches import BatchList, PairList, batch_list_desc, pair_list_desc
from ._enums import Result
from ._error import wrong_type
from ._handle import Connection
from ._lists import DrawList, IndexList, draw_list_desc, index_list_desc
from ._names import Buffer, buffer_array
from ._readback import Readback
from ._struct import Descriptor


@dataclass(frozen=True, kw_only=True)
class Outputs:
    """Any of these, and at least one: see hiz_outputs."""

    results: "Buffer | None" = None
    result_format: Result = Result.FLAG
    mask: "Buffer | None" = None
    totals: "Buffer | None" = None
    indices: IndexList | None = None
    draws: DrawList | None = None
    readback: Readback | None = None
    tag: int = 0
    batches: BatchList | None = None
    pairs: PairList | None = None
    levels: "Buffer | None" = None
    report: "Buffer | None" = None


def outputs_desc(
    outputs: object, object_count: int, objects: Descriptor | None, connection: Connection
) -> Descriptor:
    """`objects` is None for a hierarchy."""
    if not isinstance(outputs, Outputs):
        raise wrong_type("outputs", "a hiz.Outputs", outputs)
    return _abi.Outputs(
        result_format=outputs.result_format,
        tag=outputs.tag,
        results=buffer_array("results", outputs.results),
        mask=buffer_array("mask", outputs.mask),
        totals=buffer_array("totals", outputs.totals),
        indices=None if outputs.indices is None else index_list_desc(outputs.indices),
        draws=None if outputs.draws is None else draw_list_desc(outputs.draws, object_count),
        readback=Readback._argument("readback", outputs.readback, connection),
        batches=None if outputs.batches is None else batch_list_desc(outputs.batches, objects),
        pairs=None if outputs.pairs is None else pair_list_desc(outputs.pairs),
        levels=buffer_array("levels", outputs.levels),
        report=buffer_array("report", outputs.report),
    )
