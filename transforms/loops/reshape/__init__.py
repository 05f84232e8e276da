"""Gives loops another shape: splits, versions, unrolling and a new order."""
