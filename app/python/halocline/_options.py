"""Turns keywords into the texts of the command line's options."""

import difflib
import os
from collections.abc import Mapping
from datetime import date, timedelta
from numbers import Real
from typing import Any

import cftime
import numpy as np
import xarray as xr

from halocline import _core
from halocline._errors import UsageError

HELP = {analysis.name: analysis for analysis in _core.analysis_help()}
KEYWORDS = {name: {each.name.replace("-", "_"): each for each in entry.options} for name, entry in HELP.items()}

# In these, two numbers are the ends of one range.
RANGES = {"range", "limits", "xlim", "ylim"}


def option_texts(analysis: str, options: Mapping[str, object]) -> dict[str, list[str]]:
    """None and False leave an option at its default."""
    known = KEYWORDS[analysis]
    texts = {}
    for name, value in options.items():
        if name not in known:
            hints = "".join(f" Did you mean '{near}'?" for near in difflib.get_close_matches(name, known, n=1))
            raise UsageError(f"'{name}' is no option of {analysis}.{hints}")
        if value is not None and value is not False and value is not np.False_:
            texts[known[name].name] = _texts_of(known[name], value)
    return texts


def _texts_of(keyword: _core.Keyword, value: object) -> list[str]:
    if keyword.is_flag:
        if value is not True and value is not np.True_:
            raise UsageError(f"'{keyword.name}' is a flag, so give True or False.")
        return ["on"]
    if keyword.name == "groups" and not isinstance(value, str | bytes | os.PathLike) and not _are_files(value):
        raise UsageError(
            "'groups' takes a table's file. For labels in memory, give the samples' axis a coordinate of text, such as "
            "data.assign_coords(group=('sample', labels)), and then column='group'."
        )
    if isinstance(value, Mapping):
        entries = [
            f"{key}={_word(part, keyword.name, ':' if keyword.name == 'halo' else ',')}" for key, part in value.items()
        ]
    elif _is_list(value) and keyword.name in RANGES:
        parts = _listed(value)
        is_one = all(isinstance(part, Real) for part in parts)
        entries = [_word(ends, keyword.name, ":") for ends in ([parts] if is_one else parts)]
    else:
        entries = [_word(each, keyword.name) for each in _listed(value)]
    if not entries:
        raise UsageError(f"'{keyword.name}' is empty. For its default, give None.")
    return entries if keyword.repeats else [",".join(entries)]


def _are_files(value: object) -> bool:
    return isinstance(value, list | tuple) and all(os.path.exists(str(each)) for each in value)


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple | range) or np.ndim(value) > 0  # type: ignore[arg-type]


def _listed(value: Any) -> list[object]:
    if getattr(value, "ndim", 1) > 1:
        raise UsageError("An option takes no array or table. Give a file, or the name of a field of the data.")
    return list(value if isinstance(value, list | tuple | range) else np.asarray(value)) if _is_list(value) else [value]


def _word(value: object, option: str, separator: str = ",") -> str:
    if getattr(value, "ndim", None) == 0:
        is_coordinate = isinstance(value, xr.DataArray)
        value = np.asarray(value)[()]
        if is_coordinate and np.asarray(value).dtype.kind in "iuf":
            return f"@{value}" if option == "select" else str(value)
    if isinstance(value, timedelta | np.timedelta64):
        raise UsageError(f"'{option}' takes no duration. Give a coordinate in the file's own units, such as '@3600'.")
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, slice) and value.step is None:
        return ":".join("" if end is None else _word(end, option) for end in (value.start, value.stop))
    if isinstance(value, date | cftime.datetime | np.datetime64):
        return f"@{value if isinstance(value, np.datetime64) else value.isoformat()}"
    if isinstance(value, Real) and not isinstance(value, bool):
        return str(value)
    if _is_list(value):
        return separator.join(_word(each, option) for each in _listed(value))
    raise TypeError(
        f"'{option}' takes text, numbers, paths, or lists and dicts of them, and not {type(value).__name__}."
    )
