"""A function for each analysis of the command line."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import xarray as xr

from halocline._calls import Data, prepare, quantities_of
from halocline._errors import UsageError, warn_of
from halocline._options import HELP, KEYWORDS, option_texts
from halocline._program import draw
from halocline._results import dataset_of
from halocline._running import Progress, run

FIGURES = (".png", ".svg", ".pdf")
COMMON_HELP = """
data
    A path, a pattern, paths, an xarray Dataset or DataArray, or a dict of arrays
progress
    Whether to show a bar (default: in a terminal or a notebook), or a function that takes the fraction done
"""


class Analysis(Protocol):
    def __call__(
        self,
        data: Data = None,
        variable: str | Sequence[str] | None = None,
        *,
        progress: Progress = None,
        **options: object,
    ) -> xr.Dataset: ...


def _document(function: Callable[..., object], name: str) -> None:
    """Gives it the options as keywords, for help() and for completion in a notebook."""
    own = inspect.signature(function)
    keywords = [
        inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=False if option.is_flag else None)
        for keyword, option in KEYWORDS[name].items()
        if keyword not in own.parameters
    ]
    options = "".join(f"{keyword}\n    {option.help}\n" for keyword, option in KEYWORDS[name].items())
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{HELP[name].summary}.\n\nParameters\n----------{COMMON_HELP}{options}"
    vars(function)["__signature__"] = own.replace(parameters=[*list(own.parameters.values())[:-1], *keywords])


def _outputs(name: str, options: dict[str, object]) -> list[str]:
    return option_texts(name, {"output": options.pop("output", None)}).get("output", [])


def _analysis(name: str) -> Analysis:
    def analyse(
        data: Data = None, variable: str | Sequence[str] | None = None, *, progress: Progress = None, **options: object
    ) -> xr.Dataset:
        outputs = _outputs(name, options)
        figures = [path for path in outputs if path.lower().endswith(FIGURES)]
        numbers = [path for path in outputs if path not in figures]
        options["variable"] = quantities_of(data, variable)
        # An iterator of paths must serve twice.
        data = list(data) if isinstance(data, Iterator) else data
        prepared = prepare(name, data, options | {"output": numbers or None})
        answer = run(prepared.call, progress)
        result = dataset_of(answer)
        warn_of(answer.warnings)
        if figures:
            warn_of(each for each in draw(name, data, options, figures) if each not in answer.warnings)
        return result

    _document(analyse, name)
    return analyse


def field(data: Data = None, variable: str | Sequence[str] | None = None, **options: object) -> None:
    figures = _outputs("field", options)
    if not figures:
        raise UsageError("A field view is for drawing, so name a figure, such as output='field.png'.")
    warn_of(draw("field", data, options | {"variable": quantities_of(data, variable)}, figures))


_document(field, "field")
profile = _analysis("profile")
spectrum = _analysis("spectrum")
fft = _analysis("fft")
fmap = _analysis("fmap")
histogram = _analysis("histogram")
modes = _analysis("modes")
