"""Global variables, which keep one form from import to assembly."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from xdsl.dialects.builtin import (
    ArrayAttr,
    IntegerAttr,
    StringAttr,
    SymbolNameConstraint,
    SymbolRefAttr,
    UnitAttr,
    i64,
)
from xdsl.ir import Attribute
from xdsl.irdl import IRDLOperation, irdl_op_definition, opt_prop_def, prop_def, traits_def
from xdsl.traits import SymbolOpInterface
from xdsl.utils.exceptions import VerifyException

LINKAGES = ("private", "public", "weak", "external")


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
        if align < 1 or align.bit_count() != 1:
            raise VerifyException("its alignment must be a power of two")
        try:
            data = self.data
        except ValueError:
            raise VerifyException("its contents must be pairs of hex digits") from None
        if len(data) > size or any(not 0 <= at.offset <= size - 4 for at in self.relocations):
            raise VerifyException("its contents and pointers must fit its size")
