"""Profiles, spectra, modes and F maps of 3D fields, on the GPU or the CPU."""

from importlib.metadata import version

from halocline._analyses import fft, field, fmap, histogram, modes, profile, spectrum
from halocline._errors import DeviceError, Error, HaloclineWarning, UsageError
from halocline._program import show

__version__ = version("halocline")
__all__ = [
    "DeviceError",
    "Error",
    "HaloclineWarning",
    "UsageError",
    "fft",
    "field",
    "fmap",
    "histogram",
    "modes",
    "profile",
    "show",
    "spectrum",
]
