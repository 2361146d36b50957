"""What can stand in the plot's place."""
