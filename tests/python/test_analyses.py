import filecmp
import inspect
import json
import keyword
import os
import shutil
import warnings

import halocline
import netCDF4
import numpy as np
import pytest
import xarray as xr
from conftest import program

CALLS = [
    ("profile", ["T", "w'T'"], {"stats": ["std", "max"], "select": {"time": -1}}, "--stats std,max --select time=-1"),
    ("spectrum", ["w"], {"along": ("x", "y"), "radial": True}, "--along x,y --radial"),
    ("fft", ["u"], {"along": "x", "select": {"z": slice(2, 4)}}, "--along x --select z=2:4"),
    ("histogram", ["T"], {"bins": 9, "range": (18, 21.5)}, "--bins 9 --range 18:21.5"),
    ("modes", ["sst"], {"modes": np.int64(3)}, "--modes 3"),
    ("fmap", ["sst"], {"permutations": 20, "tfce": True, "min_samples": 4}, "--permutations 20 --tfce --min-samples 4"),
]


@pytest.mark.filterwarnings("ignore::halocline.HaloclineWarning")
@pytest.mark.parametrize(("analysis", "variables", "options", "flags"), CALLS, ids=[call[0] for call in CALLS])
def test_matches_the_command_line(demo, tmp_path, analysis, variables, options, flags):
    program(analysis, demo, *(f"--variable={each}" for each in variables), *flags.split(), "-o", tmp_path / "a.nc")
    expected = xr.load_dataset(tmp_path / "a.nc", decode_timedelta=False)
    function = getattr(halocline, analysis)
    xr.testing.assert_identical(function(demo, variables, **options), expected)
    with xr.open_dataset(demo) as lazy, xr.open_dataset(demo, chunks={"z": 7}) as chunked:
        for data in (lazy, chunked, xr.load_dataset(demo)):
            xr.testing.assert_allclose(function(data, variables, **options), expected, rtol=1e-4, atol=1e-6)


@pytest.mark.filterwarnings("ignore::halocline.HaloclineWarning")
@pytest.mark.parametrize(
    ("name", "variables"),
    [
        ("cmip6_tos_corners.nc", ["tos"]),
        ("ecmwf_packed_levels.nc", ["z", "z't'"]),
        ("oceananigans_thermal_bubble.nc", ["T", "w'T'"]),
        ("roms_fjord_packed.nc", ["temp", "ddx(temp)", "height*temp"]),
        ("wrf_moving_nest.nc", ["theta", "integral(QVAPOR, z)"]),
    ],
)
@pytest.mark.parametrize("decoding", [{}, {"decode_coords": "all"}, {"decode_cf": False}])
def test_a_dataset_gives_what_its_file_does(samples, name, variables, decoding):
    expected = halocline.profile(samples / "ocean" / name, variables)
    with warnings.catch_warnings(action="ignore"), xr.open_dataset(samples / "ocean" / name, **decoding) as data:
        actual = halocline.profile(data, variables)
    for each in variables:
        np.testing.assert_allclose(
            actual[each], expected[each], rtol=1e-5, atol=1e-5 * abs(expected[each]).max().item()
        )
    xr.testing.assert_allclose(actual.coords.to_dataset(), expected.coords.to_dataset())


def test_dates_are_selected_and_come_back(cube):
    for times in (
        xr.date_range("2001-02-27", periods=6, calendar=each, use_cftime=each != "standard")
        for each in ("standard", "360_day")
    ):
        data = xr.DataArray(cube, {"time": times}, ("time", "y", "x"), name="a")
        result = halocline.profile(data, select={"time": "@2001-02-28:@2001-03-01"})
        xr.testing.assert_allclose(result.a, data.sel(time=slice("2001-02-28", "2001-03-01")).mean(("x", "y")))


def test_limits_hold_for_a_file_and_not_for_arithmetic_on_it(tmp_path):
    xr.Dataset({"a": ("x", [1.0, 2, 3, 90], {"valid_max": 10.0})}).to_netcdf(tmp_path / "a.nc")
    data = xr.open_dataset(tmp_path / "a.nc")
    assert halocline.profile(data).a == 2
    with xr.set_options(keep_attrs=True):
        assert halocline.profile(data * 4).a == 96
    data["a"] += 8
    with pytest.warns(halocline.HaloclineWarning, match="If you changed them"):
        assert halocline.profile(data).a == 9.5


