"""Halocline in one process with other threads, signals and libraries."""

import os
import select
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import halocline
import netCDF4
import numpy as np
import pytest

MANY_SHUFFLES = {"model": 1, "permutations": 10_000_000, "progress": False}


@pytest.fixture
def images():
    return np.random.default_rng(3).normal(size=(40, 200, 200))


def test_ctrl_c_stops_a_call_that_would_take_hours(images, cube):
    seen = []

    def interrupt(fraction):
        seen.append(fraction)
        if len(seen) == 3:
            os.kill(os.getpid(), signal.SIGINT)

    # The calling thread can report only because the one that computes has released the GIL.
    with pytest.raises(KeyboardInterrupt):
        halocline.fmap(images, **MANY_SHUFFLES | {"progress": interrupt})
    assert len(seen) == 3
    np.testing.assert_allclose(halocline.profile(cube)["data"], cube.mean((1, 2)))


def test_a_long_call_shows_a_bar(capsys):
    class Slow:
        shape, dtype = (8, 256, 256), np.dtype("f8")

        def __getitem__(self, box):
            time.sleep(0.15)
            return np.ones(self.shape)[box]

    halocline.profile(Slow(), memory="2M", progress=True)
    assert "[###" in capsys.readouterr().err


def test_threads_share_a_file_with_netcdf4(tmp_path, cube):
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        dims = [file.createDimension(name, size) for name, size in zip("zyx", cube.shape, strict=True)]
        file.createVariable("a", "f8", dims, compression="zlib")[:] = cube
    with ThreadPoolExecutor(3) as pool:
        results = [pool.submit(halocline.profile, tmp_path / "a.nc", output=tmp_path / f"{i}.nc") for i in range(90)]
        while not results[-1].done():
            with netCDF4.Dataset(tmp_path / "a.nc") as file:
                assert (file["a"][:] == cube).all()
    for result in results:
        np.testing.assert_allclose(result.result().a, cube.mean((1, 2)))
    assert "libhalocline_netcdf" in Path("/proc/self/maps").read_text()
    # It could not be replaced if it were still open.
    netCDF4.Dataset(tmp_path / "a.nc", "w").close()


@pytest.mark.parametrize("before", ["import h5py, netCDF4", "pass"])
def test_the_others_keep_their_filters(tmp_path, demo, before):
    script = f"""
{before}
import halocline, numpy as np
halocline.profile({str(demo)!r}, "T")
import h5py
with h5py.File("a.h5", "w") as file:
    stored = file.create_dataset("a", data=np.ones((4, 64, 64)), compression="lzf")
    file.flush()
    assert stored.id.get_storage_size() < 9000
    assert (halocline.profile("a.h5").a == 1).all()
assert "libQt6" not in open("/proc/self/maps").read()
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_terminating_show_closes_the_window(cube, monkeypatch, tmp_path):
    stand_in, alive = tmp_path / "halocline", tmp_path / "alive"
    os.mkfifo(alive)
    stand_in.write_text(f'#!/bin/sh\nexec sleep 3600 >"{alive}"\n')
    stand_in.chmod(0o700)
    monkeypatch.setattr(halocline._core, "program_path", lambda: str(stand_in))
    monkeypatch.setenv("DISPLAY", ":0")
    window = halocline.show(cube)
    with alive.open() as pipe:
        window.terminate()
        window.wait()
        assert select.select([pipe], [], [], 60)[0], "the window still holds its pipe open"
    assert not Path(window.args[-1]).exists()


def test_show_gives_the_window_the_data_and_cleans_up(cube, monkeypatch, tmp_path):
    stand_in = tmp_path / "halocline"
    stand_in.write_text(f'#!/bin/sh\nexec "{halocline._core.program_path()}" run "$1" -o "{tmp_path}/seen.csv"\n')
    stand_in.chmod(0o700)
    monkeypatch.setattr(halocline._core, "program_path", lambda: str(stand_in))
    monkeypatch.setenv("DISPLAY", ":0")
    window = halocline.show({"T": cube}, "T'T'", analysis="profile", halo=1)
    assert window.wait() == 0
    seen = np.loadtxt(tmp_path / "seen.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(seen[:, 1], cube[1:-1, 1:-1, 1:-1].var((1, 2)))
    assert not Path(window.args[-1]).exists()
    monkeypatch.delenv("DISPLAY")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(halocline.Error, match="no display"):
        halocline.show(cube)
