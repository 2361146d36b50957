"""Exercises to work by hand: setting them for a class, and marking the answers."""
