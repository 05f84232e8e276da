"""Vectors as arguments and results, between our code and clang's.

Our `outer` calls clang's `middle`, which calls our `inner`, with the same arguments. Each of them
stores the arguments after its call, so those also live across it, and passes the result on.
"""

from typing import NamedTuple

import numpy as np
from harness import Call, check_at_each_vscale
from vector_cases import vscales_of

ROOM = 1024
"""The bytes that each stored value has."""


class Type(NamedTuple):
    c: str
    ir: str
    store: str = "*(T *)at = value"


def gnu(element, lanes):
    c = {"i8": "char", "i16": "short", "i32": "int", "i64": "long long", "f32": "float"}
    size = int(element[1:]) // 8 * lanes
    declared = f"{c.get(element, 'double')} __attribute__((ext_vector_type({lanes})))"
    return Type(declared, f"vector<{lanes}x{element}>", f"__builtin_memcpy(at, &value, {size})")


INT, FLOAT, DOUBLE = Type("int", "i32"), Type("float", "f32"), Type("double", "f64")
V4F, V2I, V3F, V8H = gnu("f32", 4), gnu("i32", 2), gnu("f32", 3), gnu("i16", 8)
V2D, V8I, V16F, V4B = gnu("f64", 2), gnu("i32", 8), gnu("f32", 16), gnu("i8", 4)
BITS = Type("unsigned short", "vector<16xi1>")
SVF, SVB = Type("svfloat32_t", "vector<[4]xf32>"), Type("svbool_t", "vector<[16]xi1>")
SV3 = Type("svint32x3_t", "vector<[12]xi32>")
M2, M8 = Type("vint32m2_t", "vector<[4]xi32>"), Type("vint8m8_t", "vector<[64]xi8>")
MF2, VB = Type("vfloat32mf2_t", "vector<[1]xf32>"), Type("vbool8_t", "vector<[8]xi1>")
PREDICATE = Type(
    "unsigned short",
    "vector<4xi1>",
    "*at = (value & 1) | (value >> 4 & 2) | (value >> 8 & 4) | (value >> 12 & 8)",
)

# The first argument's type is also the result's.
FIXED = [
    [V4F, INT, *[V8H, FLOAT] * 4, V2D, V2I, DOUBLE],
    [V2I, V3F, V4B, BITS, *[INT] * 3, V2D, V4F, V2I],
    [V2D, FLOAT, V8I, DOUBLE, V8I, V16F, FLOAT],
    [BITS, V3F],
]
OWN = {
    "sve": [
        [SVF, SVB, FLOAT, *[SVF] * 8, *[SVB] * 4, INT, DOUBLE],
        [SV3, V4F, SV3, SV3, SVF, SVF],
        [SVB, INT],
        [V16F, INT, SVF],
    ],
    "rvv": [[M2, VB, MF2, VB, *[M2] * 8, INT], [M8, MF2, M8, M2, VB], [VB, V4F], [V16F, INT, M2]],
    "mve": [[PREDICATE, V4F, PREDICATE], [V8I, INT]],
    "avx512": [[V16F, *[V8I, V16F] * 5, gnu("i64", 16), INT]],
    "neon": [[V2I, *[V4F, V2I] * 5, V8I, INT]],
    "avx2": [[V8I, *[V4F, V8I] * 5, INT]],
}
_RVV = ", ".join(f'"v{n}"' for n in range(32))
_SVE = ", ".join([*(f'"z{n}"' for n in range(32)), *(f'"p{n}"' for n in range(16))])
PRELUDES = {
    "sve": "#include <arm_sve.h>\nvoid clobber(void) { __asm__ volatile("
    + "".join(f'"mov z{n}.b, #7\\n pfalse p{n // 2}.b\\n"' for n in range(32))
    + f"::: {_SVE}); }}\n",
    "rvv": "#include <riscv_vector.h>\nvoid clobber(void) { __asm__ volatile("
    + '"vsetvli t0, zero, e8, m8, ta, ma\\n"'
    + "".join(f'"vmv.v.i v{n}, 7\\n"' for n in range(0, 32, 8))
    + f'::: "t0", {_RVV}); }}\n',
}


