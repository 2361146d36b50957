#!/usr/bin/env python3
"""Set up Perceptron Lab in .venv, beside this file, and run it. It needs nothing but Python.

python3 run.py [ARGUMENTS]    the app, or any of its commands
python3 run.py test           the tests
python3 run.py benchmarks     every benchmark
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = str(HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
TASKS = {
    "test": ["-m", "pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal"],
    "benchmarks": ["benchmarks/everything.py"],
}


def install(extra):
    """Once, and again whenever pyproject.toml changes."""
    stamp, wanted = HOME / f"installed{extra}.toml", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up in .venv. This takes a minute, once.", file=sys.stderr)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extra}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The packages could not be installed: see above.")
    stamp.write_bytes(wanted)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Perceptron Lab needs Python 3.11 or later.")
    task = TASKS.get(arguments[0]) if arguments else None
    install("[dev]" if task else "")
    command = (
        [PYTHON, *task, *arguments[1:]] if task else [PYTHON, "-m", "perceptron_lab", *arguments]
    )
    if sys.flags.utf8_mode and os.getenv("LC_CTYPE") in ("C.UTF-8", "C.utf8", "UTF-8"):
        del os.environ["LC_CTYPE"]  # Python has set this, and it would hide a LANG of C
    if task:
        os.chdir(ROOT)
    if os.name == "nt":  # where exec would hand the console back to the shell
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
