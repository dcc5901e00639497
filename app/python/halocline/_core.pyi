from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray

type Attribute = str | list[int] | list[float]

class NamedArray:
    name: str
    shape: Sequence[int]
    type: str
    strides: Sequence[int]
    dimensions: Sequence[str]
    attributes: dict[str, Attribute]
    chunk: Sequence[int]
    texts: Sequence[str]
    def take_address(self, address: int, /) -> None: ...
    def take_dlpack(self, capsule: object, /) -> object: ...
    def take_reader(self, reader: Callable[[list[int], list[int]], NDArray[Any]], /) -> None: ...
    def read_into(self, begin: Sequence[int], end: Sequence[int], out: NDArray[Any], /) -> None: ...

class ArraySet:
    arrays: list[NamedArray]
    attributes: dict[str, Attribute]
    notes: list[str]
    warnings: list[str]

class Call:
    analysis: str
    files: list[str]
    data: ArraySet
    options: dict[str, list[str]]

class Watch:
    def fraction(self) -> float: ...
    def stop(self) -> None: ...

class Analyser:
    def run(self, call: Call, watch: Watch, /) -> ArraySet: ...

class Keyword:
    name: str
    help: str
    is_flag: bool
    repeats: bool

class AnalysisHelp:
    name: str
    summary: str
    options: list[Keyword]

def open_fields(call: Call, /) -> ArraySet: ...
def recipe_of(call: Call, /) -> str: ...
def program_path() -> str: ...
def analysis_help() -> list[AnalysisHelp]: ...
