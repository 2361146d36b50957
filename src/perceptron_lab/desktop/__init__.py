"""The app on its user's own machine: all that it does with files. A class never imports it."""
