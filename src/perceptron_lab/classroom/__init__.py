"""The app, served to a class over SSH."""
