"""Starts the halocline program, for the window and for figures. Qt stays out of this process."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from halocline import _core
from halocline._arrays import with_gaps
from halocline._calls import Data, in_memory, prepare, quantities_of
from halocline._errors import Error, UsageError
from halocline._labelled import as_stored
from halocline._options import HELP


def main() -> None:
    """The halocline command of a package that pip installed."""
    os.execv(_core.program_path(), sys.argv)


def show(
    data: Data = None, variable: str | Sequence[str] | None = None, *, analysis: str = "field", **options: object
) -> subprocess.Popen[bytes]:
    """Opens the window on the data, or on the demo, at the tab of `analysis` and with its options.

    It returns at once, with the window's process. Arrays reach it through a temporary file.
    """
    if analysis not in HELP:
        raise UsageError(f"'{analysis}' is no analysis. The analyses are: {', '.join(HELP)}.")
    if not os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY"):
        raise Error("There is no display for the window. Give output='figure.png' to an analysis instead.")
    folder = tempfile.mkdtemp(prefix="halocline-")
    options = {"demo": data is None and "run" not in options, "variable": quantities_of(data, variable)} | options
    try:
        recipe = _write_recipe(Path(folder), analysis, data, options)
    except BaseException:
        shutil.rmtree(folder)
        raise
    # The shell removes the folder when the window closes, which may be after this process has ended.
    script = 'trap "kill \\$!" TERM; "$0" "$1" & wait $!; status=$?; rm -rf -- "$2"; exit $status'
    return subprocess.Popen(["/bin/sh", "-c", script, _core.program_path(), recipe, folder], start_new_session=True)


def draw(analysis: str, data: Data, options: Mapping[str, object], figures: Sequence[str]) -> list[str]:
    """Returns the program's warnings."""
    with tempfile.TemporaryDirectory(prefix="halocline-") as folder:
        recipe = _write_recipe(Path(folder), analysis, data, options)
        call = [_core.program_path(), "run", str(recipe), *(f"--output={figure}" for figure in figures)]
        outcome = subprocess.run(call, capture_output=True, text=True, errors="replace", check=False)
    lines = outcome.stderr.splitlines()
    if outcome.returncode != 0:
        raise (UsageError if outcome.returncode == 2 else Error)("".join(lines[-1:]).removeprefix("halocline: "))
    return [line.removeprefix("warning: ") for line in lines if line.startswith("warning: ")]


def _write_recipe(folder: Path, analysis: str, data: Data, options: Mapping[str, object]) -> Path:
    held = in_memory(data)
    recipe = folder / "recipe.json"
    recipe.write_text(
        _core.recipe_of(prepare(analysis, data if held is None else _saved(held, folder), options).call), "utf-8"
    )
    return recipe


def _saved(held: xr.Dataset | Mapping[str, Any], folder: Path) -> Path:
    if isinstance(held, xr.Dataset):
        as_stored(held).to_netcdf(folder / "data.nc")
        return folder / "data.nc"
    # NumPy's savez takes the names as keywords, so it would refuse some.
    with zipfile.ZipFile(folder / "data.npz", "w") as archive:
        for name, values in held.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, _on_host(values), allow_pickle=False)
    return folder / "data.npz"


def _on_host(values: Any) -> Any:
    if isinstance(values, np.ndarray) or not hasattr(values, "__dlpack__"):
        return with_gaps(values[...] if hasattr(values, "shape") else values)
    return np.from_dlpack(values.detach() if hasattr(values, "detach") else values, device="cpu")
