"""What a query found wrong with its tables, and how much room it needed."""

from typing import Any, NamedTuple

import numpy as np

from ._enums import REPORT_WORDS
from ._error import Error, wrong_type


class Report(NamedTuple):
    """The words of `Outputs.report`: see HIZ_REPORT_*. The first three are 0 if all is well."""

    bad_indices: int
    bad_ranges: int
    dropped: int
    clusters: int
    entries: int

    @classmethod
    def from_bytes(cls, data: Any) -> "Report":
        """Takes what was read from the report's buffer, as bytes or as an array of uint32."""
        try:
            raw = memoryview(data).tobytes()
        except TypeError:
            raise wrong_type("data", "the bytes of a report", data) from None
        if len(raw) != 4 * REPORT_WORDS:
            raise Error(f"a report has {4 * REPORT_WORDS} bytes, not {len(raw)}")
        return cls(*np.frombuffer(raw, np.uint32, len(cls._fields)).tolist())
