"""Checks that students' laptops can install the dependencies without a compiler.

pip takes the newest release even if it has no wheel, and then tries to build it. So the newest
releases must be the same as the newest that have wheels.
"""

import subprocess
import sys
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
PYTHONS = ("3.11", "3.13", "3.14")  # the oldest, the last with numba on an Intel Mac, the newest
PLATFORMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "an Intel Mac": "x86_64-apple-darwin",
    "an ARM Mac": "aarch64-apple-darwin",
    "ARM Linux": "aarch64-manylinux_2_28",
}


def releases(platform, python, *options):
    command = [sys.executable, "-m", "uv", "pip", "compile", PROJECT, "--no-header", "--quiet"]
    command += ["--python", sys.executable, "--no-python-downloads"]
    target = ["--python-platform", PLATFORMS[platform], "--python-version", python]
    done = subprocess.run(
        [*command, "--no-annotate", *target, *options], capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"On {platform} with Python {python}:\n{done.stderr}")
    return set(done.stdout.split())


def fault(platform, python):
    newest = releases(platform, python)  # which also fetches all that the second look needs
    lacking = newest - releases(platform, python, "--only-binary", ":all:", "--offline")
    return lacking and f"No wheel for {platform} with Python {python}: {', '.join(sorted(lacking))}"


if __name__ == "__main__":
    faults = [fault(*target) for target in product(PLATFORMS, PYTHONS)]
    sys.exit("\n".join(filter(None, faults)) or 0)
