import pickle

import h5py
import halocline
import numpy as np
import pytest
import xarray as xr

pytestmark = pytest.mark.filterwarnings("ignore::halocline.HaloclineWarning")


def test_halos_are_dropped_and_any_index_works(tmp_path, cube):
    np.save(tmp_path / "a.npy", np.asfortranarray(cube, "f4"))
    with xr.open_dataset(tmp_path / "a.npy", engine="halocline", halo=1, cache=False) as opened:
        values, inside = opened["data"], cube[1:-1, 1:-1, 1:-1].astype("f4")
        assert (values.dims, values.dtype) == (("z", "y", "x"), "f4")
        for key in (np.s_[:], np.s_[-1, ::3, 2:], np.s_[::-1, 0, 0], np.s_[1, 2, 3], np.s_[2:2], np.s_[[3, 0]]):
            np.testing.assert_array_equal(values[key], inside[key])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(values)).chunk(z=2).compute(), inside)
    with pytest.raises(halocline.UsageError, match="does not describe the files"):
        xr.open_dataset(tmp_path / "a.npy", engine="halocline", over="x")


def test_nothing_is_read_until_it_is_asked_for(tmp_path, cube):
    np.save(tmp_path / "a.npy", cube)
    opened = xr.open_dataset(tmp_path / "a.npy", engine="halocline")
    np.save(tmp_path / "a.npy", cube + 1)
    np.testing.assert_array_equal(opened["data"], cube + 1)


def test_oceananigans_needs_no_engine_named(samples):
    path = samples / "ocean/oceananigans_latlon_halo2.jld2"
    with xr.open_dataset(path) as opened, h5py.File(path) as raw:
        name = next(name for name in opened.data_vars if name in raw["timeseries"] and opened[name].ndim == 4)
        last = max((key for key in raw["timeseries/t"]), key=int)
        np.testing.assert_array_equal(opened[name].isel(time=-1), raw[f"timeseries/{name}/{last}"][2:-2, 2:-2, 2:-2])


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("ocean/roms_fjord_packed.nc", "temp"),
        ("ocean/roms_fjord_packed.nc", "u"),
        ("ocean/wrf_moving_nest.nc", "T"),
        ("ocean/cmip6_tos_corners.nc", "tos"),
        ("ocean/mitgcm_lab_sea", "Theta"),
        ("ocean/grib/regular_gg_pl.grib", "u10"),
        ("producers/jld2/partial.jld2", "T"),
        ("producers/jld2/stretched.jld2", "T"),
    ],
)
def test_the_grid_comes_along(samples, name, field):
    with xr.open_dataset(samples / name, engine="halocline") as opened:
        values = opened[field].astype(float)
        measures = dict(zip(*[iter(values.cell_measures.split())] * 2, strict=True))
        for measure, array in measures.items():
            axes = "xy" if measure == "area:" else "xyz"
            expected = halocline.profile(samples / name, field, over=list(axes))[field]
            dims = [dim for dim in values.dims if dim[0] in axes]
            np.testing.assert_allclose(values.weighted(opened[array].fillna(0)).mean(dims), expected, rtol=1e-6)
            np.testing.assert_allclose(halocline.profile(opened, field, over=list(axes))[field], expected, rtol=1e-6)


def test_land_is_a_gap_and_a_mask(samples):
    with xr.open_dataset(samples / "ocean/roms_fjord_packed.nc", engine="halocline") as opened:
        with xr.open_dataset(samples / "ocean/roms_fjord_packed.nc") as raw:
            np.testing.assert_array_equal(opened["mask"], raw.mask_rho.round())
        assert opened.temp.where(opened["mask"] == 0).isnull().all()
        assert {"lon", "lat", "height", "area", "volume"} <= set(opened.temp.coords)


def test_a_part_of_a_periodic_axis_does_not_wrap(tmp_path, cube):
    np.save(tmp_path / "a.npy", cube)
    opened = xr.open_dataset(tmp_path / "a.npy", engine="halocline", periodic="x")
    assert halocline.profile(opened, over="y").x.halocline_topology == "periodic"
    assert halocline.profile(opened.isel(x=slice(5)), over="y").x.halocline_topology == "bounded"
