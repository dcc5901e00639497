"""xarray.open_dataset(path, engine="halocline")."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from xarray.backends import BackendArray, BackendEntrypoint
from xarray.core import indexing

from halocline import _core
from halocline._calls import file_names, prepare
from halocline._errors import UsageError, warn_of
from halocline._options import KEYWORDS
from halocline._results import dataset_of, read_box, read_whole


class _Files:
    """Opens them again after `close`, and in another process."""

    def __init__(self, names: list[str], options: Mapping[str, object]) -> None:
        self.names, self.options = names, options

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.names, self.options)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @cached_property
    def opened(self) -> tuple[_core.ArraySet, dict[str, _core.NamedArray]]:
        fields = _core.open_fields(prepare("profile", self.names, self.options).call)
        return fields, {array.name: array for array in fields.arrays}

    def close(self) -> None:
        vars(self).pop("opened", None)


class _LazyArray(BackendArray):
    def __init__(self, files: _Files, array: _core.NamedArray) -> None:
        self.files, self.name = files, array.name
        self.shape, self.dtype = tuple(array.shape), np.dtype(array.type)

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        return indexing.explicit_indexing_adapter(key, self.shape, indexing.IndexingSupport.BASIC, self._read)

    def _read(self, key: tuple[int | slice, ...]) -> NDArray[Any]:
        taken = [range(size)[part] for size, part in zip(self.shape, key, strict=True)]
        begin = [each if isinstance(each, int) else each.start for each in taken]
        end = [each + 1 if isinstance(each, int) else each[-1] + 1 if each else each.start for each in taken]
        box = read_box(self.files.opened[1][self.name], begin, end)
        return np.asarray(box[tuple(0 if isinstance(each, int) else slice(None, None, each.step) for each in taken)])


class HaloclineBackend(BackendEntrypoint):
    """Takes the options of `halocline info` as keywords, such as halo and grid."""

    description = "Model output with no halos, and with the areas and masks of its grid"
    open_dataset_parameters = ("filename_or_obj", "drop_variables", "decode_times", "decode_timedelta")

    def guess_can_open(self, filename_or_obj: object) -> bool:
        return isinstance(filename_or_obj, str | os.PathLike) and os.fspath(filename_or_obj).endswith(
            (".jld2", ".meta")
        )

    def open_dataset(
        self,
        filename_or_obj: Any,
        *,
        drop_variables: str | Iterable[str] | None = None,
        decode_times: bool = True,
        decode_timedelta: bool = False,
        **options: object,
    ) -> xr.Dataset:
        for unknown in options.keys() - KEYWORDS["profile"].keys():
            raise UsageError(f"'{unknown}' is no option of the halocline engine.")
        files = _Files([os.path.abspath(name) for name in file_names(filename_or_obj)], options)
        fields, arrays = files.opened

        def values_of(array: _core.NamedArray) -> object:
            is_coordinate = list(array.dimensions) == [array.name]
            return read_whole(array) if is_coordinate else indexing.LazilyIndexedArray(_LazyArray(files, array))

        dataset = dataset_of(fields, values_of, decode_times, decode_timedelta)
        dataset = dataset.drop_vars(drop_variables or [], errors="ignore")
        for name, variable in dataset.variables.items():
            variable.encoding["source"] = files.names[0]
            if any(extent > 1 for extent in arrays[str(name)].chunk):
                variable.encoding["preferred_chunks"] = dict(zip(variable.dims, arrays[str(name)].chunk, strict=True))
        dataset.set_close(files.close)
        warn_of(fields.warnings)
        return dataset
