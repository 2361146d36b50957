"""Each view works out a scene: what to show, in the data's own coordinates. None draws."""
