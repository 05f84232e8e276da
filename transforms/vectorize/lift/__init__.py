"""Rewrites the vectorizer's private copy of a loop into the scalar form that widens best."""
