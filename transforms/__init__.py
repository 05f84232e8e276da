"""What changes the IR.

Pass names and their options are public. Every other name under this package is internal.
"""
