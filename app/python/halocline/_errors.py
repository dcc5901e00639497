"""Exceptions and warnings. Their messages are those of the command line."""

import warnings
from collections.abc import Iterable
from pathlib import Path


class Error(RuntimeError):
    """A failure that names its cause, such as an unreadable file."""


class UsageError(Error, ValueError):
    """A wrong call: an unknown field, axis, option or value."""


class DeviceError(Error):
    """A fault of the GPU or its driver."""


class HaloclineWarning(UserWarning):
    """A result rests on an assumption, or may not be what was meant."""


def warn_of(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, HaloclineWarning, skip_file_prefixes=(str(Path(__file__).parent),))
