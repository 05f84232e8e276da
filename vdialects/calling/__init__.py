"""What it takes to call a compiled function: from C, from Python or from a test program."""
