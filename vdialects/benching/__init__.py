"""Measures a function against what clang makes of it. Internal."""
