"""Compares compiled functions with their scalar code, on inputs that it makes up. Internal."""