@pytest.mark.parametrize("kind", ["i2", "i4", "i8", "f4"])
def test_values_that_were_never_written_are_gaps(tmp_path, kind):
    with netCDF4.Dataset(tmp_path / "a.nc", "w") as file:
        file.createVariable("a", kind, file.createDimension("x", 3))[:2] = [1, 2]
    assert halocline.profile(xr.load_dataset(tmp_path / "a.nc")).a == 1.5


def test_a_part_of_an_axis_neither_wraps_nor_keeps_its_halo(demo, tmp_path):
    whole = xr.load_dataset(demo)[["T"]].isel(time=-1)
    part = whole.isel(x=slice(3, 11))
    part.to_netcdf(tmp_path / "part.nc")
    expected = np.diff(part["T"].values[3:-3, 3:-3].astype(float)).mean((0, 1)) / np.diff(part.x)
    for data in (
        part,
        tmp_path / "part.nc",
        whole.assign_coords(x=whole.x.copy(data=whole.x + 0)).isel(x=slice(3, 11)),
    ):
        with pytest.raises(halocline.UsageError, match="how much of axis x is halo"):
            halocline.profile(data, "T")
        slopes = halocline.profile(data, "ddx(T)", over="y,z", halo={"x": 0}, weights="none")["ddx(T)"]
        assert slopes.x.halocline_topology == "bounded"
        np.testing.assert_allclose(slopes, [0, *expected, 0], rtol=1e-6)


def test_a_part_of_oceananigans_output_does_not_wrap(samples):
    with xr.open_dataset(samples / "ocean/oceananigans_thermal_bubble.nc") as data:
        topologies = [
            halocline.profile(each, "T", over="y,z").x.halocline_topology
            for each in (data, data.isel(xC=slice(8), xF=slice(8)))
        ]
    assert topologies == ["periodic", "bounded"]


@pytest.mark.parametrize("engine", ["netcdf4", "halocline"])
def test_the_file_of_a_dataset_is_never_overwritten(tmp_path, cube, engine):
    xr.Dataset({"a": (("z", "y", "x"), cube)}).to_netcdf(tmp_path / "a.nc")
    with xr.open_dataset(tmp_path / "a.nc", engine=engine) as data:
        for given in (data, data.a):
            with pytest.raises(halocline.UsageError, match="never overwritten"):
                halocline.profile(given, output=tmp_path / "a.nc")


def test_a_grid_that_was_found_is_never_overwritten(samples, tmp_path):
    run = shutil.copytree(samples / "ocean/nemo_gyre", tmp_path / "run")
    with pytest.raises(halocline.UsageError, match="never overwritten"):
        halocline.profile(run / "*grid_T.nc", "toce", output=run / "mesh_mask.nc")
    assert filecmp.cmp(run / "mesh_mask.nc", samples / "ocean/nemo_gyre/mesh_mask.nc", shallow=False)


def test_coordinates_and_ranges_are_taken_as_python_has_them(cube):
    times = xr.date_range("2001-01-01", periods=6)
    data = xr.DataArray(cube, {"time": times, "y": np.arange(10)[::-1]}, ("time", "y", "x"), name="a")
    assert halocline.profile(data, select={"time": data.time[2], "y": data.y[1]}).a == pytest.approx(cube[2, 1].mean())
    both = [
        halocline.histogram({"a": cube, "b": -cube}, ["a", "b"], range=ranges)
        for ranges in ("-9:9,-8:8", ["-9:9", slice(-8, 8)], [(-9, 9), (-8, 8)])
    ]
    assert both[0].identical(both[1]) and both[0].identical(both[2])


def test_text_coordinates_make_groups(cube):
    data = xr.DataArray(cube, {"kind": ("member", list("aaabbb"))}, ("member", "y", "x"), name="v")
    within = cube[:3].var(0, ddof=1) + cube[3:].var(0, ddof=1)
    with pytest.warns(halocline.HaloclineWarning, match="only 3 sample"):
        result = halocline.fmap(data, column="kind")
    np.testing.assert_allclose(result.F, 3 * (cube[:3] - cube[3:]).mean(0) ** 2 / within)


