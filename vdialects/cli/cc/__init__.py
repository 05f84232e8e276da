"""`vdcc`, which takes the command line of a C compiler."""
