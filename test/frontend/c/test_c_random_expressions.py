"""Random expressions of all arithmetic types have the type and the value that clang gives them.

Clang folds each call to a constant, which works for any target without running anything. Its
sanitizer turns the calls whose behavior is undefined into traps, and those are left out.
"""

import random
import re
import subprocess

import pytest
from c_support import DIALECTS, read
from harness import platform_of

from vdialects.interpreter import Interpreter
from vdialects.toolchain.tools import find_tool

INTEGERS = ["_Bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int"]
INTEGERS += ["unsigned", "long", "unsigned long", "long long", "unsigned long long"]
FLOATS = ["float", "double"]
EDGES = [0, 1, 2, 3, 7, 31, 127, 128, 255, 32767, 65535, 2**31 - 1, 2**31, 2**32 - 1, 2**63 - 1]
REALS = ["0.0", "0.1", "1.5", "2.5e3", "16777217.0", "1e-40", "3e9", "1e30", "0x1.fp3"]
TYPE_NUMBER = ", ".join(f"{type}: {number}" for number, type in enumerate(INTEGERS + FLOATS))
PRELUDE = f"""
#pragma clang fp contract(off)
static inline __attribute__((always_inline)) unsigned long long real(double x) {{
  union {{ double real; unsigned long long bits; }} u = {{x}};
  return x == x ? u.bits : 1;
}}
#define BITS(x) _Generic(x, float: real(x), double: real(x), default: (unsigned long long)(x))
#define ANSWER(value) __typeof__(value) x_ = value; \\
  return BITS(x_) * 16 + (BITS(x_) >> 60) * 17 + _Generic(x_, {TYPE_NUMBER})
"""
SANITIZERS = "signed-integer-overflow,integer-divide-by-zero,shift-exponent,float-cast-overflow"


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def literal(self, is_float):
        pick = self.random.choice
        if is_float:
            return pick(REALS) + pick(("", "f"))
        value = pick((pick(EDGES), self.random.getrandbits(pick((4, 12, 40)))))
        return pick((str, hex))(value) + pick(("", "", "u", "l", "ul", "ll", "ull"))

    def expression(self, depth, is_float=None):
        pick = self.random.choice
        is_float = self.random.random() < 0.3 if is_float is None else is_float
        if depth == 0:
            return pick((*("xy" if is_float else "abc"), self.literal(is_float)))
        same, other = self.expression(depth - 1, is_float), self.expression(pick(range(depth)))
        whole = self.expression(pick(range(depth)), False)
        forms = [
            f"({pick(FLOATS if is_float else INTEGERS)}){other}",
            f"{pick('+-')} {same}",
            f"{other} ? {same} : {whole}",
            *2 * [f"{same} {pick('+-*/')} {other if is_float else whole}"],
        ]
        if not is_float:
            forms += [
                f"{same} {pick('%&|^')} {whole}",
                f"{same} {pick(('<<', '>>'))} ({whole} & {pick((7, 31, 63))})",
                f"{same} {pick(('<', '<=', '>', '>=', '==', '!=', '&&', '||'))} {other}",
                pick((f"~{same}", f"!{other}")),
            ]
        return f"({pick(forms)})"

    def case(self, number):
        """`folded` sees constants only, while `computed` gets its values through memory."""
        pick, variables = self.random.choice, []
        for name in "abcxy":
            type = pick(FLOATS if name in "xy" else INTEGERS)
            variables.append(f"{type} {name} = ({type}){pick('+-')}{self.literal(name in 'xy')};")
        operator = pick(("+=", "-=", "*=", "/=", "="))
        update = pick((f"{pick('abcxy')} {operator} {self.expression(1)};", f"{pick('abcxy')}--;"))
        body = f"{update} ANSWER({self.expression(3)});"
        hidden = " ".join(f"volatile {variable}" for variable in variables)
        return (
            f"unsigned long long folded{number}(void) {{ {' '.join(variables)} {body} }}\n",
            f"unsigned long long computed{number}(void) {{ {hidden} {body} }}\n",
        )


def answers_of_clang(source, platform):
    runs_on = platform_of(platform)
    command = [find_tool("clang"), f"--target={runs_on.triple}", *runs_on.flags, "-w", "-O2"]
    command += [f"-fsanitize={SANITIZERS}", f"-fsanitize-trap={SANITIZERS}"]
    command += ["-S", "-emit-llvm", "-xc", "-", "-o", "-"]
    text = subprocess.run(command, input=source, text=True, capture_output=True, check=True).stdout
    return {n: int(value) for n, value in re.findall(r"@folded(\d+).*\n\s*ret i64 (-?\d+)", text)}


@pytest.mark.parametrize(("seed", "platform"), list(enumerate(DIALECTS)))
def test_random_expressions(seed, platform, count=120):
    generator = Generator(seed)
    cases = [generator.case(number) for number in range(count)]
    expected = answers_of_clang(PRELUDE + "".join(folded for folded, _ in cases), platform)
    assert len(expected) > count // 2
    defined = "".join(text for number in expected for text in cases[int(number)])
    interpreter = Interpreter(read(PRELUDE + defined, platform))
    for number, answer in expected.items():
        for name, text in zip(("folded", "computed"), cases[int(number)]):
            assert interpreter.call(name + number) == [answer], text
