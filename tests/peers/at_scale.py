"""Whole-process benchmarks on large files. They print figures, and judge none.

Usage: python at_scale.py HALOCLINE SCRATCH_FOLDER PART...    (needs numpy, xarray, netCDF4, h5py and zarr)

e1       four means and four covariances of a 1.15 GB file, as NetCDF, deflated NetCDF and Zarr, beside xarray
memory   a profile, a spectrum and an F map of 4 GB within --memory 256M, and of a tenth of that
results  results that are far larger than --memory 32M, from a field of 256 MiB
growth   inputs that are long or many, at one size and at ten times that
cliffs   the kernels' time for each byte on shapes and options off the standard workloads
python   each analysis called from Python, on a path and on an array, beside the command line; run it with `./run python`
"""

import os
import re
import statistics
import subprocess
import sys
import time
import timeit
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

program, folder = sys.argv[1], Path(sys.argv[2])
random = np.random.default_rng(0)

XARRAY = """
import sys, xarray
inner = slice(3, -3)
fields = xarray.open_dataset(sys.argv[1], decode_times=False).isel(x=inner, y=inner, z=inner)
means = fields.mean(("x", "y"))
prime = fields - means
means.assign({a + b: (prime[a] * prime[b]).mean(("x", "y")) for a, b in ("uu", "vv", "ww", "wT")}).load()
"""


def noise(shape, dtype=np.float32):
    return 20 + random.random(shape, dtype)


def timed(*command, runs=3):
    """The median seconds and the peak MB of a process, after a run that warms the page cache."""
    seconds = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", *map(str, command)],
            capture_output=True,
            check=True,
        )
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:]), int(done.stderr.split()[-1]) * 1024 / 1e6


def reading_time(path):
    """The median seconds in which every core together reads a file, and does nothing with it."""
    cores, piece = os.cpu_count(), 1 << 20

    def read_share(core):
        buffer = bytearray(piece)
        with open(path, "rb") as file:
            for offset in range(core * piece, path.stat().st_size, cores * piece):
                os.preadv(file.fileno(), [buffer], offset)

    seconds = []
    with ThreadPoolExecutor(cores) as pool:
        for _ in range(5):
            start = time.perf_counter()
            list(pool.map(read_share, range(cores)))
            seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def e1():
    import xarray

    files = {
        "NetCDF-4": folder / "e1.nc",
        "deflated": folder / "e1z.nc",
        "Zarr": folder / "e1.zarr",
    }
    if not files["Zarr"].exists():
        data = xarray.Dataset({name: (("time", "z", "y", "x"), noise((4, 262, 262, 262))) for name in "uvwT"})
        data.to_netcdf(files["NetCDF-4"])
        data.to_netcdf(
            files["deflated"],
            encoding={name: {"zlib": True, "complevel": 1} for name in "uvwT"},
        )
        data.to_zarr(files["Zarr"])
    quantities = [word for name in ("u", "v", "w", "T", "u'u'", "v'v'", "w'w'", "w'T'") for word in ("-v", name)]
    for name, path in files.items():
        ours, our_memory = timed(
            program,
            "profile",
            path,
            "--halo",
            3,
            "--device",
            "cpu",
            *quantities,
            runs=5,
        )
        peer, peer_memory = timed(sys.executable, "-c", XARRAY, path)
        print(
            f"{name}: {ours:.3f} s, {our_memory:.0f} MB; xarray {peer:.2f} s, {peer_memory:.0f} MB",
            flush=True,
        )
    print(f"Reading the NetCDF-4 file: {reading_time(files['NetCDF-4']):.3f} s")


def samples(name, levels):
    """250 samples of `levels` planes of 200 by 200."""
    path = folder / name
    if not path.exists():
        array = np.lib.format.open_memmap(path, "w+", np.float32, (250, levels, 200, 200))
        for sample in array:
            sample[:] = noise(sample.shape)
    return path


def memory():
    small, large = samples("tenth.npy", 10), samples("whole.npy", 100)
    (folder / "groups.csv").write_text("".join(f"{i % 3}\n" for i in range(250)))
    for job in (
        ["profile", "-v", "data'^2"],
        ["spectrum", "--along", "x"],
        ["fmap", "--groups", folder / "groups.csv"],
    ):
        command = [program, *job, "--device", "cpu", "-o"]
        tenth, _ = timed(*command, folder / "limited.npy", small, "--memory", "256M")
        seconds, peak = timed(*command, folder / "limited.npy", large, "--memory", "256M")
        timed(*command, folder / "free.npy", large, runs=1)
        limited, free = np.load(folder / "limited.npy"), np.load(folder / "free.npy")
        difference = np.abs(limited - free).max() / np.abs(free).max()
        print(
            f"{job[0]}: {seconds:.2f} s, {peak:.0f} MB, {seconds / tenth:.1f} times a tenth; differs by {difference:.0e}"
        )


