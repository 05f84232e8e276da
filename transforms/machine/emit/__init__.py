"""Prints assembly."""
