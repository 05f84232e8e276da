"""Prints structured code in upstream's dialects."""
