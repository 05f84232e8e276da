"""Places constants and blocks, and makes every branch reach."""
