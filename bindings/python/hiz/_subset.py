"""The list that restricts a query to some of its objects."""

import numpy as np

from . import _abi, _memory
from ._arrays import Table, memory_array
from ._error import wrong_type
from ._lists import IndexList, index_list_desc
from ._names import on_gpu
from ._struct import Descriptor


def subset_desc(subset: object, object_count: int) -> Descriptor | None:
    """`subset` is an `IndexList`, an array of indices, or a boolean for each object."""
    if subset is None:
        return None
    if isinstance(subset, IndexList):
        return index_list_desc(subset)
    if on_gpu(subset):
        raise wrong_type("subset", "a hiz.IndexList or an array", subset)
    array = _memory.numbers("subset", subset, ("n",), kinds="biu")
    if array.dtype == np.bool_:
        Table("objects", object_count).check_length("subset", array)
        array = np.flatnonzero(array)
    indices = _memory.indices("subset", array, ("n",))
    count = np.full((1, 2), len(indices), np.uint32)
    if len(indices) == 0:
        # A capacity of 0 would mean one index for each object.
        indices = np.zeros(1, np.uint32)
    return _abi.IndexList(
        indices=memory_array("subset", indices, len(indices)),
        count=memory_array("subset", count, 1),
        capacity=len(indices),
    )
