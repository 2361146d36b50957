"""An experiment: data, settings and edits, and the problem that they make."""
