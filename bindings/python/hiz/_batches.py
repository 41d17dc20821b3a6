"""The outputs for instanced draws, and for shaders that work on clusters."""

from dataclasses import KW_ONLY, dataclass

from . import _abi, _memory
from ._arrays import Input, Table, as_indices
from ._enums import ListFlag
from ._error import Error, wrong_type
from ._lists import command_words
from ._names import Buffer, buffer_array, on_gpu
from ._struct import Descriptor


@dataclass(frozen=True, eq=False)
class BatchList:
    """An instanced command for each cluster, level or mesh: see hiz_batch_list.

    As arrays of integers, `templates` is (n, command_bytes / 4), `groups` is (n,), `group_ranges`
    is (groups, 2) and `instance_ranges` is (n, 2). Without `counts`, every command keeps its slot,
    as moderngl needs.
    """

    templates: Input
    commands: Buffer
    instances: Buffer
    _: KW_ONLY
    command_bytes: int
    counts: "Buffer | None" = None
    groups: "Input | None" = None
    group_ranges: "Input | None" = None
    group_count: int | None = None
    bases: "Buffer | None" = None
    instance_ranges: "Input | None" = None
    capacity: int | None = None


@dataclass(frozen=True)
class PairList:
    """An instance and a cluster for each visible cluster: see hiz_pair_list."""

    pairs: Buffer
    count: Buffer
    _: KW_ONLY
    workgroups: "Buffer | None" = None
    pairs_per_workgroup: int = 1
    capacity: int | None = None
    one_word_count: bool = False


def meshes_of(output_name: str, objects: Descriptor | None) -> Descriptor:
    if objects is None or not objects.meshes:
        raise Error(f"{output_name} are for instances: give hiz.Objects with mesh_indices")
    meshes: Descriptor = objects.meshes.contents
    return meshes


def template_table(meshes: Descriptor) -> Table:
    if meshes.clusters:
        return Table("clusters", meshes.clusters.contents.count)
    if meshes.level_ranges:
        return Table("levels", meshes.level_count)
    return Table("meshes", meshes.count)


def batch_list_desc(batches: object, objects: Descriptor | None) -> Descriptor:
    if not isinstance(batches, BatchList):
        raise wrong_type("batches", "a hiz.BatchList", batches)
    table = template_table(meshes_of("batches", objects))
    templates, words = batches.templates, command_words(batches.command_bytes)
    if not on_gpu(templates):
        templates = _memory.words("templates", templates, ("n", words))
    instance_ranges = as_indices("instance_ranges", batches.instance_ranges, 2)
    return _abi.BatchList(
        command_bytes=batches.command_bytes,
        templates=table.column("templates", templates),
        commands=buffer_array("commands", batches.commands),
        instances=buffer_array("instances", batches.instances),
        counts=buffer_array("counts", batches.counts),
        groups=table.column("groups", as_indices("groups", batches.groups)),
        bases=buffer_array("bases", batches.bases),
        instance_ranges=table.column("instance_ranges", instance_ranges),
        capacity=batches.capacity,
        **_group_ranges(batches),
    )


def _group_ranges(batches: BatchList) -> dict[str, object]:
    ranges = as_indices("group_ranges", batches.group_ranges, 2)
    if ranges is None:
        return {"group_count": batches.group_count}
    table = Table.of("groups", "group_count", batches.group_count, ranges, (2,))
    if table.count == 0:
        # The library would take 0 for the default of 1, and read past the array.
        raise Error("group_ranges must hold at least one group")
    return {"group_ranges": table.column("group_ranges", ranges), "group_count": table.count}


def pair_list_desc(pairs: object) -> Descriptor:
    if not isinstance(pairs, PairList):
        raise wrong_type("pairs", "a hiz.PairList", pairs)
    return _abi.PairList(
        flags=ListFlag.ONE_WORD_COUNT if pairs.one_word_count else None,
        pairs=buffer_array("pairs", pairs.pairs),
        count=buffer_array("count", pairs.count),
        workgroups=buffer_array("workgroups", pairs.workgroups),
        pairs_per_workgroup=pairs.pairs_per_workgroup,
        capacity=pairs.capacity,
    )