def results():
    cube = noise((256, 512, 512))
    np.save(folder / "c.npy", cube)
    np.save(folder / "fortran.npy", np.asfortranarray(cube))
    for count in (64, 16):
        np.save(folder / f"{count}.npy", cube.reshape(count, -1, 512, 512))
        (folder / f"{count}.csv").write_text("".join(f"{i % 2}\n" for i in range(count)))
    for job, name, *options in (
        ("fft", "c", "--along", "y"),
        ("fft", "fortran", "--along", "x,y"),
        ("profile", "c", "--over", "none"),
        ("profile", "fortran", "--over", "none"),
        ("spectrum", "c", "--along", "y", "--over", "none"),
        ("fmap", "64", "--groups", folder / "64.csv"),
        ("fmap", "16", "--groups", folder / "16.csv"),
    ):
        limits = ("--device", "cpu", "--memory", "32M")
        seconds, peak = timed(
            program,
            job,
            folder / f"{name}.npy",
            *options,
            *limits,
            "-o",
            folder / "out.npy",
            runs=1,
        )
        print(f"{job} {name} {options[-1]}: {seconds:.2f} s, {peak:.0f} MB", flush=True)


def growing_cases(scale):
    """Each writes its input, and gives the arguments that take it."""
    import h5py

    arrays = {f"a{i}": noise((4, 4, 4)) for i in range(2000 * scale)}
    np.savez(folder / "many.npz", **arrays)
    yield "2,000 arrays in .npz", "profile", folder / "many.npz", "-v", "a1"
    with h5py.File(folder / "many.h5", "w") as file:
        file.update(arrays)
    yield "2,000 arrays in HDF5", "profile", folder / "many.h5", "-v", "a1"

    series, out = folder / "series.npy", ("-o", folder / "out.npy")
    np.save(series, noise(2_000_000 * scale))
    yield "spectrum of 2 million points", "spectrum", series, "--along", "x", *out
    np.save(series, noise(100_000_000 * scale))
    yield (
        "Welch on 100 million",
        "spectrum",
        series,
        "--along",
        "x",
        "--segment",
        1024,
        "--memory",
        "64M",
        *out,
    )
    np.save(series, noise(1_000_000 * scale))
    yield (
        "PNG of a million points",
        "profile",
        series,
        "--over",
        "none",
        "-o",
        folder / "out.png",
    )

    with h5py.File(folder / "chunk.h5", "w") as file:
        shape = (25 * scale, 512, 512)
        file.create_dataset("a", data=noise(shape), chunks=shape, compression="gzip", compression_opts=1)
    yield "one chunk of 25 MiB", "profile", folder / "chunk.h5", "--memory", "8M"

    np.save(series, noise((8, 8, 8)))
    subprocess.run(
        [program, "profile", series, "--over", "none", "-o", folder / "s.nii.gz"],
        check=True,
    )
    images = [folder / f"s{i}.nii.gz" for i in range(500 * scale)]
    for image in images:
        image.write_bytes((folder / "s.nii.gz").read_bytes())
    yield "500 compressed images", "profile", *images, "--over", "x,y,sample"


def growth():
    for scale in (1, 10):
        for name, *job in growing_cases(scale):
            seconds, peak = timed(program, *job, "--device", "cpu", runs=1)
            print(f"{name}, times {scale}: {seconds:.2f} s, {peak:.0f} MB", flush=True)


def cost(array, *job):
    """The kernels' and the whole analysis's nanoseconds for each byte, at the best of five runs."""
    path = folder / ("case.npz" if isinstance(array, dict) else "case.npy")
    np.savez(path, **array) if isinstance(array, dict) else np.save(path, array)
    command = [
        program,
        *map(str, job),
        path,
        "--device",
        "cpu",
        "--timings",
        "-o",
        folder / "out.npy",
    ]
    logs = [subprocess.run(command, capture_output=True, text=True, check=True).stderr for _ in range(5)]
    return [
        min(float(re.search(f"{stage} ([0-9.]+)", log)[1]) for log in logs) * 1e6 / path.stat().st_size
        for stage in ("compute", "total")
    ]


def with_gaps(array, share=0.1):
    return np.where(random.random(array.shape, np.float32) < share, np.nan, array)


def profile_cases(cube):
    yield "x,y", cube, "profile"
    for axes in ("x", "y", "z", "x,z", "y,z", "x,y,z"):
        yield f"over {axes}", cube, "profile", "--over", axes
    yield "float64", cube[:128].astype(float), "profile"
    yield "gaps", with_gaps(cube), "profile"
    yield (
        "mask",
        {"T": cube, "wet": np.float32(cube > 20.1)},
        "profile",
        "-v",
        "T",
        "--mask",
        "wet",
    )
    yield "condition", cube, "profile", "--mask", "data > 20.1"
    yield "Fortran order", np.asfortranarray(cube), "profile"
    yield "thin: x of 4", cube.reshape(256, -1, 4), "profile"
    yield "thin: x of 4 in a halo", cube.reshape(256, -1, 8), "profile", "--halo", "x=2"
    yield "tiny planes of 8 by 8", cube.reshape(-1, 8, 8), "profile"


