"""Turns addresses and ramps that follow an index into values that are carried."""
