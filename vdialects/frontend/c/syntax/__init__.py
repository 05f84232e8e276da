"""The grammar of C, by recursive descent. `parser.py` puts its parts together."""
