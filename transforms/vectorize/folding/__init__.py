"""How a target runs fewer lanes at the end of a `vloop.vector`."""
