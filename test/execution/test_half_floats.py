"""f16 and bf16: in the interpreter against NumPy, and on each target against the interpreter."""

import numpy as np
import pytest
from harness import Call, check_execution

from vdialects import api
from vdialects.dialects.kinds import bf16, f16
from vdialects.interpreter import Interpreter

SOURCE = """
#include <stdint.h>
#define EACH(statement) for (int i = 0; i < n; i++) statement
#define KERNELS(name, T) \\
  void name##_mix(T *restrict a, const T *b, T k, int n) { \\
    EACH(a[i] = a[i] < b[i] ? a[i] * k + b[i] : -(T)(a[i] - b[i])); } \\
  void name##_widen(float *restrict a, const T *b, int n) { EACH(a[i] = b[i]); } \\
  void name##_narrow(T *restrict a, const float *b, int n) { EACH(a[i] = b[i]); } \\
  void name##_once(T *restrict a, const double *b, const int64_t *c, int n) { \\
    a[0] = b[n]; a[1] = c[n]; a[2] = (uint32_t)c[n]; a[3] = a[0] / 3; } \\
  T name##_many(T a, T b, T c, T d, T e, T f, T g, T h, T i, T j) { return a - j + i; }
KERNELS(half, _Float16)
KERNELS(brain, __bf16)
void stored(__fp16 *restrict a, const __fp16 *b, int n) { EACH(a[i] = a[i] * b[i] + 0.1f); }
void quantize(int16_t *restrict a, _Float16 *restrict b, int n) {
  EACH((b[i] = a[i] >> 4, a[i] = b[i] * 0.3f16));
}
_Float16 total(const _Float16 *a, int n) { _Float16 sum = 1; EACH(sum += a[i]); return sum; }
_Float16 to_half(int unused, __bf16 brain, _Float16 half);
__bf16 to_brain(_Float16 half, __bf16 brain);
float calls(float x) { return (float)to_half(0, x, x / 3) + to_brain(x, -x); }
"""
SUPPORT = """
_Float16 to_half(int unused, __bf16 brain, _Float16 half) { return half; }
__bf16 to_brain(_Float16 half, __bf16 brain) { return brain; }
"""
EXTERNALS = dict.fromkeys(("to_half", "to_brain"), lambda *arguments: arguments[-1])

FUSED = """
func.func @NAME(%a: memref<?xT>, %b: memref<?xT>, %c: memref<?xT>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %n = memref.dim %a, %zero : memref<?xT>
  scf.for %i = %zero to %n step %one {
    %x = memref.load %a[%i] : memref<?xT>
    %y = memref.load %b[%i] : memref<?xT>
    %z = memref.load %c[%i] : memref<?xT>
    %fused = math.fma %x, %y, %z : T
    memref.store %fused, %c[%i] : memref<?xT>
  }
  func.return
}
"""


def patterns(kind, count, seed, *first):
    """Any number but a NaN, whose bits are free. Every third bf16 is denormal or nearly so."""
    bits = np.random.default_rng(seed).integers(0, 1 << 16, count).astype("u2")
    bits[: len(first)] = [kind.unsigned(kind.encode(number)) for number in first]
    if kind is f16:
        return np.where(np.isnan(bits.view("f2")), bits & 0x83FF, bits).view("f2")
    bits[len(first) :] = bits[len(first) :] & 0x8FFF | 0x3800
    bits[len(first) :: 3] &= 0x80FF
    return bits


def ties(kind):
    """Halfway between two numbers, and one step of an f32 to either side."""
    starts = (
        (0, 1, 0x3FF, 0x3C00, 0x3C01, 0x7BFF) if kind is f16 else (0, 1, 0x3F80, 0x3F81, 0x7F7F)
    )
    halves = np.float32([kind.decode(at) * 1.0 + _step(kind, at) / 2 for at in starts])
    near = [halves, np.nextafter(halves, np.float32(0)), np.nextafter(halves, np.float32(np.inf))]
    return np.concatenate([*near, -halves, np.float32([0, -0.0, np.inf, -np.inf, 1e30, 1e-30])])


def _step(kind, at):
    return kind.decode(at | 1) - kind.decode(at & ~1)


def test_f16_is_rounded_as_numpy_rounds_it():
    numbers = np.concatenate([ties(f16), np.random.default_rng(0).normal(0, 99, 500) ** 3])
    with np.errstate(over="ignore"):
        assert [f16.encode(float(x)) for x in numbers] == numbers.astype("f2").view("i2").tolist()


