"""A formula as data: read it, write it, work it out, and find its derivative."""
