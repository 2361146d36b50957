"""An experiment, and its time line."""
