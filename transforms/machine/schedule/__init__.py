"""Moves instructions between blocks, and orders them within each."""