@pytest.mark.parametrize(
    ("number", "pattern"),
    [
        (1 + 2**-8, 0x3F80),
        (1 + 2**-8 + 2**-40, 0x3F81),
        (1 + 3 * 2**-8, 0x3F82),
        (-0.0, 0x8000),
        (2.0**-134, 0),
        (1.5 * 2.0**-134, 1),
        (2.0**128 - 2.0**119, 0x7F80),
        (1e308, 0x7F80),
    ],
)
def test_bf16_is_rounded_once(number, pattern):
    assert bf16.unsigned(bf16.encode(number)) == pattern


@pytest.mark.parametrize(("target", "difference"), [("sve", 0), ("avx2", 2.0**-20)])
def test_an_expression_has_excess_precision_where_f16_is_not_native(target, difference):
    source = """
    _Float16 loose(_Float16 a, _Float16 b) { b -= a * a; return -b; }
    _Float16 cast(_Float16 a, _Float16 b) { return (_Float16)(a * a) - b; }
    """
    module = api.compile_source(source, "x.c", api.Options(target, stop_after="import")).module
    run, a, b = Interpreter(module).call_raw, 1 + 2**-10, 1 + 2**-9
    assert [*run("loose", a, b), *run("cast", a, b)] == [difference, 0]


CONFIGURATIONS = [*((name, ()) for name in api.TARGET_NAMES), ("rvv", ("zvfh",))]
CONFIGURATIONS.append(("neon", ("fp16",)))
INSTRUCTIONS = {"sve": ".h, p", "mve": "vmul.f16", "avx2": "vcvtps2ph", "avx512": "vcvtph2ps"}
INSTRUCTIONS |= {"rvv": "vsrl", "zvfh": "vfwcvt.f.f.v", "neon": "fcvtl v", "fp16": "fmul v"}


@pytest.mark.parametrize(("target", "features"), CONFIGURATIONS)
def test_c_kernels(target, features):
    calls = [Call("calls", 1000.7), Call("total", np.arange(77, dtype="f2") / 7, 77)]
    calls.append(Call("stored", patterns(f16, 70, 1), patterns(f16, 70, 2), 70))
    calls.append(Call("quantize", patterns(f16, 70, 3).view("i2"), np.zeros(70, "f2"), 70))
    for name, kind in (("half", f16), ("brain", bf16)):
        first, second = patterns(kind, 70, 4, 0.0, np.inf), patterns(kind, 70, 5, -0.0, 1.0)
        calls.append(Call(f"{name}_mix", first, second, 0.75, 70))
        calls.append(Call(f"{name}_widen", np.zeros(70, "f4"), first, 70))
        calls.append(Call(f"{name}_narrow", second, ties(kind), len(ties(kind))))
        calls.append(Call(f"{name}_many", *(k + 0.5 for k in range(10))))
        # Each of these goes wrong if it is rounded to an f32 first.
        doubles = np.array([1 + 2**-11 + 2**-40, 1 + 3 * 2**-11 - 2**-40, -1 - 2**-8 - 2**-40])
        integers = np.array([2**60 + 2**52 + 1, -(2**62) - 2**54 - 1, 2**31 + 2**23 + 1])
        calls += (Call(f"{name}_once", second, doubles, integers, n) for n in range(3))

    result = check_execution(
        SOURCE,
        target,
        calls,
        file="x.c",
        support=SUPPORT,
        externals=EXTERNALS,
        vectorize="always",
        features=features,
    )
    assert sum("loop vectorized" in remark.message for remark in result.remarks) >= 8
    assert INSTRUCTIONS[features[0] if features else target] in result.assembly


def test_a_fused_product_is_rounded_once(target):
    source = "".join(
        FUSED.replace("NAME", f"of_{t}").replace("T>", f"{t}>").replace(": T", f": {t}")
        for t in ("f16", "bf16")
    )
    # The product lies halfway between two numbers, and the addend is too small for an f32 to see.
    calls = [
        Call(f"of_{kind}", *(patterns(kind, 21, seed, *each) for seed, each in enumerate(firsts)))
        for kind, firsts in (
            (f16, ((1537, 1539), (3, 3), (2**-24, -(2**-24)))),
            (bf16, ((129, 131), (3, 3), (-(2.0**-100), 2.0**-100))),
        )
    ]
    check_execution(source, target, calls, vectorize="always")
