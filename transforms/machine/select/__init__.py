"""Chooses register banks and instructions."""
