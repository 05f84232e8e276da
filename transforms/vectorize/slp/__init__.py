"""Superword-level parallelism: the fields of a record, or like statements, as lanes of a vector."""
