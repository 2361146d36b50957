"""Imported by the process that workers are forked from, so that they start fast and share memory.

Importing it has effects, so nothing else may import it.
"""

import gc
import signal
import sys

import contourpy  # noqa: F401
import highspy  # noqa: F401
import numpy.ma
import numpy.random  # noqa: F401
import plotext  # noqa: F401

import perceptron_lab.classroom.copies.worker_process
import perceptron_lab.training.compiling

perceptron_lab.training.compiling.load_numba()
if sys.platform != "win32":  # when the teacher's window closes, copies must still hand over
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
gc.freeze()  # a collection would touch every page of memory, and so copy it
