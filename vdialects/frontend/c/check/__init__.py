"""Syntax to the typed tree: names, types, conversions and constants."""
