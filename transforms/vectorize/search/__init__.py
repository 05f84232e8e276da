"""Finds the cheapest schedule."""
