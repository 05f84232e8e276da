"""The stack frame: what a function needs of it, and its layout."""
