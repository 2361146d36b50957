"""What learns: the rules as formulas, and the training loop that is written from them."""
