"""Arrays of meshoptimizer's meshopt_Bounds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _memory
from ._error import Error

MESHOPT_BOUNDS: np.dtype[np.void] = np.dtype(
    [
        ("center", np.float32, 3),
        ("radius", np.float32),
        ("cone_apex", np.float32, 3),
        ("cone_axis", np.float32, 3),
        ("cone_cutoff", np.float32),
        ("cone_axis_s8", np.int8, 3),
        ("cone_cutoff_s8", np.int8),
    ]
)


def is_structured(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.names is not None


def spheres(name: str, records: Any) -> NDArray[Any]:
    return _side_by_side(name, records, "center", "radius")


def cones(name: str, records: Any) -> NDArray[Any]:
    return _side_by_side(name, records, "cone_apex", "cone_axis", "cone_cutoff")


def _side_by_side(name: str, records: Any, *fields: str) -> NDArray[Any]:
    if missing := [field for field in fields if field not in records.dtype.names]:
        raise Error(f"{name} has no field {missing[0]!r}: give it the dtype hiz.MESHOPT_BOUNDS")
    columns = [
        _memory.numbers(f"{name}[{field!r}]", records[field], ("n", *MESHOPT_BOUNDS[field].shape))
        for field in fields
    ]
    return np.column_stack(columns)
