"""Watch a learner learn, one update at a time."""
