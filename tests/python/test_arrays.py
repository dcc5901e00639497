import subprocess
import sys

import h5py
import halocline
import netCDF4
import numpy as np
import pytest
import xarray as xr

VIEWS = {
    "fortran": np.asfortranarray,
    "transposed": lambda a: a.transpose(1, 0, 2),
    "thinned": lambda a: a[1:, ::3, ::2],
    "reversed": lambda a: a[::-1, :, ::-1],
    "repeated": lambda a: np.broadcast_to(a[:, :1], a.shape),
    "big-endian": lambda a: a.astype(">f8"),
    "half": lambda a: a.astype("f2"),
    "integer": lambda a: (a * 100).astype("i2")[:, ::-1],
    "boolean": lambda a: a > 0,
    "unaligned": lambda a: np.rec.fromarrays([np.zeros(a.shape, "u1"), a], names="flag,value")["value"],
}


class Foreign:
    """Offers DLPack and nothing else, as the arrays of other libraries do."""

    def __init__(self, values, device=1):
        self.values, self.shape, self.device, self.asked = values, values.shape, device, None

    def __dlpack_device__(self):
        return self.device, 0

    def __dlpack__(self, **options):
        self.asked = options
        return self.values.__dlpack__()


@pytest.mark.parametrize("view", VIEWS)
def test_any_view_gives_numpys_answer(cube, view):
    values = VIEWS[view](cube)
    exact = values.astype(float)
    result = halocline.profile({"a": values}, ["a", "a'a'"], halo={"x": (1, 2)})
    np.testing.assert_allclose(result["a"], exact[..., 1:-2].mean((1, 2)), atol=1e-12)
    np.testing.assert_allclose(result["a'a'"], exact[..., 1:-2].var((1, 2)), atol=1e-12)


@pytest.mark.parametrize("view", ["fortran", "transposed", "thinned", "reversed"])
def test_complex_views_and_dlpack(cube, view):
    values = VIEWS[view](cube + 1j * cube[::-1])
    result = halocline.fft({"a": Foreign(values)}, along="x,y")
    real, imaginary = list(result.data_vars.values())[:2]
    np.testing.assert_allclose(real + 1j * imaginary, np.fft.fft2(values), atol=1e-12)


def test_the_widest_complex_type(cube):
    real, imaginary = list(halocline.fft((cube + 2j).astype("G"), along="x").data_vars.values())[:2]
    np.testing.assert_allclose(real + 1j * imaginary, np.fft.fft(cube + 2j), atol=1e-12)


def test_a_gpu_array_is_asked_for_on_the_stream_that_is_waited_for(cube):
    on_gpu = Foreign(cube, device=2)
    halocline.profile(on_gpu)
    assert on_gpu.asked == {"stream": 1}
    with pytest.raises(halocline.UsageError, match="neither the CPU nor an NVIDIA GPU"):
        halocline.profile(Foreign(cube, device=10))


def test_masked_arrays_and_open_files_have_gaps(tmp_path):
    values = np.ma.masked_greater(np.random.default_rng(2).integers(0, 99, (5, 130, 140), "i2"), 80)
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        dims = [file.createDimension(name, size) for name, size in zip("zyx", values.shape, strict=True)]
        file.createVariable("a", "i2", dims, fill_value=-9)[:] = values
    with netCDF4.Dataset(tmp_path / "a.nc") as file, h5py.File(tmp_path / "a.nc") as raw:
        for data in (values, file["a"]):
            np.testing.assert_allclose(halocline.profile(data)["data"], values.mean((1, 2)))
        np.testing.assert_allclose(halocline.profile(raw["a"], mask="data >= 0")["data"], values.mean((1, 2)))


def test_lazy_data_are_read_in_slabs_and_their_errors_pass_through():
    class Lazy:
        shape, dtype, boxes = (64, 256, 256), np.dtype("f4"), []

        def __getitem__(self, box):
            self.boxes.append(np.broadcast_to(np.arange(64.0)[:, None, None], self.shape)[box])
            if len(self.boxes) > self.most:
                raise KeyError("lost")
            return self.boxes[-1]

    Lazy.most = 999
    np.testing.assert_array_equal(halocline.profile(Lazy(), memory="4M")["data"], np.arange(64))
    assert max(box.size for box in Lazy.boxes) * 4 <= 1 << 20
    assert sum(box.size for box in Lazy.boxes) == 64 * 256 * 256
    Lazy.most = len(Lazy.boxes) + 2
    with pytest.raises(KeyError, match="lost"):
        halocline.profile(Lazy(), memory="4M")


def test_an_array_is_not_copied():
    script = """
import resource, halocline, numpy as np
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
values = np.ones((100, 500, 500))
halocline.profile(values[:1])
before = peak()
for view in (values, values.T, values[:, 3:, ::2]):
    assert (halocline.profile(view)["data"] == 1).all()
print(peak() - before)
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 20


def test_changes_to_an_array_show_in_the_next_call(cube):
    first = halocline.profile(cube, over="none")
    cube += 1
    xr.testing.assert_allclose(halocline.profile(cube, over="none"), first + 1)


def test_what_is_no_array_of_numbers_is_refused():
    with pytest.raises(halocline.UsageError, match="'a' holds <U1, and not numbers"):
        halocline.profile({"a": np.array(["x"])})
