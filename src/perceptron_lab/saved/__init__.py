"""An experiment as a file of TOML, and back."""
