"""What a class adds to the teacher's own app: its keys, its banner and its screens."""
