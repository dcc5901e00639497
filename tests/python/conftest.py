import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from halocline import _core


def program(*arguments, check=True):
    return subprocess.run([_core.program_path(), *map(str, arguments)], capture_output=True, text=True, check=check)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.nc"
    program("demo", "-o", path)
    return path


@pytest.fixture
def cube():
    return np.random.default_rng(1).normal(size=(6, 10, 12))


@pytest.fixture
def samples():
    if "HALOCLINE_SAMPLE_DATA" not in os.environ:
        assert "samples" not in os.environ.get("HALOCLINE_REQUIRED", "")
        pytest.skip("HALOCLINE_SAMPLE_DATA does not lead to the sample files")
    return Path(os.environ["HALOCLINE_SAMPLE_DATA"])
