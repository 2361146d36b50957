"""The ways to reach a seat: SSH, and a browser."""
