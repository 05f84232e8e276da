"""Replaces each op that the target lacks with ops that it has."""
