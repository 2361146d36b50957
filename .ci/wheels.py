"""Checks that students' laptops can install the dependencies without a compiler.

pip takes the newest release even if it has no wheel, and then tries to build it. So the newest
releases must be the same as the newest that have wheels.
"""

import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
PYTHON = "3.15"
PLATFORMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "an Intel Mac": "x86_64-apple-darwin",
    "an ARM Mac": "aarch64-apple-darwin",
    "ARM Linux": "aarch64-manylinux_2_28",
}


def releases(platform, *options):
    command = [sys.executable, "-m", "uv", "pip", "compile", PROJECT, "--no-header", "--quiet"]
    command += ["--python", sys.executable, "--no-python-downloads"]
    target = ["--python-platform", PLATFORMS[platform], "--python-version", PYTHON]
    done = subprocess.run(
        [*command, "--no-annotate", *target, *options], capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"On {platform}:\n{done.stderr}")
    return set(done.stdout.split())


def fault(platform):
    newest = releases(platform)  # which also fetches all that the second look needs
    lacking = newest - releases(platform, "--only-binary", ":all:", "--offline")
    return lacking and f"No wheel for {platform}: {', '.join(sorted(lacking))}"


if __name__ == "__main__":
    sys.exit("\n".join(filter(None, map(fault, PLATFORMS))) or 0)
