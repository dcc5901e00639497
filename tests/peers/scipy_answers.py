"""Spectra by SciPy and transforms by NumPy, of small seeded arrays and of one sample file.

Usage: python scipy_answers.py SAMPLE_FOLDER > scipy_answers.json    (needs numpy, scipy and h5py)
"""

import json
import sys

import h5py
import numpy as np
from scipy import signal

STEP = 0.25
rng = np.random.default_rng(3)
WINDOWS = {"none": "boxcar", "tukey": ("tukey", 0.5), "tukey:0.2": ("tukey", 0.2)}
TRENDS = {"mean": "constant", "linear": "linear", "none": False}


def noise(*shape):
    """Multiples of 1/64, which float32 holds exactly."""
    return np.round(64 * (rng.normal(size=shape) + 20 + 0.1 * np.arange(shape[-1]))) / 64


def spectrum(length, window, detrend, segment=None, overlap=None):
    a, b = noise(3, length), noise(3, length)
    settings = {
        "fs": 1 / STEP,
        "window": WINDOWS.get(window, window),
        "detrend": TRENDS[detrend],
        "nperseg": segment or length,
        "noverlap": overlap if segment else 0,
    }
    k, power = signal.welch(a, **settings)
    power, other = power.mean(0), signal.welch(b, **settings)[1].mean(0)
    cross = signal.csd(a, b, **settings)[1].mean(0)
    return {
        "window": window,
        "detrend": detrend,
        "segment": str(segment or ""),
        "overlap": "" if overlap is None else str(overlap),
        "a": a.ravel().tolist(),
        "b": b.ravel().tolist(),
        "k": k.tolist(),
        "power": power.tolist(),
        "cospectrum": cross.real.tolist(),
        "quadrature": cross.imag.tolist(),
        "coherence": (abs(cross) ** 2 / (power * other)).tolist(),
    }


def middle_axis():
    index = np.arange(13 * 256 * 1024, dtype=np.int64)
    field = (index * index % 1009 - 504) / 256 + 1j * (index * 7919 % 997 - 498) / 256
    places = rng.integers(index.size, size=200)
    values = np.fft.fft(field.reshape(13, 256, 1024), axis=1).ravel()[places]
    return {
        "places": places.tolist(),
        "real": values.real.tolist(),
        "imag": values.imag.tolist(),
    }


def bickley():
    with h5py.File(f"{sys.argv[1]}/ocean/oceananigans_bickley_no_halos.jld2") as data:
        last = max(data["timeseries/t"], key=int)
        k, power = signal.periodogram(data["timeseries/v"][last][0].astype(float), fs=128 / (2 * np.pi))
    return {"k": k.tolist(), "power": power.mean(0).tolist()}


spectra = [
    spectrum(32, "none", "mean"),
    spectrum(15, "hann", "mean"),
    spectrum(17, "hamming", "linear"),
    spectrum(32, "blackman", "none"),
    spectrum(18, "tukey", "linear"),
    spectrum(31, "tukey:0.2", "mean"),
    spectrum(70, "hann", "linear", 16),
    spectrum(50, "hann", "mean", 15, 4),
]
print(
    json.dumps(
        {"spectra": spectra, "middle_axis": middle_axis(), "bickley": bickley()},
        separators=(",", ":"),
    )
)
