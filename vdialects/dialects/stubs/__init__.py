"""What type checkers see of the classes that `op_classes.py` makes."""
