"""Datasets that were cut, sorted or taken apart in xarray give the right answer, or say why they cannot."""

import halocline
import numpy as np
import pytest
import xarray as xr

REVERSED = slice(None, None, -1)


@pytest.fixture
def ocean(samples):
    return lambda name: xr.open_dataset(samples / "ocean" / name)


@pytest.fixture
def staggered(cube):
    """Periodic in x, with u on its faces."""
    x = np.arange(12.0)
    periodic = {"units": "m", "halocline_topology": "periodic"}
    return xr.Dataset(
        {"T": (("z", "y", "x"), cube), "u": (("z", "y", "x_face"), cube[::-1])},
        {"x": ("x", x + 0.5, periodic), "x_face": ("x_face", x, periodic | {"halocline_location": "face"})},
    )


@pytest.mark.parametrize("centres", [REVERSED, np.roll(np.arange(12), 5)], ids=["reversed", "rolled"])
def test_centres_that_were_moved_without_their_faces_are_refused(staggered, centres):
    with pytest.raises(halocline.UsageError, match="centres and faces of x do not line up"):
        halocline.profile(staggered.isel(x=centres), "u*T")


def test_centres_and_faces_of_different_parts_are_refused(staggered):
    with pytest.raises(halocline.UsageError, match="do not line up"):
        halocline.profile(staggered.isel(x=slice(0, 5), x_face=slice(6, 12)), "T*u")


def test_centres_and_faces_may_be_rolled_together(staggered, cube):
    expected = (cube[::-1] * (cube + np.roll(cube, 1, axis=2)) / 2).mean((1, 2))
    rolled = staggered.roll(x=5, x_face=5, roll_coords=True)
    np.testing.assert_allclose(halocline.profile(rolled, "u*T")["u*T"], expected)


@pytest.mark.filterwarnings("ignore::halocline.HaloclineWarning")
def test_roms_levels_may_be_reversed(ocean):
    def mean(data):
        return halocline.profile(data, "temp", over="x,y,z").temp

    roms = ocean("roms_fjord_packed.nc")
    np.testing.assert_allclose(mean(roms.isel(s_rho=REVERSED, s_w=REVERSED)), mean(roms))
    # Faces that do not fit are of no use, so the thicknesses come from the centres.
    with pytest.warns(halocline.HaloclineWarning, match="s_rho and its faces s_w run in opposite directions"):
        np.testing.assert_allclose(mean(roms.isel(s_rho=REVERSED)), mean(roms.drop_dims("s_w")))


@pytest.mark.filterwarnings("ignore::halocline.HaloclineWarning")
@pytest.mark.parametrize("levels", [slice(None), REVERSED], ids=["from the bottom", "from the top"])
def test_crocos_attributes_follow_its_levels(levels):
    """The cells are 50, 30 and 10 m thick."""
    faces = np.linspace(-1, 0, 4)
    centres = (faces[1:] + faces[:-1]) / 2
    columns = ("eta_rho", "xi_rho")
    croco = xr.Dataset(
        {"temp": (("s_rho", *columns), [[[1.0]], [[2.0]], [[4.0]]]), "h": (columns, [[90.0]])},
        {"s_rho": centres},
        {"hc": 0.0, "sc_w": faces, "Cs_w": -(faces**2), "Cs_r": -(centres**2)},
    )
    mean = halocline.profile(croco.isel(s_rho=levels), "temp", over="z").temp
    np.testing.assert_allclose(mean, (50 * 1 + 30 * 2 + 10 * 4) / 90)


def test_faces_that_only_their_coordinates_reveal_may_not_be_left_behind():
    metres = {"units": "m"}
    column = xr.Dataset(
        {"T": ("Z", [1.0, 2, 4]), "W": ("Zl", [0.0, 0, 0])},
        {"Z": ("Z", [-5, -20, -60], metres), "Zl": ("Zl", [0, -10, -30], metres)},
    )
    assert halocline.profile(column, "T", over="z")["T"] == pytest.approx((10 * 1 + 20 * 2 + 60 * 4) / 90)
    with pytest.warns(halocline.HaloclineWarning, match="Z and its faces Zl run in opposite directions"):
        halocline.profile(column.sortby("Z"), "T", over="z")


@pytest.mark.parametrize(("levels", "words"), [(slice(5, 14), "not cut alike"), (REVERSED, "opposite directions")])
def test_wrf_levels_that_differ_from_their_faces_are_warned_of(ocean, levels, words):
    with pytest.warns(halocline.HaloclineWarning, match=words):
        halocline.profile(ocean("wrf_moving_nest.nc").isel(bottom_top=levels), "theta")


@pytest.mark.filterwarnings("ignore::halocline.HaloclineWarning")
def test_a_roms_field_needs_no_time_axis(ocean):
    instant = ocean("roms_fjord_packed.nc").isel(ocean_time=0)
    for data, name in ((instant.temp, "temp"), (instant[["temp"]], "temp"), (instant.h, "h")):
        expected = instant[name].mean(("eta_rho", "xi_rho"))
        np.testing.assert_allclose(halocline.profile(data, weights="none")[name], expected, rtol=1e-6)


@pytest.mark.parametrize("name", ["air temp", "a-b", "w'T'", "2t"])
def test_an_arrays_name_is_no_formula(cube, name):
    result = halocline.profile(xr.DataArray(cube, dims=("z", "y", "x"), name=name))
    np.testing.assert_allclose(result[name], cube.mean((1, 2)))


def test_areas_without_their_corners_are_called_estimates(ocean):
    with pytest.warns(halocline.HaloclineWarning, match="vertices_latitude, which is not at hand"):
        halocline.profile(ocean("cmip6_tos_corners.nc").tos)


@pytest.mark.parametrize(("step", "days"), [("MS", 365.25 / 12), ("YS", 365.25)])
def test_months_and_years_count_as_even(step, days):
    series = xr.DataArray(np.cos(np.arange(48) * np.pi / 6), {"time": xr.date_range("2000", periods=48, freq=step)})
    spectrum = halocline.spectrum(series, along="time", window="none")
    assert float(spectrum["data"].idxmax()) == pytest.approx(1 / (12 * days), rel=1e-3)
    assert "equally long" in spectrum.comment
    with pytest.raises(halocline.Error, match="unevenly spaced"):
        halocline.spectrum(series.drop_isel(time=20), along="time")


def test_indices_that_look_like_coordinates_are_pointed_out():
    field = xr.DataArray(np.arange(7.0), {"depth": ("depth", np.arange(7) * 10.0, {"units": "m"})})
    assert "takes indices, from 20 m to 40 m" in halocline.profile(field, select="depth=2:5").comment
    assert "takes indices" not in halocline.profile(field, select="depth=@20:@40").attrs.get("comment", "")


def test_lists_of_labels_and_of_arrays_get_advice(cube):
    with pytest.raises(halocline.UsageError, match="assign_coords"):
        halocline.fmap(cube, groups=list("aaabbb"))
    with pytest.raises(halocline.UsageError, match="Stack arrays"):
        halocline.profile(list(cube))
