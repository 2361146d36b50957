"""Students' own copies of the app, and the processes that run them."""
