"""Compares intrinsics of `<arm_sve.h>` with clang's, on corner values under QEMU.

    python test/intrinsics/every_intrinsic.py [-t TARGET...] [-k REGEX] [--share 0.1] [--seed N]

runs each form of each intrinsic, or those that match. One function of a file is `run_N`. It reads
its arguments from bytes, calls one intrinsic, and stores what that defines.
"""

import argparse
import random
import re
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from like_clang import LENGTHS, Programs

from vdialects.frontend.c.sve.table import all_intrinsics

ROUNDS, TO_A_FILE = 160, 400
_BYTES = 256
"""Of the longest vector."""
_WRONG_IN_QEMU = {("svqxtnb_u64", 2048), ("svqxtnt_u64", 2048)}
"""There, `uqxtnb` and `uqxtnt` give 0 for a number from 2^63 on."""
_STEMS = {"s": "int", "u": "uint", "f": "float", "bf": "bfloat"}
_HEAD = """#include <arm_sve.h>
#define AT(type, place) (type *)(place)
#define ALL svptrue_b8()
#define MASK(place) svcmpne(ALL, svld1(ALL, AT(uint8_t, place)), 0)
#define KEEP_MASK(mask) svst1(ALL, AT(uint8_t, out), svdup_u8_z(mask, 1))
int vector_bytes(void) { return svcntb(); }
"""
_DRIVER = r"""
void vd_write(const char *, __SIZE_TYPE__);
int vector_bytes(void);
typedef unsigned char byte;
typedef void Run(byte *out, byte *memory, byte **in);
extern Run %(names)s;
extern const byte pools[];
struct call { Run *run; int float_bytes, parts, stores, arity, pools[16]; };
static const struct call cases[] = {%(cases)s};
static _Alignas(64) byte out[4 * 256], memory[16 * 1024];

// All NaNs count as the same. `float_bytes` has 16 more for bf16.
static unsigned long digest(const byte *bytes, int size, int float_bytes) {
  unsigned long sum = 0, step = float_bytes ? float_bytes & 15 : 8;
  unsigned long infinity = step == 8 ? 0x7FFul << 52 : step == 4 ? 0x7F800000 : 0x7C00;
  if (float_bytes & 16) infinity = 0x7F80;
  for (const byte *end = bytes + size; bytes < end; bytes += step) {
    unsigned long lane = step == 2 ? *(unsigned short *)bytes : *(unsigned *)bytes;
    if (step == 8) lane = *(long *)bytes;
    int is_nan = float_bytes && (lane & ~(1ul << (8 * step - 1))) > infinity;
    sum = (sum ^ (is_nan ? -1 : lane)) * 0x9E3779B97F4A7C15, sum ^= sum >> 29;
  }
  return sum;
}
int vd_main(void) {
  for (int n = 0; n < sizeof cases / sizeof *cases; n++) {
    unsigned long sum = 0;
    int size = cases[n].parts * vector_bytes();
    for (int round = 0; round < %(rounds)d; round++) {
      byte *in[16];
      for (int k = 0; k < cases[n].arity; k++)
        in[k] = (byte *)pools + 256 * (cases[n].pools[k] + round * (k + 1) %% %(pool)d);
      for (int k = 0; k < size / 8; k++) ((long *)out)[k] = 0;
      for (int k = 0; !round && cases[n].stores && k < sizeof memory / 8; k++)
        ((long *)memory)[k] = k * 0x9E3779B97F4A7C15;
      cases[n].run(out, memory + sizeof memory / 2, in);
      sum = 31 * sum + digest(out, size, cases[n].float_bytes);
      if (cases[n].stores && round %% 16 == 3) sum += digest(memory, sizeof memory, 0);
    }
    vd_write((char *)&sum, 8);
  }
  return 0;
}
"""
_POOL = 163
"""The vectors of each kind of data. Each argument steps through them at its own pace."""


def _scalar(element):
    return f"{_STEMS[element.category]}{element.bits}_t"


def _integers(random, bits, count):
    top = 1 << bits - 1
    corners = [0, 1, 2, -1, -2, top, top - 1, top + 1, bits - 1, bits, bits + 1, 2 * bits, 255, 256]
    corners += [-bits, -20, -140, -160, -1050, -1100, 140, 1100, 2100, -2100]
    return [
        random.choice([random.choice(corners), random.randrange(bits), random.getrandbits(bits)])
        % (2 * top)
        for _ in range(count)
    ]