def test_runs_patterns_and_outputs(tmp_path, cube):
    np.save(tmp_path / "a.npy", cube)
    np.save(tmp_path / "b.npy", cube + 2)
    runs = {"a": tmp_path / "a.npy", "b": tmp_path / "b.npy"}
    outputs = [tmp_path / "out.csv", tmp_path / "out.svg"]
    result = halocline.profile(run=runs, minus="a", output=outputs, title="Two <runs>", timings=True)
    np.testing.assert_allclose(result["data"].sel(run=result.run[0]), 2)
    assert outputs[0].read_text().startswith("run,z,data")
    assert "Two &lt;runs&gt;" in outputs[1].read_text()
    assert result.attrs["total_seconds"] > 0
    np.testing.assert_allclose(halocline.profile(tmp_path / "b*.npy")["data"], cube.mean((1, 2)) + 2)


def test_arrays_are_drawn(tmp_path, cube):
    halocline.field({"file": cube}, output=tmp_path / "a.svg")
    halocline.profile(
        xr.DataArray(cube, dims=("z", "y", "x"), attrs={"units": "K"}, name="T"), output=tmp_path / "b.svg"
    )
    assert ">file<" in (tmp_path / "a.svg").read_text()
    assert "T (K)" in (tmp_path / "b.svg").read_text()


def test_the_recipe_replays_files_and_never_takes_arrays_for_the_demo(tmp_path, cube):
    name = os.fsdecode(os.fsencode(tmp_path) + b"/caf\xe9.npy")
    np.save(name, cube)
    (tmp_path / "r.json").write_text(halocline.profile(name, halo=1).attrs["halocline_recipe"])
    assert len(program("run", tmp_path / "r.json").stdout.splitlines()) == 5
    (tmp_path / "r.json").write_text(halocline.profile({"T": cube}, "T").attrs["halocline_recipe"])
    assert json.loads((tmp_path / "r.json").read_text())["options"] == {"variable": ["T"]}
    assert "arrays in memory" in program("run", tmp_path / "r.json", check=False).stderr


def test_errors_and_warnings_have_the_command_lines_words(demo, cube):
    for kind, arguments in [(halocline.UsageError, (demo, "Tt")), (halocline.Error, ("absent.nc", "T"))]:
        with pytest.raises(kind) as caught:
            halocline.profile(*arguments)
        assert (
            f"halocline: {caught.value}\n" == program("profile", arguments[0], "-v", arguments[1], check=False).stderr
        )
    with pytest.warns(halocline.HaloclineWarning, match="about one point only") as seen:
        halocline.profile({"a": cube}, "a'a'", select="x=0,y=0")
    assert seen[0].filename == __file__


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"hallo": 1}, halocline.UsageError, "Did you mean 'halo'"),
        ({"no_title": "no"}, halocline.UsageError, "True or False"),
        ({"over": []}, halocline.UsageError, "is empty"),
        ({"halo": True}, TypeError, "not bool"),
        ({"mask": np.ones((3, 3))}, halocline.UsageError, "field of the data"),
        ({"demo": True}, halocline.UsageError, "Give one of these"),
    ],
)
def test_wrong_options_are_refused(cube, options, kind, words):
    with pytest.raises(kind, match=words):
        halocline.profile(cube, **options)


@pytest.mark.parametrize("name", ["profile", "spectrum", "fft", "fmap", "histogram", "modes", "field"])
def test_every_long_option_is_a_keyword(name):
    flags = {
        word[2:].replace("-", "_")
        for line in program(name, "--help").stdout.splitlines()
        if line.lstrip().startswith("-") and len(line) - len(line.lstrip()) < 12
        for word in line.split()[:2]
        if word.startswith("--")
    }
    assert set(inspect.signature(getattr(halocline, name)).parameters) - {"data", "progress"} == flags - {"help"}
    assert not any(map(keyword.iskeyword, flags))
