"""Runs clang-tidy on each unit that the build compiles, but not on one that passed and has not changed since.

A unit is usually a folder, since most of the time goes on the libraries' headers. Named files are checked alone.

Usage: tidy.py [FILE.cpp...]    (from the project's root, after the release build)
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path.cwd()
WORK = ROOT / "build" / "lint"
CONFIG = ROOT / ".clang-tidy"
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
PRECOMPILED = re.compile(r' -Winvalid-pch -include ("[^"]*"|\S+)')


def members_of(unit: Path) -> list[str]:
    return INCLUDE.findall(unit.read_text()) if unit.parent.name == "Unity" else []


def commands_by_source() -> dict[Path, dict[str, str]]:
    """The build compiles a folder at a time, with precompiled headers that Clang cannot read."""
    entries = {}
    for entry in json.loads((ROOT / "build/release/compile_commands.json").read_text()):
        unit = entry["file"]
        for source in [unit, *members_of(Path(unit))]:
            command = PRECOMPILED.sub("", entry["command"]).replace(unit, source)
            entries[Path(source)] = {"directory": entry["directory"], "file": source, "command": command}
    return entries


@functools.cache
def own_includes(source: Path) -> list[Path]:
    paths = (base / name for name in INCLUDE.findall(source.read_text()) for base in (ROOT, ROOT / "compute/public"))
    return [path for path in paths if path.is_file()]


def fingerprint(source: Path, command: str) -> str:
    """The command names the environment, which fixes the linter and the libraries' headers."""
    files = [source]
    for file in files:
        files.extend(path for path in own_includes(file) if path not in files)
    digest = hashlib.sha256(command.encode())
    for file in [CONFIG, *files]:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def passes(source: Path, command: str) -> bool:
    stamp = WORK / "passed" / fingerprint(source, command)
    if stamp.exists():
        return True
    call = ["clang-tidy", "--quiet", "-p", str(WORK), "--extra-arg=-w", f"--config-file={CONFIG}", str(source)]
    outcome = subprocess.run(call, capture_output=True, text=True, check=False)
    if outcome.returncode != 0:
        print(outcome.stdout or outcome.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    entries = commands_by_source()
    (WORK / "passed").mkdir(parents=True, exist_ok=True)
    (WORK / "compile_commands.json").write_text(json.dumps(list(entries.values())))
    everything = [path for folder in ("compute", "widgets", "app", "tests") for path in (ROOT / folder).rglob("*.cpp")]
    unit_of = {Path(member): unit for unit in entries for member in members_of(unit)}
    units = {unit_of.get(source, source) for source in everything}
    # The largest go first, so that no core is left alone with one at the end.
    by_size = sorted(units, key=lambda unit: len(members_of(unit)), reverse=True)
    sources = [Path(name).resolve() for name in sys.argv[1:]] or by_size
    # For a source that this build leaves out, clang-tidy borrows a neighbour's command.
    commands = [entries.get(source, {}).get("command", os.environ["CONDA_PREFIX"]) for source in sources]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(passes, sources, commands))) else 1


if __name__ == "__main__":
    sys.exit(main())
