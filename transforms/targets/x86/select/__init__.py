"""The selection rules of x86, and the instruction sequences that they share."""
