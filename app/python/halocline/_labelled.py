"""Gives the library an xarray Dataset as its NetCDF file would be, undoing what xarray has decoded."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import cftime
import netCDF4
import numpy as np
import xarray as xr

from halocline import _core
from halocline._arrays import attach

# xarray may move these from the attributes into the encoding.
LINKS = ("coordinates", "bounds", "grid_mapping", "cell_measures", "formula_terms")
VALID_LIMITS = ("valid_range", "valid_min", "valid_max")
DEFAULT_FILLS = {kind: netCDF4.default_fillvals[kind] for kind in ("i2", "u2", "i4", "u4", "i8", "f4", "f8")}


def named_attributes(attributes: Mapping[Any, Any]) -> dict[str, "_core.Attribute"]:
    named: dict[str, _core.Attribute] = {}
    for name, value in attributes.items():
        values = np.ravel(value) if isinstance(value, list | tuple | np.ndarray | np.generic | int | float) else None
        if values is not None and values.dtype.kind in "biuf":
            named[str(name)] = values.astype(float if values.dtype.kind == "f" else np.int64).tolist()
        else:
            named[str(name)] = " ".join(map(_text, [value] if values is None else values))
    return named


def as_stored(dataset: xr.Dataset) -> xr.Dataset:
    """With times as numbers, and every attribute that the library should see. It shares the values."""
    variables = {}
    for name, variable in _with_times_as_numbers(dataset).items():
        variables[name] = variable.copy(deep=False)
        variables[name].attrs = named_attributes(_stored_attributes(dataset, name, variable))
        variables[name].encoding = {}
    return xr.Dataset(variables, attrs=named_attributes(dataset.attrs))


def arrays_of(dataset: xr.Dataset) -> Iterator[tuple[_core.NamedArray, object]]:
    """Each with what must stay alive while it is read."""
    for name, variable in _with_times_as_numbers(dataset).items():
        array = _core.NamedArray()
        array.name, array.dimensions = str(name), [str(dim) for dim in variable.dims]
        array.attributes = named_attributes(_stored_attributes(dataset, name, variable))
        if variable.dtype.kind in "biufc":
            # Only the private member tells what is in memory without loading it.
            held = variable._data
            yield array, attach(array, held if hasattr(held, "__dlpack__") else variable)
        elif variable.ndim == 1 and variable.size > 0:
            array.shape, array.texts = variable.shape, [_text(value) for value in variable.values]
            yield array, None
        elif variable.ndim == 0 and "grid_mapping_name" in variable.attrs:
            yield array, attach(array, np.nan)


def _text(value: object) -> str:
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)


def _holds_times(variable: xr.Variable) -> bool:
    if variable.dtype.kind == "O" and variable.size > 0:
        return isinstance(variable[(0,) * variable.ndim].values.item(), cftime.datetime)
    return variable.dtype.kind in "mM"


def _as_numbers(variable: xr.Variable, like: Mapping[str, Any]) -> xr.Variable:
    encoding = {key: like[key] for key in ("units", "calendar") if key in like} | {"dtype": np.dtype(float)}
    attributes = {key: value for key, value in variable.attrs.items() if key not in encoding}
    coder = xr.coders.CFTimedeltaCoder() if variable.dtype.kind == "m" else xr.coders.CFDatetimeCoder()
    numbers = coder.encode(xr.Variable(variable.dims, variable.values, attributes, encoding))
    numbers.encoding = {key: variable.encoding[key] for key in LINKS if key in variable.encoding}
    return numbers


def _with_times_as_numbers(dataset: xr.Dataset) -> dict[Hashable, xr.Variable]:
    """Bounds take the units of their coordinate."""
    variables = dict(dataset.variables)
    owners = {(each.encoding | each.attrs).get("bounds"): name for name, each in variables.items()}
    for name in sorted(variables, key=lambda name: name in owners):
        if _holds_times(variables[name]):
            like = variables[owners[name]].attrs if name in owners else variables[name].encoding
            variables[name] = _as_numbers(variables[name], like)
    return variables


def _stored_attributes(dataset: xr.Dataset, name: Hashable, variable: xr.Variable) -> dict[str, Any]:
    encoding = variable.encoding
    attributes = {key: encoding[key] for key in LINKS if encoding.get(key)} | variable.attrs
    if name in dataset.data_vars and "coordinates" not in attributes:
        attributes["coordinates"] = " ".join(str(each) for each in dataset[name].coords if each not in dataset.dims)
    # A part of an axis neither wraps nor has the halo of the whole.
    if name in dataset.dims and len(encoding.get("original_shape", ())) == 1:
        attributes.setdefault("halocline_length", encoding["original_shape"][0])
    limits = {key: attributes.pop(key) for key in VALID_LIMITS if key in attributes}
    # Arithmetic drops the encoding. Its result may rightly lie outside the file's limits.
    if "source" in encoding:
        attributes |= _unpacked_limits(limits, encoding)
        # Arithmetic in place keeps it, so the library warns if the limits hide any value.
        if limits and variable._in_memory:
            attributes["halocline_loaded"] = 1
        is_plain = not {"_FillValue", "scale_factor"} & (encoding.keys() | attributes.keys())
        if is_plain and variable.dtype.str[1:] in DEFAULT_FILLS:
            attributes["_FillValue"] = DEFAULT_FILLS[variable.dtype.str[1:]]
    return attributes


def _unpacked_limits(limits: Mapping[str, Any], encoding: Mapping[str, Any]) -> dict[str, Any]:
    """Half a step wider, so that the rounding of unpacked values puts none outside."""
    if "scale_factor" not in encoding and "add_offset" not in encoding:
        return dict(limits)
    scale, offset = float(encoding.get("scale_factor", 1)), float(encoding.get("add_offset", 0))
    margins = {"valid_range": [-0.5, 0.5], "valid_min": [-0.5], "valid_max": [0.5]}
    return {
        key: (np.ravel(limit) + margins[key]) * scale + offset
        for key, limit in limits.items()
        if np.asarray(limit).dtype.kind in "iu" and scale > 0 and "_Unsigned" not in encoding
    }
