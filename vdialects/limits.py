"""How much an input may ask for, well above real use. docs/reference/limits.md lists them."""

FILE_BYTES = 256 << 20

C_BYTES = 32 << 20
"""Of a file and all that it includes, each time that it does."""
C_TOKENS = 4_000_000
"""Read from files or made by macros."""
INCLUDES = 20_000
INCLUDE_DEPTH = 200
MACRO_TOKENS = 1_000_000
"""Handled for one use of a macro. Thirty lines of macros that double would fill any memory."""
MACRO_DEPTH = 1_000
BRACKET_DEPTH = 2_000
STATEMENT_DEPTH = 140
"""C asks for 127 levels. Passes walk regions recursively, so there must be a limit."""
C_VECTOR_LANES = 1_024
TYPE_PARTS = 10_000
"""Of a function's type, written out. Each typedef of a function pointer can double them."""
RANGE_ELEMENTS = 1 << 20
"""That the range designators of one initializer name."""

REGION_DEPTH = 1_200
"""MLIR nests a chain of `else if` as deep as it is long."""
ALIAS_BYTES = 16 << 20
"""What other aliases may add to one, if they were written out."""
DENSE_ELEMENTS = 1 << 25
"""In all of a file's constants."""
INTEGER_BITS = 4096
VECTOR_LANES = 16_384
