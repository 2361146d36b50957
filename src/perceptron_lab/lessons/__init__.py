"""Guided experiments, written as data files."""
