"""Makes one call of the library from a function's arguments."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import xarray as xr

from halocline import _core
from halocline._arrays import attach
from halocline._errors import UsageError
from halocline._labelled import arrays_of, named_attributes
from halocline._options import option_texts

FileName = str | bytes | os.PathLike[str]
Data = FileName | Iterable[FileName] | xr.Dataset | xr.DataArray | Mapping[str, Any] | Any


@dataclass
class Prepared:
    call: _core.Call
    owners: list[object]
    """The library reads the caller's memory through these, so they must outlive the call."""


def prepare(analysis: str, data: Data, options: Mapping[str, object]) -> Prepared:
    call = _core.Call()
    call.analysis, call.options = analysis, option_texts(analysis, options)
    held = in_memory(data)
    if held is None:
        call.files = file_names(data)
        return Prepared(call, [])
    if isinstance(held, xr.Dataset):
        _protect_sources(held, call.options.get("output", []))
    described = list(arrays_of(held) if isinstance(held, xr.Dataset) else _plain_arrays(held))
    call.data.arrays = [array for array, _ in described]
    call.data.attributes = named_attributes(held.attrs if isinstance(held, xr.Dataset) else {})
    return Prepared(call, [owner for _, owner in described])


def quantities_of(data: Data, variable: object) -> object:
    """A DataArray stands for itself, even where a model's conventions would take it for a part of the grid."""
    if variable is None and isinstance(data, xr.DataArray) and isinstance(data.name, str):
        return data.name
    return variable


def in_memory(data: Data) -> xr.Dataset | Mapping[str, Any] | None:
    """None for files. An array with no name is called data, as in a .npy file."""
    if isinstance(data, xr.DataArray):
        return data.to_dataset(name="data" if data.name is None else data.name)
    if isinstance(data, xr.Dataset):
        return data
    if isinstance(data, Mapping):
        is_labelled = any(isinstance(each, xr.DataArray) for each in data.values())
        return (
            xr.merge(
                [{name: each} for name, each in data.items()],
                join="exact",
                compat="no_conflicts",
                combine_attrs="override",
            )
            if is_labelled
            else data
        )
    return {"data": data} if hasattr(data, "shape") else None


def file_names(data: Any) -> list[str]:
    """With ~ and patterns expanded, as a shell would."""
    names = []
    for each in [] if data is None else [data] if isinstance(data, str | bytes | os.PathLike) else data:
        if not isinstance(each, str | bytes | os.PathLike):
            raise UsageError("A list holds paths. Stack arrays into one, or give a dict of them by name.")
        name = os.path.expanduser(os.fsdecode(each))
        names += [name] if os.path.lexists(name) else sorted(glob.glob(name)) or [name]
    return names


def _protect_sources(dataset: xr.Dataset, outputs: list[str]) -> None:
    """The library cannot know which files a dataset came from."""
    encodings = [dataset.encoding, *(variable.encoding for variable in dataset.variables.values())]
    sources = {str(encoding.get("source", "")) for encoding in encodings}
    for output in filter(os.path.exists, outputs):
        if any(os.path.samefile(source, output) for source in filter(os.path.exists, sources)):
            raise UsageError(f"{output} is an input, and is never overwritten. Choose another name.")


def _plain_arrays(arrays: Mapping[str, Any]) -> Iterator[tuple[_core.NamedArray, object]]:
    for name, values in arrays.items():
        array = _core.NamedArray()
        array.name = str(name)
        yield array, attach(array, values)
