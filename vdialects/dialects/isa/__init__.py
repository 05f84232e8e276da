"""One instruction table per instruction set."""
