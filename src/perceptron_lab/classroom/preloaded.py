"""Imported by the process that copies are forked from, so that they start fast and share memory."""

import gc
import signal

import highspy  # noqa: F401
import numpy.ma
import numpy.random  # noqa: F401
import plotext  # noqa: F401

import perceptron_lab.classroom.own_copy
import perceptron_lab.rules.compiled  # noqa: F401

# When the teacher's window is closed, the server has a last word with each copy.
signal.signal(signal.SIGHUP, signal.SIG_IGN)
gc.freeze()  # a collection would touch, and so copy, every page
