"""An experiment's time line: moving along it, and judging how it ends."""
