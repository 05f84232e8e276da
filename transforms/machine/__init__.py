"""The back end that all targets share."""