def flux_cases(cube):
    fields = {"w": cube[:64].astype(float), "T": cube[64:128].astype(float)}
    flux = ("profile", "-v", "w", "-v", "T", "-v", "w'w'", "-v", "w'T'")
    yield "x,y", fields, *flux
    yield "over y,z", fields, *flux, "--over", "y,z"
    yield "gaps", {name: with_gaps(field) for name, field in fields.items()}, *flux
    yield (
        "Fortran order",
        {name: np.asfortranarray(field) for name, field in fields.items()},
        *flux,
    )


def transform_cases(cube):
    data = (cube[:52] + 1j * cube[52:104]).reshape(-1, 256, 1024)
    yield "along y", data, "fft", "--along", "y"
    yield "along x", data, "fft", "--along", "x"
    yield "length 251", data[:, :251], "fft", "--along", "y"
    yield "float64", data[:26].astype(complex), "fft", "--along", "y"


def line_cases(cube):
    along_x = ("spectrum", "--along", "x")
    yield "512", cube, *along_x
    for length in (16, 250, 384, 509):
        yield (
            f"length {length}",
            cube.reshape(256, -1, 16) if length == 16 else cube[:, :, :length],
            *along_x,
        )
    yield "float64", cube[:128].astype(float), *along_x
    yield "gaps", with_gaps(cube, 1e-3), *along_x, "--gaps", "skip"
    yield "along z", cube, "spectrum", "--along", "z"
    yield "Fortran order", np.asfortranarray(cube), *along_x


def plane_cases(cube):
    radial = ("spectrum", "--along", "x,y", "--radial")
    yield "512", cube, *radial
    for side in (250, 384, 509):
        yield f"side {side}", cube[:, :side, :side], *radial
    yield "float64", cube[:128].astype(float), *radial
    yield "Fortran order", np.asfortranarray(cube), *radial


def fmap_cases(images, *options):
    for count in (3, 50):
        (folder / f"{count}.csv").write_text("".join(f"{i % count}\n" for i in range(len(images))))
    three = ("fmap", *options, "--groups", folder / "3.csv")
    yield "3 groups", images, *three
    yield "50 groups", images, "fmap", *options, "--groups", folder / "50.csv"
    yield "float64", images.astype(float), *three
    yield "gaps in every voxel", with_gaps(images), *three
    yield "Welch", images, *three, "--welch"
    yield "Fortran order", np.asfortranarray(images), *three


def cliff_cases():
    """The first case of each workload is its standard one."""
    cube, images = noise((256, 512, 512)), noise((300, 256, 256))
    return {
        "P1": profile_cases(cube),
        "P2": flux_cases(cube),
        "S1": transform_cases(cube),
        "S2x": line_cases(cube),
        "S3": plane_cases(cube),
        "F1": fmap_cases(images),
        "F2": fmap_cases(images[:, :64], "--permutations", 1000),
    }


def cliffs():
    for workload, cases in cliff_cases().items():
        _, *standard = next(cases)
        before = cost(*standard)
        costs = [(name, cost(*case)) for name, *case in cases]
        # A slow moment for the standard case would flatter all the others.
        least = np.minimum(before, cost(*standard))
        for name, own in costs:
            kernels, whole = own / least
            print(
                f"{workload} {name}: kernels {kernels:.1f}, whole {whole:.1f}",
                flush=True,
            )


def call_time(function, data, options):
    """The median seconds of a call, after one that warms up."""
    return statistics.median(timeit.repeat(lambda: function(data, **options), number=1, repeat=6)[1:])


def python():
    import halocline

    warnings.simplefilter("ignore", halocline.HaloclineWarning)
    path, groups = samples("tenth.npy", 10), folder / "groups.csv"
    groups.write_text("".join(f"{i % 3}\n" for i in range(250)))
    array = np.load(path)
    for analysis, options in {
        "profile": {"variable": "data'^2"},
        "spectrum": {"along": "x"},
        "fft": {"along": "x", "select": "time=:50"},
        "histogram": {},
        "modes": {},
        "fmap": {"groups": groups},
    }.items():
        flags = [f"--{name}={value}" for name, value in options.items()]
        seconds, _ = timed(program, analysis, path, *flags, "-o", folder / "out.nc", runs=5)
        on_path, on_array = (call_time(getattr(halocline, analysis), data, options) for data in (path, array))
        print(f"{analysis}: {seconds:.3f} s; path {on_path / seconds:.2f}, array {on_array / seconds:.2f} times that")
    print(f"Starting Python and importing: {timed(sys.executable, '-c', 'import halocline')[0]:.2f} s")


folder.mkdir(parents=True, exist_ok=True)
for part in sys.argv[3:]:
    {
        "e1": e1,
        "memory": memory,
        "results": results,
        "growth": growth,
        "cliffs": cliffs,
        "python": python,
    }[part]()
