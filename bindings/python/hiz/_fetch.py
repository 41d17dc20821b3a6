"""Batches, pairs and levels as numpy arrays, for callers without GL buffers of their own."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ._batches import BatchList, PairList, meshes_of, template_table
from ._enums import REPORT_WORDS, Status
from ._error import Error
from ._handle import Handle
from ._outputs import Outputs, outputs_desc
from ._report import Report
from ._scratch import ScratchBuffer
from ._struct import Descriptor

Words = NDArray[np.uint32]

_UNWRITTEN = 2**32 - 1
_COMMAND_WORDS, _INSTANCE_COUNT_WORD = 4, 1


@dataclass(frozen=True, eq=False)
class Batches:
    """The instances to draw with each cluster, or else each level, or else each mesh.

    `batches[i]` is `instances[bases[i]:][:instance_counts[i]]`, in ascending order.
    """

    instances: Words
    bases: Words
    instance_counts: Words

    def __len__(self) -> int:
        return len(self.bases)

    def __getitem__(self, index: int) -> Words:
        return self.instances[self.bases[index] :][: self.instance_counts[index]]

    def __iter__(self) -> Iterator[Words]:
        return (self[index] for index in range(len(self)))


class Fetch:
    """A query, a replay or a query of casters whose descriptor still lacks its outputs."""

    def __init__(self, handle: Handle, function: str, desc: Descriptor) -> None:
        self._handle, self._function, self._desc = handle, function, desc
        self._connection = handle._connection
        self._objects = desc.objects.contents if desc.objects else None

    def batches(self) -> Batches:
        count = template_table(meshes_of("batches", self._objects)).count
        templates = np.zeros((count, _COMMAND_WORDS), np.uint32)
        with (
            ScratchBuffer(self._connection, templates.size) as commands,
            ScratchBuffer(self._connection, count) as bases,
            ScratchBuffer(self._connection, self._capacity("batches")) as instances,
        ):
            batches = BatchList(
                templates,
                commands.name,
                instances.name,
                command_bytes=4 * _COMMAND_WORDS,
                bases=bases.name,
            )
            self._run(Outputs(batches=batches))
            counts = commands.read(templates.size)[_INSTANCE_COUNT_WORD::_COMMAND_WORDS].copy()
            firsts = bases.read(count)
            end = (firsts + counts)[counts > 0].max(initial=0)
            return _sorted_batches(instances.read(int(end)), firsts, counts)

    def pairs(self) -> Words:
        with (
            ScratchBuffer(self._connection, 2 * self._capacity("pairs")) as pairs,
            ScratchBuffer(self._connection, 2) as count,
        ):
            self._run(Outputs(pairs=PairList(pairs.name, count.name)))
            found = pairs.read(2 * int(count.read(1)[0])).reshape(-1, 2)
        return found[np.lexsort(found.T[::-1])]

    def levels(self) -> Words:
        meshes_of("levels", self._objects)
        count = self._desc.objects.contents.count
        with ScratchBuffer(self._connection, count) as levels:
            self._run(Outputs(levels=levels.name))
            return levels.read(count)

    def _capacity(self, output_name: str) -> int:
        clusters = meshes_of(output_name, self._objects).clusters
        return int(clusters.contents.capacity if clusters else self._desc.objects.contents.count)

    def _run(self, outputs: Outputs) -> None:
        with ScratchBuffer(self._connection, REPORT_WORDS, fill=_UNWRITTEN) as buffer:
            outputs = replace(outputs, report=buffer.name)
            objects = self._desc.objects.contents
            desc = outputs_desc(outputs, objects.count, objects, self._connection)
            self._desc.outputs = ctypes.pointer(desc)
            self._handle._call(self._function, self._desc)
            words = buffer.read(REPORT_WORDS)
        if (words == _UNWRITTEN).all():
            raise Error("conditional rendering dropped the call", Status.ERROR_HOST_STATE)
        self._refuse_losses(Report.from_bytes(words))

    def _refuse_losses(self, report: Report) -> None:
        if report.bad_indices:
            raise Error(
                f"{report.bad_indices} of mesh_indices, transform_indices and subset lie past "
                "their table: a free slot's mesh index is -1 or hiz.FREE_SLOT"
            )
        if report.bad_ranges:
            raise Error("one of level_ranges and clusters.ranges passes its table, or is too long")
        # The query that follows a replay hands out what the replay dropped.
        if report.dropped and self._function != "hiz_history_replay":
            raise Error(
                f"hiz.Clusters.capacity is {self._capacity('clusters')}, "
                f"but the visible instances have {report.clusters} clusters",
                Status.ERROR_LIMIT,
            )


def _sorted_batches(places: Words, firsts: Words, counts: Words) -> Batches:
    """The GPU's order may change from run to run, so this puts batches and instances in order."""
    batch = np.repeat(np.arange(len(counts)), counts)
    bases = np.cumsum(counts, dtype=np.uint32) - counts
    instances = places[firsts[batch] + (np.arange(len(batch)) - bases[batch])]
    return Batches(instances[np.lexsort((instances, batch))], bases, counts)