def _floats(random, category, bits, count):
    """No NaN signals, since only SVE itself tells those apart."""
    type = np.dtype(f"f{4 if category == 'bf' else bits // 8}")
    limits = np.finfo(type)
    corners = [
        *[0.0, np.inf, np.nan] * 2,
        0.5,
        1.0,
        1.5,
        2.5,
        limits.max,
        limits.tiny,
        limits.tiny / 3,
    ]
    corners += [limits.smallest_subnormal, limits.tiny / 4, limits.max / 3]
    corners += [2.0**n - less for n in (15, 16, 31, 32, 63, 64) for less in (0, 2.0 ** (n - 10))]
    wild = (random.randint(limits.minexp - limits.nmant, limits.maxexp - 1) for _ in range(count))
    numbers = [
        random.choice([*random.sample(corners, 2), random.uniform(0, 9), random.random() * 2.0**it])
        * random.choice((1, -1))
        for it in wild
    ]
    with np.errstate(over="ignore"):
        patterns = np.array(numbers).astype(type).view(f"u{type.itemsize}")
    return patterns >> 16 if category == "bf" else patterns


def _masks(random):
    """A byte for each bit."""
    shares = [1, 0, *(random.choice((0.03, 0.2, 0.5, 0.9, 1, 1)) for _ in range(_POOL - 2))]
    return [int(random.random() < share) for share in shares for _ in range(_BYTES)]


class _File:
    def __init__(self, seed):
        self.random, self.pools, self.starts = random.Random(seed), b"", {}
        self.functions, self.cases = [], []

    def _pool(self, category, bits):
        """The number of its first vector. "i" has small indices, and "b" predicates."""
        if (category, bits) not in self.starts:
            count = (_POOL + 16) * _BYTES * 8 // bits
            if category == "b":
                numbers = _masks(self.random)
            elif category == "i":
                numbers = [self.random.randrange(-100, 100) % (1 << bits) for _ in range(count)]
            elif "f" in category:
                numbers = _floats(self.random, category, bits, count)
            else:
                numbers = _integers(self.random, bits, count)
            self.starts[category, bits] = len(self.pools) // _BYTES
            self.pools += np.array(numbers, f"u{bits // 8}").tobytes()
        return self.starts[category, bits]

    def _argument(self, intrinsic, position, pools):
        slot, name = intrinsic.parameters[position], intrinsic.name
        element, place = slot.element, f"in[{position}]"
        if slot.shape == "#":
            allowed = [*intrinsic.row.constants(intrinsic.element)]
            return str(
                self.random.choice([*allowed[:17], allowed[-1], self.random.choice(allowed)])
            )
        if slot.shape in ("pg", "svbool", "bool"):
            pools[position] = self._pool("b", 8)
            return f"*{place}" if slot.shape == "bool" else f"MASK({place})"
        if element is None:
            return "memory"
        type, is_access = _scalar(element), re.match(r"sv(ld|st)", name)
        pools[position] = self._pool(*element)
        if slot.shape.endswith("pointer"):
            is_near = slot.shape == "const pointer" and not re.search("gather|vnum", name)
            return f"AT({type}, {place if is_near else 'memory'})"
        is_data = name.startswith("svst") and position == len(intrinsic.parameters) - 1
        if is_access and not is_data:
            pools[position] = self._pool("i", element.bits)
            return self._address_part(intrinsic, slot, place)
        if slot.shape != "vector":
            return f"*AT({type}, {place})"
        parts = [f"svld1(ALL, AT({type}, {place} + {_BYTES * it}))" for it in range(slot.parts)]
        return parts[0] if slot.parts == 1 else f"svcreate{slot.parts}({', '.join(parts)})"

    def _address_part(self, intrinsic, slot, place):
        """It stays within `memory`, whose address has 32 bits, and keeps elements aligned."""
        type, size = _scalar(slot.element), intrinsic.other.bits // 8
        if slot.shape == "scalar":
            return f"*AT({type}, {place}) % 4 * {size if 'offset' in intrinsic.name else 1}"
        numbers = f"svld1(ALL, AT({type}, {place}))"
        if not slot.element.is_signed:
            numbers = f"svand_x(ALL, {numbers}, 255)"
        if "base" in intrinsic.name:
            return f"svmla_x(ALL, svdup_{slot.element}((uintptr_t)memory), {numbers}, {size})"
        return f"svmul_x(ALL, {numbers}, {size})" if "offset" in intrinsic.name else numbers

    def add(self, intrinsic):
        pools, name, result = [0] * len(intrinsic.parameters), intrinsic.name, intrinsic.result
        given = [self._argument(intrinsic, it, pools) for it in range(len(intrinsic.parameters))]
        if re.match("svld[fn]f1", name):  # QEMU misreads a predicate whose first lanes are off.
            given[0] = f"svpfirst(ALL, {given[0]})"
        call = f"{self.random.choice((name, intrinsic.overloaded_name))}({', '.join(given)})"
        element, body = result.element, _body(intrinsic, call, given)
        is_float = element and "f" in element.category and "reinterpret" not in name
        float_bytes = element.bits // 8 + 16 * (element.category == "bf") if is_float else 0
        own = f"run_{len(self.cases)}"
        self.functions.append(
            f"void {own}(uint8_t *out, uint8_t *memory, uint8_t **in) {{ {body} }}"
        )
        fields = (own, float_bytes, result.parts, int("memory" in call), len(pools), *pools)
        self.cases.append(f"{{{', '.join(map(str, fields))}}}")

    @property
    def source(self):
        return _HEAD + "\n".join(self.functions) + "\n"

    @property
    def support(self):
        names = ", ".join(f"run_{it}" for it in range(len(self.cases)))
        fields = {"names": names, "cases": ",\n".join(self.cases), "rounds": ROUNDS, "pool": _POOL}
        words = ",".join(map(hex, np.frombuffer(self.pools + bytes(8), "u8").tolist()))
        data = f".section .rodata\n.balign 64\n.globl pools\npools: .8byte {words}\n"
        return {"driver.c": _DRIVER % fields, "pools.s": data}


