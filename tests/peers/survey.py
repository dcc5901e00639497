"""Compares Halocline's default profile of many files with horizontal means that netCDF4, ecCodes and PROJ give.

Usage: survey.py PROGRAM FOLDER...    It prints a line for each field, and a tally of the files by their worst outcome.
"""

import collections
import csv
import subprocess
import sys
import warnings
from pathlib import Path

import eccodes
import netCDF4
import numpy as np
import pyproj

SPHERE = pyproj.Geod(a=6371e3, b=6371e3)
OUTCOMES = [
    "SILENTLY DIFFERENT",
    "CRASHED",
    "refused",
    "different, with a warning",
    "agrees",
    "no reference",
]
AREAS = [
    "areacello",
    "areacella",
    "TAREA",
    "tarea",
    "areaCell",
    "cell_area",
    "area_t",
    "art1",
]


def numbers(variable):
    return np.ma.filled(variable[...].astype(float), np.nan)


def is_angle(variable, kind):
    units = str(getattr(variable, "units", "")).lower()
    point = {"lat": "north", "lon": "east"}[kind]
    named = variable.name.lower() in (
        kind,
        {"lat": "latitude", "lon": "longitude"}[kind],
        "nav_" + kind,
    )
    return (units.startswith("degree") and units.endswith((point, "_" + point[0]))) or named


def angles_of(file, field, kind):
    fitting = [
        v
        for v in file.variables.values()
        if is_angle(v, kind) and 1 <= v.ndim <= 2 and set(v.dimensions) <= set(field.dimensions) and v is not field
    ]
    named = [v for v in fitting if v.name in getattr(field, "coordinates", "").split()]
    return max(named or fitting, key=lambda v: v.ndim, default=None)


def edges_of(file, coordinate):
    if getattr(coordinate, "bounds", "") in file.variables:
        return numbers(file[coordinate.bounds]).reshape(-1, 2).T
    nodes = np.unwrap(numbers(coordinate), period=360)
    if nodes.size == 1:
        return nodes, nodes + 1e-3
    edges = np.r_[
        1.5 * nodes[0] - 0.5 * nodes[1],
        (nodes[1:] + nodes[:-1]) / 2,
        1.5 * nodes[-1] - 0.5 * nodes[-2],
    ]
    return edges[:-1], edges[1:]


def polygon_areas(lon, lat):
    flat = zip(lon.reshape(-1, lon.shape[-1]), lat.reshape(-1, lat.shape[-1]), strict=True)
    return np.reshape([abs(SPHERE.polygon_area_perimeter(x, y)[0]) for x, y in flat], lon.shape[:-1])


def lattice_areas(lon, lat):
    lon, lat = np.radians(lon), np.radians(lat)
    points = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], -1)
    return np.linalg.norm(np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1)), axis=-1)


def stated_areas(file, field):
    named = getattr(field, "cell_measures", "").replace(":", " ").split()
    for name in named[named.index("area") + 1 :][:1] if "area" in named else AREAS:
        if name in file.variables and set(file[name].dimensions) <= set(field.dimensions):
            return file[name].dimensions, numbers(file[name])
    if "pm" in file.variables and field.dimensions[-2:] == file["pm"].dimensions:
        wet = numbers(file["mask_rho"]) if "mask_rho" in file.variables else 1
        return field.dimensions[-2:], wet / numbers(file["pm"]) / numbers(file["pn"])
    if "MAPFAC_M" in file.variables and field.dimensions[-2:] == file["MAPFAC_M"].dimensions[-2:]:
        factor = numbers(file["MAPFAC_M"])
        return field.dimensions[-2:], factor.reshape(-1, *factor.shape[-2:])[0] ** -2
    return None


def derived_areas(file, field):
    lon, lat = angles_of(file, field, "lon"), angles_of(file, field, "lat")
    if lon is None or lat is None:
        return None
    if lon.ndim == lat.ndim == 1 and lon.dimensions != lat.dimensions:
        west, east = edges_of(file, lon)
        south, north = np.sin(np.radians(np.clip(edges_of(file, lat), -90, 90)))
        widths = abs((east - west + 180) % 360 - 180) if lon.size > 2 else np.ones(lon.size)
        widths[-1] *= lon.size == 1 or abs(abs(lon[-1] - lon[0]) - 360) > 1e-3
        return lat.dimensions + lon.dimensions, np.outer(abs(north - south), widths)
    scale = 180 / np.pi if str(getattr(lat, "units", "")).startswith("rad") else 1
    if all(getattr(v, "bounds", "") in file.variables for v in (lon, lat)):
        return lat.dimensions, polygon_areas(*(scale * numbers(file[v.bounds]) for v in (lon, lat)))
    if lon.dimensions == lat.dimensions and lat.ndim == 2 and min(lat.shape) > 1:
        return lat.dimensions, lattice_areas(numbers(lon), numbers(lat))
    return None


