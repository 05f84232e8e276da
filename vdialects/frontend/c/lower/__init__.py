"""The typed tree to `vloop`."""
