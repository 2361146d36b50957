"""Drawing on a grid of cells, and showing that on any kind of terminal."""
