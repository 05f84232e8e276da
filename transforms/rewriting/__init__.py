"""The rule language that simplification, combining and selection share."""
