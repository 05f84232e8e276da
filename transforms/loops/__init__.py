"""Transforms of structured loops."""
