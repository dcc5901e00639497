"""The tables of docs/examples.md, by xgcm, gsw, eofs, SciPy and NumPy.

Usage: python example_answers.py DEMO.nc SAMPLE_FOLDER > example_answers.json
"""

import json
import sys
from pathlib import Path

import gsw
import netCDF4
import numpy as np
import pyproj
import xarray
import xgcm
from eofs.standard import Eof
from scipy import interpolate, optimize, signal

ocean = Path(sys.argv[2]) / "ocean"
answers = []


def add(table, column, values, tolerance=1e-10):
    values = np.ravel(values)
    numbers = [float(f"{value:.12g}") for value in values[np.isfinite(values)]]
    answers.append(
        {
            "table": table + ".csv",
            "column": column,
            "tolerance": tolerance,
            "values": numbers,
        }
    )


def reader(path):
    file = netCDF4.Dataset(path)
    file.set_auto_maskandscale(False)

    def read(name):
        stored = file[name]
        values = np.where(
            stored[...] == getattr(stored, "_FillValue", None),
            np.nan,
            stored[...].astype(float),
        )
        return values * float(getattr(stored, "scale_factor", 1)) + float(getattr(stored, "add_offset", 0))

    return read


def mid(a, axis):
    return (np.delete(a, 0, axis) + np.delete(a, -1, axis)) / 2


def walled(a):
    """With its first and last levels repeated."""
    return np.concatenate([a[:, :1], a, a[:, -1:]], 1)


def plane_mean(a):
    return a.mean((-1, -2), keepdims=True)


def prime(a):
    return a - plane_mean(a)


def transformed(values, coordinate, targets, method="linear"):
    """Along the first axis, which the result has last."""
    count = len(values)
    axes = xarray.Dataset(coords={"z": np.arange(count), "face": np.arange(count + 1)})
    grid = xgcm.Grid(axes, coords={"Z": {"center": "z", "outer": "face"}}, autoparse_metadata=False)
    others = list("abc"[: values.ndim - 1])
    field = xarray.DataArray(values, dims=["z", *others], name="field")
    along = xarray.DataArray(
        coordinate,
        dims=["z" if len(coordinate) == count else "face", *others],
        name="along",
    )
    return grid.transform(field, "Z", np.asarray(targets, float), target_data=along, method=method).values


def area_mean(values, areas):
    weights = np.where(np.isfinite(values), areas[..., None], 0)
    return np.nansum(values * weights, (0, 1)) / weights.sum((0, 1))


class Demo:
    def __init__(self):
        read = reader(sys.argv[1])
        self.t, self.u, self.v, self.w, self.b = (read(name)[:, 3:-3, 3:-3, 3:-3] for name in "Tuvwb")
        self.centres, self.faces, self.times = (
            read("z")[3:-3],
            read("z_face")[3:-3],
            read("time"),
        )
        self.step = np.diff(read("x"))[0]

    def onto_faces(self, a):
        return np.diff(walled(a), axis=1) / np.r_[1, np.diff(self.centres), 1][:, None, None]

    def onto_centres(self, a):
        return np.diff(a, axis=1) / np.diff(self.faces)[:, None, None]

    def back(self, a, axis):
        return (a - np.roll(a, 1, axis)) / self.step

    def tke(self, u, w):
        return (plane_mean(prime(u) ** 2 + prime(self.v) ** 2) + mid(plane_mean(prime(w) ** 2), 1)) / 2

    def runs(self):
        flux = plane_mean(prime(self.w) * mid(walled(self.t), 1)).mean(0)
        calm, windy = (
            self.tke(self.u, self.w).mean(0),
            self.tke(2 * self.u, 1.5 * self.w).mean(0),
        )
        add("runs", "w'T'", [flux, 1.5 * flux])
        add("runs", "tke", [calm, windy])
        add("difference", "w'T'", flux / 2)
        add("difference", "tke", windy - calm)

    def budget(self):
        u, v, w = prime(self.u), prime(self.v), prime(self.w)
        ahead = [(a + np.roll(a, -1, axis)) / 2 for a, axis in ((self.u, -1), (self.v, -2))]
        shear = -sum(plane_mean(w * mid(walled(a), 1)) * self.onto_faces(plane_mean(a)) for a in ahead)
        add("budget", "shear_production", shear[1])
        add("budget", "buoyancy_production", plane_mean(w * mid(walled(self.b), 1))[1])
        # tke sits where u does, and is moved from there to w.
        others = (v**2 + np.roll(v**2, -1, -2)) / 2 + mid(w**2, 1)
        energy = (u**2 + (others + np.roll(others, 1, -1)) / 2) / 2
        carried = w * mid(walled(energy + np.roll(energy, -1, -1)) / 2, 1)
        add("budget", "turbulent_transport", -self.onto_centres(plane_mean(carried))[1])
        stretching = self.back(u, -1) ** 2 + self.back(v, -2) ** 2 + self.onto_centres(w) ** 2
        tilting = (self.onto_faces(u) + self.back(w, -1)) ** 2 + (self.onto_faces(v) + self.back(w, -2)) ** 2
        strain = 2 * stretching + (self.back(u, -2) + self.back(v, -1)) ** 2 + mid(tilting, 1)
        add("budget", "tke_dissipation", -1e-4 * plane_mean(strain)[1])
        add(
            "budget",
            "tke_tendency",
            np.gradient(self.tke(self.u, self.w), self.times, axis=0)[1],
        )

    def mixed_layer(self):
        depths = -self.centres[::-1]
        density = np.moveaxis(-self.b[:, ::-1] * 1026 / 9.81, 1, -1)
        excess = density - interpolate.interp1d(depths, density)(10)[..., None] - 0.03
        passes = excess[..., :-1] * excess[..., 1:] < 0
        first = passes.argmax(-1)
        above, below = (np.take_along_axis(excess, first[..., None] + k, -1)[..., 0] for k in (0, 1))
        crossing = depths[first] + above / (above - below) * np.diff(depths)[first]
        add("mld", "mld", plane_mean(np.where(passes.any(-1), crossing, depths[-1])))
        add("mld", "mld_N2", plane_mean(-self.faces[self.onto_faces(self.b).argmax(1)]))


