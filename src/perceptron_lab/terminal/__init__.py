"""The front end for a terminal, on Textual."""
