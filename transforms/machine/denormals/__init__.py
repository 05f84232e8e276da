"""Exact results from a vector unit that flushes denormals."""
