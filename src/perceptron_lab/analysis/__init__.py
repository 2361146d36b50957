"""What is known without learning: separability, least squares, a stable α."""