def weighted_means(values, weights):
    counted = np.isfinite(values * weights)
    return np.where(counted, values * weights, 0).sum(-1) / np.where(counted, weights, 0).sum(-1)


def netcdf_references(path):
    """For the two largest fields that have horizontal axes: the name, the means, and the spread of the values."""
    with netCDF4.Dataset(path) as file:
        described = {n for v in file.variables.values() for k in ("coordinates", "bounds") for n in split(v, k)}
        fields = [v for v in file.variables.values() if v.name not in described and np.dtype(v.dtype).kind in "fiu"]
        fields = [v for v in fields if v.size and not is_angle(v, "lat") and not is_angle(v, "lon")]
        for field in sorted(fields, key=lambda v: -v.size)[:2]:
            if areas := stated_areas(file, field) or derived_areas(file, field):
                axes = [field.dimensions.index(name) for name in areas[0]]
                values = np.moveaxis(numbers(field), axes, range(-len(axes), 0)).reshape(-1, areas[1].size)
                yield (
                    field.name,
                    weighted_means(values, areas[1].ravel()),
                    np.nanstd(values),
                )


def split(variable, attribute):
    return str(getattr(variable, attribute, "")).split()


def grib_weights(message):
    lon, lat = (eccodes.codes_get_array(message, key) for key in ("longitudes", "latitudes"))
    kind = eccodes.codes_get(message, "gridType")
    if not kind.startswith(("regular", "reduced")):
        shape = eccodes.codes_get(message, "Nj"), eccodes.codes_get(message, "Ni")
        return lattice_areas(lon.reshape(shape), lat.reshape(shape)).ravel()
    rows, row_of, counts = np.unique(lat, return_inverse=True, return_counts=True)
    edges = np.r_[
        1.5 * rows[0] - 0.5 * rows[1],
        (rows[1:] + rows[:-1]) / 2,
        1.5 * rows[-1] - 0.5 * rows[-2],
    ]
    return (np.diff(np.sin(np.radians(np.clip(edges, -90, 90)))) / counts)[row_of]


def grib_references(path):
    means, spreads, kinds = (collections.defaultdict(list) for _ in range(3))
    eccodes.codes_grib_multi_support_on()
    with open(path, "rb") as file:
        while message := eccodes.codes_grib_new_from_file(file):
            eccodes.codes_set(message, "missingValue", 1e38)
            values = eccodes.codes_get_values(message)
            values[values == 1e38] = np.nan
            name = eccodes.codes_get(message, "cfVarName")
            kinds[name].append([eccodes.codes_get(message, key) for key in ("typeOfLevel", "stepType", "gridType")])
            means[name].append(weighted_means(values, grib_weights(message)))
            spreads[name].append(np.nanstd(values))
            eccodes.codes_release(message)
        eccodes.codes_grib_multi_support_reset_file(file)
    plain = [name for name in means if name != "unknown" and all(kind == kinds[name][0] for kind in kinds[name])]
    for name in plain[:2]:
        yield name, np.array(means[name]), max(spreads[name])


def compare(program, path, name, means, spread):
    """Means agree within 0.5% of the field's spread, as areas that are derived in two ways differ a little."""
    call = [program, "profile", path, "-v", name, "--grid", "none", "--device", "cpu"]
    run = subprocess.run(call, capture_output=True, text=True, errors="replace", check=False)
    if run.returncode != 0:
        return "refused" if run.returncode in (1, 2) else "CRASHED", run.stderr.strip()[-160:]
    own = np.sort([float(row[-1]) for row in list(csv.reader(run.stdout.splitlines()))[1:] if row and row[-1]])
    means = np.sort(means[np.isfinite(means)])
    error = np.max(abs(own - means), initial=0) if own.size == means.size else np.inf
    if error <= 5e-3 * np.nan_to_num(spread) + 1e-6 * np.max(abs(means), initial=0):
        return "agrees", ""
    outcome = "different, with a warning" if "arning" in run.stderr else "SILENTLY DIFFERENT"
    return (
        outcome,
        f"{own.size} values {own[:1]} for {means.size} {means[:1]}, off by {error / spread:.3g} spreads",
    )


def main():
    warnings.simplefilter("ignore")
    tally = collections.Counter()
    for path in sorted(path for folder in sys.argv[2:] for path in Path(folder).rglob("*") if path.is_file()):
        try:
            references = list((grib_references if "gr" in path.suffix.lower() else netcdf_references)(path))
        except (
            OSError,
            ValueError,
            IndexError,
            TypeError,
            AttributeError,
            eccodes.CodesInternalError,
        ):
            references = []
        outcomes = ["no reference"]
        for name, means, spread in references:
            outcome, detail = compare(sys.argv[1], path, name, means, spread)
            outcomes.append(outcome)
            print(outcome, path, name, detail, sep="\t", flush=True)
        tally[min(outcomes, key=OUTCOMES.index)] += 1
    print(dict(tally))


if __name__ == "__main__":
    main()
