"""Register allocation, and its independent check."""
