"""Values that pass from one iteration to the next. Each kind is a module."""
