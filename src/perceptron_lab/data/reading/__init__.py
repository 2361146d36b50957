"""A user's file turned into a table."""
