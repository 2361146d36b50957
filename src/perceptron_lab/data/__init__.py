"""Tables, built-in sets, and the choice of what to learn from them."""