def _access(type, base, place, value=None):
    dialect = "svec" if type.ir.startswith("vector") else "vloop"
    mask, at = "_mask" * type.ir.endswith("xi1>"), f"%{base}_{place}"
    return [
        f"{at}_offset = vloop.const {place * ROOM} : index",
        f"{at} = vloop.ptradd %{base}, {at}_offset : !vloop.ptr",
        f"{dialect}.store{mask} {value}, {at}"
        if value
        else f"%a{place} = {dialect}.load{mask} {at} : {type.ir}",
    ]


def _function(header, lines):
    return "\n  ".join([f"func.func {header} {{", *lines]) + "\n}\n"


def _in_ir(number, types, level, callee):
    """Level 0 is `outer`."""
    names, result = [f"%a{k}" for k in range(len(types))], types[0].ir
    first = level * len(types)
    lines = [f"%r = vloop.call @{callee}{number}({', '.join(names)}, %out) : {result}"]
    for k, type in enumerate(types):
        lines += _access(type, "out", first + k, names[k])
    if level == 0:
        loads = [line for k, type in enumerate(types) for line in _access(type, "in", k)]
        lines = [*loads, *lines, *_access(types[0], "out", 3 * len(types), "%r"), "func.return"]
        return _function(f"@outer{number}(%in: !vloop.ptr, %out: !vloop.ptr)", lines)
    if level == 2:
        lines[0] = "vloop.call @clobber()" * (number % 2 == 0)
    parameters = "".join(f"{name}: {type.ir}, " for name, type in zip(names, types))
    header = f"@{('middle', 'inner')[level - 1]}{number}({parameters}%out: !vloop.ptr) -> {result}"
    return _function(header, [*lines, f"func.return {'%r' if level == 1 else '%a0'} : {result}"])


def _in_c(number, types):
    lines = [f"typedef {type.c} t{number}_{k};" for k, type in enumerate(types)]
    parameters = "".join(f"t{number}_{k} a{k}, " for k in range(len(types))) + "char *out"
    keeps = "__attribute__((riscv_vector_cc)) " * any(t in (M2, M8, VB) for t in types)
    lines += [
        f"{keeps}t{number}_0 inner{number}({parameters});",
        f"t{number}_0 middle{number}({parameters}) {{",
        f"  t{number}_0 r = inner{number}({''.join(f'a{k}, ' for k in range(len(types)))}out);",
    ]
    for k, type in enumerate(types):
        at = f"char *at = out + {(len(types) + k) * ROOM}"
        lines.append(f"  {{ typedef t{number}_{k} T; T value = a{k}; {at}; {type.store}; }}")
    return "\n".join([*lines, "  return r;", "}\n"])


def _program(target):
    """Our part, clang's part, the twin of that in IR, and the calls."""
    ours, theirs, twin, calls = "", PRELUDES.get(target, "void clobber(void) {}\n"), "", []
    random = np.random.default_rng(0)
    for number, types in enumerate(FIXED + OWN[target]):
        # For MVE, clang spreads 8 bytes over a whole register, against the AAPCS.
        types = [V4F if target == "mve" and type is V2I else type for type in types]
        ours += _in_ir(number, types, 0, "middle") + _in_ir(number, types, 2, "")
        theirs += _in_c(number, types)
        twin += _in_ir(number, types, 1, "inner")
        # No byte is 0x7F or 0xFF, so that no float is a NaN.
        given = (random.integers(0, 127, len(types) * ROOM) + 128 * (number % 2)).astype("u1")
        calls.append(Call(f"outer{number}", given, np.zeros((3 * len(types) + 1) * ROOM, "u1")))
    return ours, theirs, twin + "func.func @clobber() { func.return }\n", calls


def test_we_call_clang_and_clang_calls_us(target):
    ours, theirs, twin, calls = _program(target)
    check_at_each_vscale(ours, target, calls, vscales_of(target), support=theirs, twin=twin)


