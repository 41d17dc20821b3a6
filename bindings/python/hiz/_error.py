"""The package's only exception type."""

import reprlib

from ._enums import Status


class Error(Exception):
    """A refused or failed call. The text names the cause, and `status` is its kind."""

    def __init__(self, message: str, status: Status = Status.ERROR_INVALID) -> None:
        super().__init__(message)
        self.status = status


def wrong_type(name: str, expected: str, value: object) -> Error:
    return Error(f"{name} must be {expected}, not {type(value).__name__} {reprlib.repr(value)}")