class Roms:
    def __init__(self):
        self.read = read = reader(ocean / "roms_fjord_packed.nc")
        h, zeta, hc = read("h"), read("zeta")[:, None], read("hc")
        stretch = (hc * read("s_rho")[:, None, None] + h * read("Cs_r")[:, None, None]) / (hc + h)
        self.depths = -(zeta + (zeta + h) * stretch)
        self.dx, self.dy = 1 / read("pm"), 1 / read("pn")
        self.temp = np.where(read("mask_rho") > 0, read("temp"), np.nan)

    def energy(self):
        total = 0
        step = mid(self.dx, 1)[:2, :11].mean() / 1000
        for name, axis in (("u", -1), ("v", -2)):
            values, depths = (np.moveaxis(a[..., :2, :11], 1, 0) for a in (self.read(name), mid(self.depths, axis)))
            power = signal.periodogram(transformed(values, depths, [2, 4, 8]), 1 / step, "hann", axis=2)[1]
            areas = (mid(self.dx, axis) * mid(self.dy, axis))[:2, :11].mean(1)
            total = total + np.average(power.mean(0), 0, areas) / 2
        add("energy", "energy", total.T, 1e-6)

    def profile(self):
        on_depths = transformed(self.temp[-1], self.depths[-1], np.arange(1, 61))
        add("temp", "temp", area_mean(on_depths, self.dx * self.dy))

    def section(self):
        def sampled(plane, index):
            return interpolate.interpn(
                [np.arange(n) for n in plane.shape],
                plane,
                index,
                bounds_error=False,
                fill_value=None,
            )[0]

        def index_of(place):
            return optimize.fsolve(
                lambda i: [sampled(lon, i) - place[0], sampled(lat, i) - place[1]],
                [7, 5],
            )

        lon, lat = self.read("lon_rho"), self.read("lat_rho")
        sphere = pyproj.Geod(a=6371e3, b=6371e3)
        start, end = (5.662, 59.0268), (5.6718, 59.0397)
        cell = np.median(sphere.inv(lon[:, 1:], lat[:, 1:], lon[:, :-1], lat[:, :-1])[2])
        indices = [index_of(place) for place in np.linspace(start, end, round(sphere.inv(*start, *end)[2] / cell) + 1)]
        temp, depths = ([[sampled(level, i) for i in indices] for level in a[-1]] for a in (self.temp, self.depths))
        add(
            "section",
            "temp",
            transformed(np.array(temp), np.array(depths), np.arange(0.5, 43.1, 0.5)).T,
            1e-5,
        )

    def modes(self):
        areas = self.dx * self.dy * self.read("mask_rho")
        solver = Eof(self.temp[:, -1], weights=np.sqrt(areas / areas.sum()), ddof=0)
        add("eofs", "variance", solver.eigenvalues(5))
        add("eofs", "fraction", solver.varianceFraction(5))
        add("eofs", "error", solver.northTest(5))


def wrf():
    read = reader(ocean / "wrf_moving_nest.nc")
    heights = mid(read("PH") + read("PHB"), 1)[-1] / 9.81
    theta = transformed(read("T")[-1] + 300, heights, np.arange(100, 5001, 100))
    add("theta", "theta", area_mean(theta, read("MAPFAC_M")[-1] ** -2))


def nemo():
    mesh = reader(ocean / "nemo_gyre/mesh_mask.nc")
    t, v = (reader(ocean / f"nemo_gyre/GYRE_1y_00010101_00011230_grid_{point}.nc") for point in "TV")
    volumes = t("e3t") * mesh("e1t") * mesh("e2t") * mesh("tmask")
    add("heat", "heat", 1026 * 3991.86795711963 * np.nansum(t("toce") * volumes))
    transport = np.nan_to_num(v("voce") * v("e3v") * mesh("e1v") * mesh("vmask"))[0] / 1e6
    has_water = np.where(mesh("vmask")[0].any((0, 2)), 1, np.nan)
    add(
        "in_depth",
        "overturning",
        np.insert(transport.sum(-1).cumsum(0), 0, 0, 0) * has_water,
    )
    sigma = gsw.sigma0(t("soce"), t("toce"))[:, :3]
    at_v = np.nan_to_num(mid(walled((sigma + np.roll(sigma, -1, 2)) / 2), 1)[0])
    by_class = transformed(transport[:3], at_v, np.linspace(24, 28, 21), "conservative")
    add(
        "in_density",
        "overturning",
        np.insert(np.nansum(by_class, 1).T.cumsum(0), 0, 0, 0) * has_water,
        1e-8,
    )


demo, roms = Demo(), Roms()
for job in (
    demo.runs,
    demo.budget,
    demo.mixed_layer,
    roms.energy,
    wrf,
    roms.profile,
    roms.section,
    roms.modes,
    nemo,
):
    job()
print("[\n" + ",\n".join(json.dumps(answer) for answer in answers) + "\n]")
