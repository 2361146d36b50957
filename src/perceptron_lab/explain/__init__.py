"""Steps and results in words, formulas and tables."""
