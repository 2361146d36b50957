"""Questions put to the class, the votes on them, and the record of answers."""
