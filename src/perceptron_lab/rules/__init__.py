"""The update rule, and the loop that presents examples to it."""
