"""Turns the numbers of a depth array into floats that occlude no more than the true depth."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _memory
from ._enums import Depth
from ._error import Error

# Filtering and rounding may carry depth a little outside its range. The library clamps it.
_TOLERANCE = 0.1
# No raw depth format reaches this, so a larger value stands for infinity.
_HUGE = 2.0**32


def valid_range(direction: Depth, linear_range: tuple[float, float] | None) -> tuple[float, float]:
    if linear_range is None:
        return 0, 1
    # Linear depth goes on past the near end of its range, as far as the eye.
    start, end = linear_range
    at_eye = start / (start - end)
    return (min(at_eye, 0), np.inf) if direction is Depth.STANDARD else (0, max(at_eye, 1))


def conservative_floats(
    images: NDArray[Any], direction: Depth, low: float, high: float
) -> _memory.Floats:
    """Refuses depth that is plainly not in the range from `low` to `high`."""
    floats = _memory.packed(images)
    least, most = float(floats.min()), float(floats.max())
    if not (low - _TOLERANCE <= least and most <= high + _TOLERANCE):
        _check_range(floats[np.isfinite(floats)], direction, low, high)
        # The library counts NaN as far, but would clamp one of the infinities to the near end.
        floats = np.where(np.isinf(floats), np.float32(np.nan), floats)
    if images.dtype.type is np.float16:
        floats = _farthest_before_rounding(floats, direction)
    return _memory.packed(floats)


def _check_range(finite: _memory.Floats, direction: Depth, low: float, high: float) -> None:
    strays = finite[(finite < low - _TOLERANCE) | (finite > high + _TOLERANCE)]
    if not strays.size:
        return
    # A single value past the far end is taken to mark the background, provided that it is huge or
    # that some other values are in range.
    marker = float(strays[0])
    is_far = marker > high if direction is Depth.STANDARD else marker < low
    is_plausible = abs(marker) > _HUGE or ((finite > low) & (finite < high)).any()
    if is_far and is_plausible and (strays == marker).all():
        return
    raise Error(
        f"depth spans {finite.min():g} to {finite.max():g}, but must lie within {low + 0:g} to "
        f"{high:g}. Divide raw depth by its format's largest value. For distances (eye z, "
        "negated), state encoding=hiz.Encoding.LINEAR and encoding_range=(0, 1), with "
        "Depth.STANDARD and no depth_bits. For logarithmic depth, see hiz.Encoding.LOG"
    )


def _farthest_before_rounding(floats: _memory.Floats, direction: Depth) -> _memory.Floats:
    """Moves depth to just short of the next float16, the farthest that it can have been."""
    far = np.float16(np.inf if direction is Depth.STANDARD else -np.inf)
    with np.errstate(all="ignore"):
        neighbours = np.nextafter(floats.astype(np.float16), far).astype(np.float32)
        return np.asarray(np.nextafter(neighbours, floats))
