"""Turns a view's scene into the cells of a terminal."""
