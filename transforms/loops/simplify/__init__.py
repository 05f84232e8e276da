"""Clean-ups that always pay."""
