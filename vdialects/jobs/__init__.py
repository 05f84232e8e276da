"""Compiles the functions of a module in several processes, with the same result as in one."""
