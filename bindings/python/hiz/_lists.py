"""Lists of the visible objects."""

from dataclasses import KW_ONLY, dataclass

from . import _abi
from ._arrays import Input, word_array
from ._enums import ListFlag
from ._error import Error, wrong_type
from ._names import Buffer, buffer_array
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
    one_word_count: bool = False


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
    one_word_count: bool = False


def index_list_desc(indices: object) -> Descriptor:
    if not isinstance(indices, IndexList):
        raise wrong_type("indices", "a hiz.IndexList", indices)
    return _abi.IndexList(
        indices=buffer_array("indices", indices.indices),
        base=indices.base,
        **_list_fields(indices),
    )


def draw_list_desc(draws: object, object_count: int) -> Descriptor:
    if not isinstance(draws, DrawList):
        raise wrong_type("draws", "a hiz.DrawList", draws)
    words = command_words(draws.command_bytes)
    return _abi.DrawList(
        templates=word_array("templates", draws.templates, (words,), object_count),
        commands=buffer_array("commands", draws.commands),
        command_bytes=draws.command_bytes,
        **_list_fields(draws),
    )


def command_words(command_bytes: int) -> int:
    words, rest = divmod(integer("command_bytes", command_bytes, 16, 256), 4)
    if rest:
        raise Error(f"command_bytes must be a multiple of 4, not {command_bytes}")
    return words


def _list_fields(output: IndexList | DrawList) -> dict[str, object]:
    flags = ListFlag.ORDERED if output.ordered else ListFlag(0)
    if output.one_word_count:
        flags |= ListFlag.ONE_WORD_COUNT
    return {
        "flags": flags,
        "count": buffer_array("count", output.count),
        "capacity": output.capacity,
    }
