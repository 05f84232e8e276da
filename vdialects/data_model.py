"""What C source may assume about a target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CDialect:
    pointer_bits: int
    """Also the width of `long`."""
    signed_char: bool
    macros: tuple[str, ...]
    """The predefined macros, as "NAME" or "NAME=VALUE"."""
    unaligned_access: bool = False
    """Whether any load or store, of vectors too, works at any address."""
    computes_in_f16: bool = False
    """Whether each operation on `_Float16` is rounded, as clang and GCC do where that is native."""
