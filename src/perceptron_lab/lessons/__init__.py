"""Guided experiments, written as TOML files. `course/` holds the built-in ones."""
