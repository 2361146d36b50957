"""What learns. Start with rules.py and optimisers.py, which hold every built-in formula."""
