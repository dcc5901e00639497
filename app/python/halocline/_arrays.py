"""Describes one of the caller's arrays to the library, with no copy."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halocline import _core
from halocline._errors import UsageError

# DLPack's numbers for devices, and for CUDA's legacy default stream, which the library waits for.
ON_HOST = {1, 3}
ON_CUDA = {2, 13}
LEGACY_STREAM = 1

# A reader costs a call into Python, so a small array is better read once.
LARGEST_READ_AT_ONCE = 1 << 16


def attach(array: _core.NamedArray, values: Any) -> object:
    """Returns what must stay alive while the library reads the array."""
    if isinstance(values, np.ndarray) or not hasattr(values, "shape"):
        return _attach_numpy(array, values)
    if hasattr(values, "__dlpack__"):
        return _attach_dlpack(array, values)
    if math.prod(values.shape) <= LARGEST_READ_AT_ONCE:
        return _attach_numpy(array, values[...])
    return _attach_lazy(array, values)


def with_gaps(values: Any) -> NDArray[Any]:
    """What a masked array hides, such as netCDF4's fill values, becomes NaN."""
    if np.ma.is_masked(values):
        return np.asarray(np.ma.filled(values.astype(_floating(values.dtype)), np.nan))
    return np.asarray(values)


def _floating(dtype: Any) -> np.dtype[Any]:
    return np.promote_types(dtype, np.float32 if np.dtype(dtype).kind in "fc" else np.float64)


def _attach_numpy(array: _core.NamedArray, given: Any) -> object:
    values = with_gaps(given)
    if values.dtype.kind not in "biufc":
        raise UsageError(f"'{array.name}' holds {values.dtype}, and not numbers.")
    array.shape, array.strides, array.type = values.shape, values.strides, values.dtype.str
    array.take_address(values.ctypes.data)
    return values


def _attach_dlpack(array: _core.NamedArray, values: Any) -> object:
    device = int(values.__dlpack_device__()[0])
    if device not in ON_HOST | ON_CUDA:
        raise UsageError(f"'{array.name}' lies on a device that is neither the CPU nor an NVIDIA GPU.")
    # PyTorch keeps these as marks beside the memory, which DLPack would lose.
    for step in ("detach", "resolve_conj", "resolve_neg"):
        values = getattr(values, step)() if hasattr(values, step) else values
    return array.take_dlpack(values.__dlpack__(stream=LEGACY_STREAM) if device in ON_CUDA else values.__dlpack__())


def _attach_lazy(array: _core.NamedArray, values: Any) -> Callable[[list[int], list[int]], NDArray[Any]]:
    dtype = _floating(values.dtype)

    def read(begin: list[int], end: list[int]) -> NDArray[Any]:
        part = values[tuple(map(slice, begin, end))]
        box = with_gaps(part.compute() if hasattr(part, "compute") else part)
        return np.ascontiguousarray(box, dtype).reshape(np.subtract(end, begin))

    array.shape, array.type, array.chunk = values.shape, dtype.name, _chunk_of(values)
    array.take_reader(read)
    return read


def _chunk_of(values: Any) -> list[int]:
    """Dask lists every chunk of an axis. h5py and Zarr give one extent, and so does a file behind xarray."""
    encoding = getattr(values, "encoding", {})
    is_compressed = encoding.get("original_shape") == values.shape and any(map(encoding.get, ("zlib", "zstd", "blosc")))
    chunks = getattr(values, "chunks", None) or (encoding.get("chunksizes") if is_compressed else None) or ()
    return [max(int(np.max(extents)), 1) for extents in chunks]
