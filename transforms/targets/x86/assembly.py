"""x86-64's inline assembly and atomic operations."""

from __future__ import annotations

import re
from functools import partial

from vdialects.dialects.isa.avx import K, Z, avx
from vdialects.dialects.isa.registers import Register
from vdialects.dialects.isa.x64 import RFLAGS, R, spell
from vdialects.transforms.target.assembly import Assembly, AtomicSequence, Letter, Views
from vdialects.transforms.targets.x86.views import SIZES, fits_immediate

_VIEW_OF_SIZE = {1: "b", 2: "w", 4: "k", 8: "q"}
_GENERAL_VIEWS: Views = {
    **{it: partial(spell, view=SIZES[8 * size], fields={}) for size, it in _VIEW_OF_SIZE.items()},
    "h": lambda register: f"%{register.name[1]}h" if register.number < 4 else None,
    "V": lambda register: register.name,
}
_FLOAT_VIEWS: Views = {it: partial(spell, view=size, fields={}) for it, size in zip("xtg", "xyz")}


def _register_named(name: str) -> Register | None:
    if parts := re.fullmatch(r"[xyz]mm([12]?\d|3[01])", name):
        return Z.registers[int(parts[1])]
    names = {f"%{each.name}": each for each in K.registers}
    names |= {view(each) or "": each for each in R.registers for view in _GENERAL_VIEWS.values()}
    return names.get(f"%{name}")


def _atomic(operation: str, bits: int, order: str, is_used: bool) -> AtomicSequence:
    """Loads already acquire and stores release, and a locked instruction is a full fence."""
    if operation == "fence":
        return AtomicSequence(["mfence"] * (order == "seq_cst"))
    at, view = "(%q[address])", _VIEW_OF_SIZE[bits // 8]
    old, new, value = (f"%{view}[{name}]" for name in ("old", "new", "value"))
    load = f"movz{SIZES[bits]}l {at}, %k[old]" if bits < 32 else f"mov {at}, {old}"
    if operation == "load":
        return AtomicSequence([load], {"old": "=r"})
    if operation == "store" and order != "seq_cst":
        return AtomicSequence([f"mov {value}, {at}"])
    if operation in ("store", "exchange"):
        return AtomicSequence([f"xchg {old}, {at}"], {"value": "old"})
    if operation == "compare_exchange":
        return AtomicSequence([f"lock cmpxchg {value}, {at}"], {"old": "=&a", "expected": "old"})
    if not is_used:
        return AtomicSequence([f"lock {operation} {value}, {at}"])
    if operation == "add":
        return AtomicSequence([f"lock xadd {old}, {at}"], {"value": "old"})
    trip = ["1: mov %q[old], %q[new]", f"{operation} {value}, {new}", f"lock cmpxchg {new}, {at}"]
    return AtomicSequence([load, *trip, "jne 1b"], {"old": "=&a"})


ASSEMBLY = Assembly(
    row=avx.asm,
    letters={
        **dict.fromkeys("rql", Letter(False)),
        "R": Letter(False, range(8)),
        "Q": Letter(False, range(4)),
        **{it: Letter(False, [number]) for it, number in zip("acdbSDA", (0, 1, 2, 3, 6, 7, 0))},
        "x": Letter(True, range(16)),
        "v": Letter(True),
        "Yz": Letter(True, [0]),
    },
    long_constraints="[BTWY].",
    immediates={
        **{it: range(end).__contains__ for it, end in zip("IJMNO", (32, 64, 4, 256, 128))},
        "K": lambda n: -128 <= n < 128,
        "L": lambda n: n in (0xFF, 0xFFFF, 0xFFFFFFFF),
        "e": fits_immediate,
        "Z": lambda n: 0 <= n < 1 << 32,
        "g": fits_immediate,
    },
    register_named=_register_named,
    unallocated={
        *("rsp", "esp", "sp", "flags", "eflags", "dirflag", "fpsr", "fpcr", "mxcsr", "st"),
        *(name for n in range(8) for name in (f"st({n})", f"mm{n}")),
    },
    scratch=(),
    flags=(RFLAGS,),
    general_views=_GENERAL_VIEWS,
    float_views=_FLOAT_VIEWS,
    usual_view=lambda is_float, size: (
        {32: "t", 64: "g"}.get(size, "x") if is_float else _VIEW_OF_SIZE.get(size, "q")
    ),
    rewritten={"z": lambda n, size: SIZES.get(8 * size, ""), "A": lambda n, size: f"*%q[{n}]"},
    memory={
        **dict.fromkeys(("", *"bwkqxtgPpa"), "(%q[{n}])"),
        "H": "8(%q[{n}])",
        "A": "*(%q[{n}])",
    },
    constants={**dict.fromkeys("bwkq", "${}".format), **dict.fromkeys("Ppa", str)},
    constant_prefix="$",
    set_number="movl ${number}, %k[{n}]",
    jump="jmp",
    set_condition="set{cc} %b[{n}]\n\tmovzbl %b[{n}], %k[{n}]",
    has_dialects=True,
    atomic=_atomic,
)
