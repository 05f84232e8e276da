"""Global variables and other symbols, which keep one form from import to assembly."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from xdsl.dialects.builtin import (
    ArrayAttr,
    IntegerAttr,
    ModuleOp,
    StringAttr,
    SymbolNameConstraint,
    SymbolRefAttr,
    UnitAttr,
    i64,
)
from xdsl.ir import Attribute, Operation
from xdsl.irdl import IRDLOperation, irdl_op_definition, opt_prop_def, prop_def, traits_def
from xdsl.traits import SymbolOpInterface
from xdsl.utils.exceptions import VerifyException

LINKAGES = ("private", "public", "weak", "external", "common")
VISIBILITIES = ("default", "protected", "hidden", "internal")
VISIBILITY = "vd.visibility"
"""On a function, a global or a symbol: one of `VISIBILITIES`."""
THREAD_LOCAL = "vd.thread_local"
"""On a global: each thread has its own."""
CONSTRUCTORS, DESTRUCTORS = ".init_array", ".fini_array"
"""The sections of pointers to functions that run before and after `main`."""


class Relocation(NamedTuple):
    """The pointer at `offset` holds the address of `symbol` plus `addend`."""

    offset: int
    symbol: str
    addend: int = 0


@irdl_op_definition
class GlobalOp(IRDLOperation):
    """A variable of `size` bytes. `contents` gives the first of them in hex; the rest are zero."""

    name = "vloop.global"

    sym_name = prop_def(SymbolNameConstraint())
    linkage = prop_def(StringAttr)
    size = prop_def(IntegerAttr)
    align = prop_def(IntegerAttr)
    constant = opt_prop_def(UnitAttr)
    contents = opt_prop_def(StringAttr)
    pointers = opt_prop_def(ArrayAttr[ArrayAttr[Attribute]])
    section = opt_prop_def(StringAttr)

    traits = traits_def(SymbolOpInterface())
    assembly_format = (
        "$linkage (`constant` $constant^)? $sym_name `size` $size `align` $align"
        " (`contents` $contents^)? (`pointers` $pointers^)? (`section` $section^)? attr-dict"
    )

    def __init__(
        self,
        name: str,
        size: int,
        align: int,
        data: bytes = b"",
        *,
        linkage: str = "private",
        constant: bool = False,
        relocations: Iterable[Relocation] = (),
        section: str | None = None,
    ) -> None:
        pointers = [
            ArrayAttr([IntegerAttr(offset, i64), SymbolRefAttr(symbol), IntegerAttr(addend, i64)])
            for offset, symbol, addend in relocations
        ]
        super().__init__(
            properties={
                "sym_name": StringAttr(name),
                "linkage": StringAttr(linkage),
                "size": IntegerAttr(size, i64),
                "align": IntegerAttr(align, i64),
                "constant": UnitAttr() if constant else None,
                "contents": StringAttr(data.hex()) if any(data) else None,
                "pointers": ArrayAttr(pointers) if pointers else None,
                "section": StringAttr(section) if section else None,
            }
        )

    @property
    def data(self) -> bytes:
        return bytes.fromhex(self.contents.data) if self.contents else b""

    @property
    def relocations(self) -> list[Relocation]:
        found: list[Relocation] = []
        for entry in self.pointers or ():
            match entry.data:
                case (IntegerAttr() as offset, SymbolRefAttr() as symbol, IntegerAttr() as addend):
                    name = symbol.root_reference.data
                    found.append(Relocation(offset.value.data, name, addend.value.data))
                case _:
                    raise VerifyException("each of its pointers is [offset, @symbol, addend]")
        return sorted(found)

    def verify_(self) -> None:
        size, align = self.size.value.data, self.align.value.data
        if self.linkage.data not in LINKAGES:
            raise VerifyException(f"its linkage is one of {', '.join(LINKAGES)}")
        if self.linkage.data == "common" and (self.contents or self.pointers or self.section):
            raise VerifyException("a common one has no contents, pointers or section")
        if align < 1 or align.bit_count() != 1:
            raise VerifyException("its alignment must be a power of two")
        try:
            data = self.data
        except ValueError:
            raise VerifyException("its contents must be pairs of hex digits") from None
        if len(data) > size or any(not 0 <= at.offset <= size - 4 for at in self.relocations):
            raise VerifyException("its contents and pointers must fit its size")


@irdl_op_definition
class SymbolOp(IRDLOperation):
    """Another name for `target`; or, without one, a name that another file defines.

    A weak one may have no definition, and its address is then 0. A weakref is a private name for
    a target that another file defines.
    """

    name = "vloop.symbol"

    sym_name = prop_def(SymbolNameConstraint())
    linkage = prop_def(StringAttr)
    target = opt_prop_def(SymbolRefAttr)

    traits = traits_def(SymbolOpInterface())
    assembly_format = "$linkage $sym_name (`=` $target^)? attr-dict"

    def __init__(self, name: str, linkage: str, target: str | None = None) -> None:
        super().__init__(
            properties={
                "sym_name": StringAttr(name),
                "linkage": StringAttr(linkage),
                "target": SymbolRefAttr(target) if target else None,
            }
        )

    @property
    def is_alias(self) -> bool:
        """Whether its target is defined in the module."""
        return self.target is not None and self.linkage.data != "weakref"

    @property
    def may_be_null(self) -> bool:
        return not self.is_alias and self.linkage.data != "external"

    def verify_(self) -> None:
        known = ("private", "public", "weak", "weakref") if self.target else ("weak", "external")
        if self.linkage.data not in known:
            raise VerifyException(f"its linkage is one of {', '.join(known)}")
        siblings = self.parent.ops if self.parent and self.target else ()
        name = self.target.root_reference if self.target else None
        target = next((op for op in siblings if op.properties.get("sym_name") == name), None)
        if self.parent and self.is_alias and not is_definition(target):
            raise VerifyException("its target must be a function or a global of this module")


def is_definition(op: Operation | None) -> bool:
    if isinstance(op, GlobalOp):
        return op.linkage.data not in ("external", "common")
    return op is not None and any(region.blocks for region in op.regions)


def aliases(module: ModuleOp) -> dict[str, str]:
    """The target of each."""
    ops = (op for op in module.ops if isinstance(op, SymbolOp) and op.is_alias)
    return {op.sym_name.data: op.target.root_reference.data for op in ops if op.target}


def visibility_of(op: Operation) -> str:
    given = op.attributes.get(VISIBILITY)
    return given.data if isinstance(given, StringAttr) and given.data in VISIBILITIES else "default"
