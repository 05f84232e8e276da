"""The routines for `long double` that the runtime library leaves to the x87's instructions.

They have the names and the meanings of its routines for binary128, so the IR is the same for both.
Each takes its numbers on the stack, and may use the 128 bytes below that.
"""

from __future__ import annotations

_FIRST, _SECOND, _BELOW = "fldt 8(%rsp)", "fldt 24(%rsp)", "-8(%rsp)"
_BOTH, _BOTH_SWAPPED = f"{_SECOND}; {_FIRST}", f"{_FIRST}; {_SECOND}"
_COMPARE = "xorl %eax, %eax; fcomip %st(1), %st; fstp %st(0)"
_FROM_WORD = f"movq %rdi, {_BELOW}; fildq {_BELOW}"
_TO_WORD = f"{_FIRST}; fisttpq {_BELOW}; movq {_BELOW}, %rax"
_TWO_TO_64 = "$0x5f800000"

_TEXTS = {
    **{
        f"{name}xf3": f"{_BOTH}; f{name} %st(1), %st; fstp %st(1)"
        for name in ("add", "sub", "mul", "div")
    },
    "eqxf2": f"{_BOTH}; {_COMPARE.replace('fcom', 'fucom')}; setne %al; setp %cl; orb %cl, %al",
    "ltxf2": f"{_BOTH_SWAPPED}; {_COMPARE}; seta %al; negl %eax",
    "lexf2": f"{_BOTH_SWAPPED}; {_COMPARE}; setb %al",
    "gtxf2": f"{_BOTH}; {_COMPARE}; seta %al",
    "gexf2": f"{_BOTH}; {_COMPARE}; sbbl %eax, %eax",
    "extendsfxf2": f"vmovss %xmm0, {_BELOW}; flds {_BELOW}",
    "extenddfxf2": f"vmovsd %xmm0, {_BELOW}; fldl {_BELOW}",
    "truncxfsf2": f"{_FIRST}; fstps {_BELOW}; vmovss {_BELOW}, %xmm0",
    "truncxfdf2": f"{_FIRST}; fstpl {_BELOW}; vmovsd {_BELOW}, %xmm0",
    "fixxfsi": f"{_FIRST}; fisttpl {_BELOW}; movl {_BELOW}, %eax",
    "fixunsxfsi": _TO_WORD,
    "fixxfdi": _TO_WORD,
    "floatsixf": f"movslq %edi, %rdi; {_FROM_WORD}",
    "floatunsixf": f"movl %edi, %edi; {_FROM_WORD}",
    "floatdixf": _FROM_WORD,
    "floatundixf": f"{_FROM_WORD}; sarq $63, %rdi; andl {_TWO_TO_64}, %edi"
    f"; movl %edi, {_BELOW}; fadds {_BELOW}",
}
ROUTINES = {f"__{name}": (*text.split("; "), "ret") for name, text in _TEXTS.items()}
