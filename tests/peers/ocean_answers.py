"""Profiles of the sample files by NumPy, with each file's halos and grid typed in by hand.

Usage: python ocean_answers.py SAMPLE_FOLDER > ocean_answers.json    (needs numpy, h5py, netCDF4 and zarr)
"""

import json
import sys
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import zarr

folder = Path(sys.argv[1]) / "ocean"
answers = []


def add(
    file,
    quantity,
    values,
    coordinates,
    select=("time=-1",),
    over="x,y",
    tolerance=1e-11,
):
    answers.append(
        {
            "file": file,
            "quantity": quantity,
            "select": list(select),
            "over": over,
            "tolerance": tolerance,
            "values": np.ravel(values).astype(float).tolist(),
            "coordinates": np.asarray(coordinates, float).tolist(),
        }
    )


def series(file, name):
    with h5py.File(folder / file) as data:
        iterations = sorted(data["timeseries/t"], key=int)
        times = [data["timeseries/t"][i][()] for i in iterations]
        return np.array([data["timeseries"][name][i][()] for i in iterations], float), times


def covariance(a, b, axes=(-2, -1)):
    return ((a - a.mean(axes, keepdims=True)) * (b - b.mean(axes, keepdims=True))).mean(axes)


def to_faces(centres):
    padded = np.concatenate([centres[:1], centres, centres[-1:]])
    return (padded[1:] + padded[:-1]) / 2


def checkpoint():
    file = "oceananigans_les_checkpoint_halo1.jld2"
    with h5py.File(folder / file) as data:
        u, v, w = (data[f"velocities/{name}/data"][1:-1, 1:-1, 1:-1] for name in "uvw")
        t = data["tracers/T/data"][1:-1, 1:-1, 1:-1]
    add(file, "T", t.mean((1, 2)), np.arange(16) - 15.5, ())
    add(file, "w'T'", covariance(w, to_faces(t)), np.arange(17) - 16, ())
    add(file, "u", u.mean((1, 2)), np.arange(16) - 15.5, ())
    u_at_w = to_faces((u + np.roll(u, -1, 2)) / 2)
    add(file, "w'u'", covariance(w, u_at_w), np.arange(17) - 16, ())
    ww = covariance(w, w)
    add(
        file,
        "tke",
        (covariance(u, u) + covariance(v, v) + (ww[1:] + ww[:-1]) / 2) / 2,
        np.arange(16) - 15.5,
        (),
    )


def slice_without_grid_group():
    file = "oceananigans_xz_halo3_no_grid_group.jld2"
    b, times = series(file, "b")
    w, _ = series(file, "w")
    b, w = b[:, 3:-3, :, 3:-3], w[:, 3:-3, :, 3:-3]
    add(file, "b", b[-1].mean((1, 2)), 10 * np.arange(10) - 95)
    add(file, "w'b'", covariance(w[-1], to_faces(b[-1])), 10 * np.arange(11) - 100)
    add(file, "b", b[:, 2].mean((1, 2)), times, ("z=2",))


def lat_lon():
    file = "oceananigans_latlon_halo2.jld2"
    centre_areas = np.diff(np.sin(np.radians(np.arange(-60, 61, 2))))
    face_areas = np.diff(np.sin(np.radians(np.arange(-61, 62, 2))))
    v = series(file, "v")[0][-1, 2:-2, 2:-2, 2:-2]
    add(file, "v^2", np.average((v**2).mean(2), 1, face_areas), [-75, -45, -15])
    eta = series(file, "η")[0][-1, :, 2:-2, 2:-2]
    add(file, "η^2", np.average((eta**2).mean(2), 1, centre_areas), [0])
    u = series(file, "u")[0][-1, -3, 2:-2, 2:-2]
    add(file, "u", u.mean(0), np.arange(-160, 161, 2), ("time=-1", "z=-1"), "y")


def bickley():
    file = "oceananigans_bickley_no_halos.jld2"
    u, v = (series(file, name)[0][-1, 0] for name in "uv")
    add(file, "u", u.mean(1), (np.arange(128) + 0.5) * 20 / 128 - 10, over="x")
    add(file, "v'v'", covariance(v, v, 1), np.arange(129) * 20 / 128 - 10, over="x")


def reduced_profiles():
    file = "oceananigans_les_profiles_halo3.jld2"
    add(file, "T", series(file, "T")[0][-1, 3:-3], 4 * np.arange(64) - 254)
    add(
        file,
        "νₑ_∂z_u",
        series(file, "νₑ_∂z_u")[0][:, 3:-3].mean(0),
        4 * np.arange(65) - 256,
        (),
        "x,y,time",
    )


