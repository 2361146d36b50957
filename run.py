#!/usr/bin/env python3
"""Set up Perceptron Lab in .venv, beside this file, and run it. It needs nothing but Python.

python3 run.py [ARGUMENTS]    the app, or any of its commands
python3 run.py test           the tests
python3 run.py benchmarks     every benchmark
"""

import ctypes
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


def is_for_another_python():
    """Whether .venv was made by another release of Python, and so must be made again."""
    settings, release = HOME / "pyvenv.cfg", "{}.{}".format(*sys.version_info)
    return settings.exists() and f"= {release}" not in settings.read_text("utf-8")


def install(extra):
    """Once, and again whenever pyproject.toml changes."""
    stamp, wanted = HOME / f"installed{extra}.toml", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up in .venv. This takes a minute, once.", file=sys.stderr)
    venv.create(HOME, clear=is_for_another_python(), with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extra}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The packages could not be installed: see above.")
    stamp.write_bytes(wanted)


def restore_locale():
    """Python sets LC_CTYPE when it finds the C locale, and that would hide it from the app."""
    was_set = ctypes.c_int()
    ctypes.pythonapi.PyConfig_GetInt(b"coerce_c_locale", ctypes.byref(was_set))
    if was_set.value:
        os.environ.pop("LC_CTYPE", None)


def main(arguments):
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit("Perceptron Lab needs Python 3.15 or later.")
    task = TASKS.get(arguments[0]) if arguments else None
    install("[dev]" if task else "")
    command = (
        [PYTHON, *task, *arguments[1:]] if task else [PYTHON, "-m", "perceptron_lab", *arguments]
    )
    restore_locale()
    if task:
        os.chdir(ROOT)
    if os.name == "nt":  # where exec would hand the console back to the shell
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