SEVERAL = """
func.func private @divide(
    %a: vector<[6]xi16>, %m: vector<5xi1>, %b: vector<7xi64>, %n: vector<[32]xi1>)
    -> (i8, vector<[6]xi16>, vector<5xi1>, vector<7xi64>, i1) {
  %count = svec.count_lanes %n : i8
  %any = svec.any %m : i1
  %twice = svec.add %a, %a : vector<[6]xi16>
  %back = svec.reverse %m : vector<5xi1>
  func.return %count, %twice, %back, %b, %any : i8, vector<[6]xi16>, vector<5xi1>, vector<7xi64>, i1
}
func.func private @double(%a: vector<[1]xi16>) -> vector<[1]xi16> {
  %twice = svec.add %a, %a : vector<[1]xi16>
  func.return %twice : vector<[1]xi16>
}
func.func @caller(%p: !vloop.ptr, %q: !vloop.ptr, %r: !vloop.ptr) -> (i8, i1) {
  %a = svec.load %p : vector<[6]xi16>
  %b = svec.load %q : vector<7xi64>
  %m = svec.load_mask %q : vector<5xi1>
  %n = svec.load_mask %p : vector<[32]xi1>
  %count, %twice, %back, %same, %any = vloop.call @divide(%a, %m, %b, %n)
    : i8, vector<[6]xi16>, vector<5xi1>, vector<7xi64>, i1
  %short = svec.load %p : vector<[1]xi16>
  %doubled = vloop.call @double(%short) : vector<[1]xi16>
  %sum = svec.add %twice, %a : vector<[6]xi16>
  svec.store %sum, %p
  svec.store %doubled, %p
  svec.store %same, %r
  svec.store_mask %back, %q
  func.return %count, %any : i8, i1
}
"""


def test_types_that_c_lacks_and_several_results(target):
    random = np.random.default_rng(0)
    arrays = [random.integers(0, 1 << 15, count).astype("i2") for count in (96, 28, 28)]
    calls = [Call("caller", *arrays)]
    check_at_each_vscale(SEVERAL, target, calls, vscales_of(target))


VARIADIC = """
func.func @outer(%in: !vloop.ptr, %out: !vloop.ptr, %n: index) {
  %one = vloop.const 1 : i32
  %four = svec.load %in : vector<4xi32>
  %eight = svec.load %in : vector<8xi32>
  %grown = vloop.dynamic_alloca %n : !vloop.ptr
  %local = vloop.alloca size(16) align(64) [scalable] : !vloop.ptr
  %kept = svec.load %in : vector<[4]xi32>
  svec.store %kept, %local
  svec.store %eight, %grown
  vloop.call @take(%out, %four, %one, %eight, %four) {named = #builtin.int<1>}
  %again = svec.load %local : vector<[4]xi32>
  %sum = svec.add %again, %kept : vector<[4]xi32>
  svec.store %sum, %in
  %back = svec.load %grown : vector<8xi32>
  svec.store %back, %in
  func.return
}
"""
TAKE = """
typedef int four __attribute__((vector_size(16))), eight __attribute__((vector_size(32)));
void take(int *out, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, out);
  int first = __builtin_va_arg(rest, four)[3];
  first += __builtin_va_arg(rest, int);
  first += __builtin_va_arg(rest, eight)[6];
  *out = first + __builtin_va_arg(rest, four)[1];
}
"""
TWIN_OF_TAKE = """
func.func @take(%out: !vloop.ptr, %a: vector<4xi32>, %one: i32, %b: vector<8xi32>,
                %c: vector<4xi32>) {
  %three = vloop.const 3 : i32
  %six = vloop.const 6 : i32
  %a3 = svec.extract %a, %three : i32
  %b6 = svec.extract %b, %six : i32
  %c1 = svec.extract %c, %one : i32
  %first = vloop.add %a3, %one : i32
  %second = vloop.add %first, %b6 : i32
  %sum = vloop.add %second, %c1 : i32
  vloop.store %sum, %out
  func.return
}
"""


def test_variadic_vectors_from_a_frame_with_each_kind_of_area(target):
    calls = [Call("outer", np.arange(64, dtype="i4") ** 3, np.zeros(1, "i4"), 40)]
    vscales = vscales_of(target)
    check_at_each_vscale(VARIADIC, target, calls, vscales, support=TAKE, twin=TWIN_OF_TAKE)
