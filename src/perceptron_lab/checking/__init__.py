"""Finding the bug in a student's own program, from the weights that it printed."""
