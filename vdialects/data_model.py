"""What C source may assume about a target."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, IntegerAttr, ModuleOp, StringAttr, i64
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

from vdialects.diagnostics import CompileError

LINUX = ("__linux__", "__linux", "__gnu_linux__", "__unix__", "__unix")
"""The macros of that system."""
_ASSUMED = "vd.c_assumes"
"""On a module read from C for no target: what its code depends on, until a target is named."""


SAVED_FLOAT_BYTES = 16
"""What each float register takes where a variadic function saves them."""


class SavedFile(NamedTuple):
    """The fields of a `va_list` that add up to the address of the next saved register."""

    base: str
    offset: str
    end: int
    """The offset once none is left."""


class CallRules(NamedTuple):
    """How a platform passes structs, unions and complex numbers, and what its `va_list` holds."""

    float_parts: Literal["eightbytes", "homogeneous", "flattened"]
    """The rule, in `frontend/c/passing.py`, by which parts of a struct take float registers."""
    large: Literal["copied", "by reference", "split"]
    """Of the others: all go on the stack; those over two words by address; or all as words."""
    integer_registers: int
    float_registers: int
    widest_vector: int = 16
    """The bytes of the largest struct that is one vector and goes in one register."""
    result_words: int = 2
    least_float_bytes: int = 2
    """Of the floats in a homogeneous struct."""
    most_alignment: int = 16
    aligns_as_members: bool = False
    """An attribute on the struct itself does not align it as an argument."""
    even_pairs: Literal["all", "variadic", "none"] = "none"
    """Which arguments that are aligned to two words start at an even register."""
    splits: bool = False
    """A struct may start in the last registers, and go on at the bottom of the stack."""
    closes_registers: bool = False
    """Once a struct finds too few registers of its kind, no later argument gets one."""
    floats_in_variadic_calls: Literal["all", "named", "none"] = "all"
    """Which arguments may take float registers."""
    va_list: tuple[str, ...] = ()
    """Its fields: offsets are `int`, and the rest pointers. Without any, it is one pointer."""
    va_list_is_array: bool = False
    next_in_memory: str = ""
    saved_integers: SavedFile | None = None
    saved_floats: SavedFile | None = None
    """Without these, the integer registers are saved right below the arguments on the stack."""


@dataclass(frozen=True)
class CDialect:
    pointer_bits: int
    """Also the width of `long`."""
    signed_char: bool
    macros: tuple[str, ...]
    """The predefined macros, as "NAME" or "NAME=VALUE"."""
    unaligned_access: bool = False
    """Whether any load or store, of vectors too, works at any address."""
    signed_wchar: bool = True
    long_double_digits: int = 113
    """The bits of its significand: 53, 64 or 113."""
    vector_alignment: int = 1 << 28
    """A GNU vector is aligned to its size, up to this."""
    vscale_bits: int = 128
    """What a vector of `<arm_sve.h>` has for each unit of vscale."""
    computes_in_f16: bool = False
    """Whether each operation on `_Float16` is rounded, as clang and GCC do where that is native."""
    array_alignment: int = 1
    """Other files may assume this of an exported array that has at least as many bytes."""
    unnamed_fields_align: bool = False
    """Whether an unnamed bit-field raises the alignment of its struct, as a named one does."""
    unprototyped_as_variadic: bool = False
    """Whether a call without a prototype must also suit a variadic callee."""
    triples: tuple[str, ...] = ()
    """The names that its GNU toolchain goes by, which lead to its C library."""

    def with_char(self, signed: bool | None) -> "CDialect":
        return self if signed is None else replace(self, signed_char=signed)

    calls: CallRules | None = None
    """None while no target is named."""
    own_memory_constraints: tuple[str, ...] = ()

    @property
    def memory_constraints(self) -> tuple[str, ...]:
        """Those that put an operand of inline assembly in memory."""
        return (*self.own_memory_constraints, "m", "o", "V")

    def exported_array_alignment(self, size: int) -> int:
        return self.array_alignment if size >= self.array_alignment else 1


def record_assumptions(
    module: ModuleOp, dialect: CDialect, fields: Iterable[str], undefined: Iterable[str]
) -> None:
    """The code depends on these fields of the dialect, and on these macros not being defined."""
    values: dict[str, Attribute] = {
        name: IntegerAttr(int(getattr(dialect, name)), i64) for name in fields
    }
    if macros := [*map(StringAttr, undefined)]:
        values["undefined"] = ArrayAttr(macros)
    module.attributes[_ASSUMED] = DictionaryAttr(values)


def settle_assumptions(module: ModuleOp, dialect: CDialect, target: str) -> None:
    """Refuses a module that was read with another data model than its target has."""
    if not isinstance(assumed := module.attributes.get(_ASSUMED), DictionaryAttr):
        return
    defined, misfits = {macro.partition("=")[0] for macro in dialect.macros}, list[str]()
    for name, value in assumed.data.items():
        if isa(value, ArrayAttr[StringAttr]):
            misfits += (f"the macro {it.data}" for it in value if it.data in defined)
        elif not isa(value, IntegerAttr) or value.value.data != getattr(dialect, name, None):
            misfits.append(name)
    if misfits:
        raise CompileError(
            f"this C was read with a data model that differs from that of {target} in"
            f" {', '.join(misfits)}; read it with -f 'c{{target={target}}}'",
            module,
        )
    del module.attributes[_ASSUMED]
