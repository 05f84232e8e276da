"""The `vdc` program. Its command line is public; the names in this package are internal.

Each command is a module with `add_arguments(parser)` and `run(arguments) -> int`. `main` reports
the errors that a command raises.
"""
