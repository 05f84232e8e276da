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
    array_alignment: int = 1
    """Other files may assume this of an exported array that has at least as many bytes."""
    unprototyped_as_variadic: bool = False
    """Whether a call without a prototype must also suit a variadic callee."""

    def exported_array_alignment(self, size: int) -> int:
        return self.array_alignment if size >= self.array_alignment else 1
