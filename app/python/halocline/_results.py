"""Makes an xarray Dataset of what the library gives."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from halocline import _core


def read_box(array: _core.NamedArray, begin: Sequence[int], end: Sequence[int]) -> NDArray[Any]:
    values = np.empty([last - first for first, last in zip(begin, end, strict=True)], array.type)
    array.read_into(begin, end, values)
    return values


def read_whole(array: _core.NamedArray) -> NDArray[Any]:
    return np.array(array.texts) if array.texts else read_box(array, [0] * len(array.shape), array.shape)


def dataset_of(
    given: _core.ArraySet,
    values_of: Callable[[_core.NamedArray], Any] = read_whole,
    decode_times: bool = True,
    decode_timedelta: bool = False,
) -> xr.Dataset:
    """As xarray would open the NetCDF file. Times that it cannot decode, such as months, stay numbers."""
    variables = {
        array.name: xr.Variable(
            array.dimensions, values_of(array), _attributes(array.attributes), {"original_shape": tuple(array.shape)}
        )
        for array in given.arrays
    }
    stored = xr.Dataset(variables, attrs=_attributes(given.attributes))
    try:
        return xr.decode_cf(stored, decode_times=decode_times, decode_timedelta=decode_timedelta)
    except (ValueError, OverflowError):
        return xr.decode_cf(stored, decode_times=False, decode_timedelta=False)


def _attributes(named: Mapping[str, "_core.Attribute"]) -> dict[str, object]:
    return {name: value[0] if isinstance(value, list) and len(value) == 1 else value for name, value in named.items()}
