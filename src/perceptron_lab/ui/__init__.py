"""The screen: its state, what the keys do to that, and how it is drawn."""
