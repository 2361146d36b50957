"""The dialogs that set up an experiment: its data, its settings and its rule."""
