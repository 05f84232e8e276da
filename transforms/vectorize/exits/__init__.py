"""Loops that leave early, or whose trip count is not known when they start."""
