"""The parts of the screen. Each is given the lab, and draws it."""
