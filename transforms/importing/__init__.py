"""Turns upstream dialects into `vloop`. Each `from_*` module handles the dialect that it names."""