def _body(intrinsic, call, given):
    result, name = intrinsic.result, intrinsic.name
    if re.match("svld[fn]f1", name):
        return _first_faulting(intrinsic, call, given)
    if "ffr" in name:
        call = call if "rdffr" in name else f"({call}, svrdffr())"
        return f"svwrffr(svwhilelt_b8(0, 5)); KEEP_MASK({call});"
    if result.shape == "void":
        return f"{call};"
    if result.shape in ("pg", "svbool"):
        return f"KEEP_MASK({call});"
    if result.shape != "vector":
        return f"*AT({_scalar(result.element) if result.element else 'uint8_t'}, out) = {call};"
    if "undef" in name:
        return f"{call};"
    type = _scalar(result.element)
    if result.parts > 1:
        return f"svst{result.parts}(ALL, AT({type}, out), {call});"
    if not name.endswith("_x"):
        return f"svst1(ALL, AT({type}, out), {call});"
    lanes = f"uint{intrinsic.lane_bits}_t, out), svreinterpret_u{intrinsic.lane_bits}"
    return f"svst1({given[0]}, AT({lanes}({call}));"


def _first_faulting(intrinsic, call, given):
    """It may stop early. What it does read is what a plain load gives."""
    own, bits = intrinsic.element, intrinsic.element.bits
    plain = re.sub("svld[fn]f1", "svld1", call, count=1)
    return (
        f"svsetffr(); sv{_scalar(own)} read = {call}; svbool_t done = svrdffr(), pg = {given[0]};"
        f" out[0] = svptest_any(pg, svcmpne(done, svreinterpret_u{bits}(read),"
        f" svreinterpret_u{bits}({plain})));"
        f" pg = svand_z(svptrue_b{bits}(), pg, pg); out[1] = svptest_first(pg, done)"
    ) + (" * 0;" if "ldnf" in intrinsic.name else ";")


def mismatches(intrinsics, targets, folder, seed=0):
    """Each intrinsic that gives other bytes than clang's on SVE, with where it does."""
    file = _File(seed)
    for intrinsic in intrinsics:
        file.add(intrinsic)
    programs, found = Programs(file.source, file.support, folder), {}
    for target in targets:
        for bits in LENGTHS[target]:
            ours, expected = programs.ours(target, bits), programs.clangs(bits)
            assert len(ours) == len(expected) == 8 * len(intrinsics)
            for at, intrinsic in enumerate(intrinsics):
                is_comparable = (intrinsic.name, bits) not in _WRONG_IN_QEMU
                if is_comparable and ours[8 * at :][:8] != expected[8 * at :][:8]:
                    found.setdefault(intrinsic.name, []).append(f"{target} {bits}")
    return found


def _main():
    parser = argparse.ArgumentParser()
    parser.add_argument("-t", "--targets", nargs="+", default=["sve", "rvv"])
    parser.add_argument("-k", default="")
    parser.add_argument("--share", type=float, default=1)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    picks, failures = random.Random(given.seed), 0
    chosen = [it for it in all_intrinsics() if re.search(given.k, it.name)]
    chosen = [it for it in chosen if picks.random() < given.share]
    for first in range(0, len(chosen), TO_A_FILE):
        with tempfile.TemporaryDirectory() as folder:
            found = mismatches(chosen[first:][:TO_A_FILE], given.targets, Path(folder), given.seed)
        for name, places in found.items():
            print(f"{name}: {', '.join(places)}", flush=True)
        failures += len(found)
    print(f"{len(chosen) - failures} of {len(chosen)} intrinsics give clang's results")
    return failures > 0


if __name__ == "__main__":
    sys.exit(_main())
