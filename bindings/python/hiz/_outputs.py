"""Where a query's answers go."""

from dataclasses import KW_ONLY, dataclass

from . import _abi
from ._enums import ListFlag, Result
from ._error import Error, wrong_type
from ._handle import Connection
from ._names import Buffer, buffer_array
from ._objects import Input, word_array
from ._readback import Readback
from ._struct import Descriptor, integer


@dataclass(frozen=True)
class IndexList:
    """The indices of the visible objects: see hiz_index_list."""

    indices: Buffer
    count: Buffer
    _: KW_ONLY
    capacity: int | None = None
    base: int = 0
    ordered: bool = False


@dataclass(frozen=True, eq=False)
class DrawList:
    """Indirect draw commands for the visible objects: see hiz_draw_list.

    `templates` is a GL buffer or an (n, command_bytes / 4) array of integers. Without `count`,
    every command keeps its slot and the hidden ones draw no instance, as moderngl needs.
    """

    templates: Input
    commands: Buffer
    _: KW_ONLY
    command_bytes: int
    count: "Buffer | None" = None
    capacity: int | None = None
    ordered: bool = False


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


def outputs_desc(outputs: object, object_count: int, connection: Connection) -> Descriptor:
    if not isinstance(outputs, Outputs):
        raise wrong_type("outputs", "a hiz.Outputs", outputs)
    return _abi.Outputs(
        result_format=outputs.result_format,
        tag=outputs.tag,
        results=buffer_array("results", outputs.results),
        mask=buffer_array("mask", outputs.mask),
        totals=buffer_array("totals", outputs.totals),
        indices=None if outputs.indices is None else _index_list(outputs.indices),
        draws=None if outputs.draws is None else _draw_list(outputs.draws, object_count),
        readback=Readback._argument("readback", outputs.readback, connection),
    )


def _index_list(indices: object) -> Descriptor:
    if not isinstance(indices, IndexList):
        raise wrong_type("indices", "a hiz.IndexList", indices)
    return _abi.IndexList(
        indices=buffer_array("indices", indices.indices),
        base=indices.base,
        **_list_fields(indices),
    )


def _draw_list(draws: object, object_count: int) -> Descriptor:
    if not isinstance(draws, DrawList):
        raise wrong_type("draws", "a hiz.DrawList", draws)
    words, rest = divmod(integer("command_bytes", draws.command_bytes, 16, 256), 4)
    if rest:
        raise Error(f"command_bytes must be a multiple of 4, not {draws.command_bytes}")
    return _abi.DrawList(
        templates=word_array("templates", draws.templates, (words,), object_count),
        commands=buffer_array("commands", draws.commands),
        command_bytes=draws.command_bytes,
        **_list_fields(draws),
    )


def _list_fields(output: IndexList | DrawList) -> dict[str, object]:
    return {
        "flags": ListFlag.ORDERED if output.ordered else None,
        "count": buffer_array("count", output.count),
        "capacity": output.capacity,
    }
