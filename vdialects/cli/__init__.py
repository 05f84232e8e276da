"""The `vdc` program. Its command line is public; the names in this package are internal.

Each command is a module with `EXAMPLES`, `add_arguments(parser)` and `run(arguments) -> int`, and
perhaps `DETAILS` and `command_line_problem(arguments)`. `main` reports the errors that it raises.
"""