def bubble():
    file = "oceananigans_thermal_bubble.nc"
    with netCDF4.Dataset(folder / file) as data:
        t, u, w = (np.array(data[name][-1]) for name in "Tuw")
        add(file, "w'T'", covariance(w, to_faces(t)), data["zF"][:])
        add(
            file,
            "u^2*T",
            (u**2 * (t + np.roll(t, 1, 2)) / 2).mean((1, 2)),
            data["zC"][:],
        )


def roms():
    file = "roms_fjord_packed.nc"
    with netCDF4.Dataset(folder / file) as data:
        data.set_auto_maskandscale(False)

        def unpacked(name):
            return data[name][-1] * float(data[name].scale_factor) + float(data[name].add_offset)

        def mean(name, weights):
            weights = weights * (data[name][-1] != data[name]._FillValue)
            return (unpacked(name) * weights).sum((1, 2)) / weights.sum((1, 2))

        dx, dy = 1 / data["pm"][:], 1 / data["pn"][:]
        add(file, "temp", mean("temp", dx * dy * data["mask_rho"][:]), data["s_rho"][:])
        areas = (dx[:, 1:] + dx[:, :-1]) * (dy[:, 1:] + dy[:, :-1])
        add(file, "u", mean("u", areas * data["mask_u"][:]), data["s_rho"][:])
        # The circulation round a psi point, over its area.
        along_y = np.diff(unpacked("v") * (dy[1:] + dy[:-1]) / 2, axis=2)[:, 1, 3]
        along_x = np.diff(unpacked("u") * (dx[:, 1:] + dx[:, :-1]) / 2, axis=1)[:, 1, 3]
        curl = (along_y - along_x) / (dx * dy)[1:3, 3:5].mean()
        add(file, "vorticity", curl, data["s_rho"][:], ["time=-1,y=1,x=3"], "none", 1e-6)


def wrf():
    file = "wrf_moving_nest.nc"
    with netCDF4.Dataset(folder / file) as data:
        areas = np.array(data["MAPFAC_M"][-1], float) ** -2
        w = np.array(data["W"][-1], float)
        add(file, "W", (w * areas).sum((1, 2)) / areas.sum(), np.arange(15))
        u, v, t = (np.array(data[name][-1], float) for name in "UVT")
        outflow = np.diff(u / data["MAPFAC_U"][-1], axis=2) + np.diff(v / data["MAPFAC_V"][-1], axis=1)
        divergence = (outflow / areas / data.DX)[:, 20, 30]
        add(
            file,
            "horizontal_divergence",
            divergence,
            np.arange(14),
            ["time=-1,y=20,x=30"],
            "none",
            1e-6,
        )
        volumes = areas * np.diff(np.array(data["PH"][:], float) + data["PHB"][:], axis=1)[-1]
        add(
            file,
            "T",
            [np.average(t, weights=volumes)],
            data["XTIME"][-1:],
            ["time=3:4"],
            "x,y,z",
        )


def mitgcm():
    def read(name, *shape):
        return np.fromfile(folder / f"{name}.data", ">f8").reshape(shape)

    run = "mitgcm_internal_wave"
    for field, area, fraction in (("T", "RAC", "hFacC"), ("U", "RAW", "hFacW")):
        weights = read(f"{run}/{area}", 30) * read(f"{run}/{fraction}", 20, 30)
        means = (read(f"{run}/{field}.0000000200", 20, 30) * weights).sum(1) / weights.sum(1)
        add(run, field, means, read(f"{run}/RC", 20))
    salt = read("mitgcm_lab_sea/pickup.0000000001", 187, 320)[3 * 23 : 4 * 23]
    add("mitgcm_lab_sea", "Salt", salt.mean(1), np.arange(23))


def forecast():
    file = "ecmwf_forecast_v2.zarr"
    data = zarr.open_group(folder / file, mode="r")
    latitudes = data["latitude"][:]
    edges = np.radians([latitudes[0], *(latitudes[1:] + latitudes[:-1]) / 2, latitudes[-1]])
    means = np.average(data["r"][-1].mean(-1), -1, np.abs(np.diff(np.sin(edges))))
    add(file, "r", means, data["level"][:])


for case in (
    checkpoint,
    slice_without_grid_group,
    lat_lon,
    bickley,
    reduced_profiles,
    bubble,
    roms,
    wrf,
):
    case()
mitgcm()
forecast()
print("[\n" + ",\n".join(json.dumps(answer, ensure_ascii=False) for answer in answers) + "\n]")
