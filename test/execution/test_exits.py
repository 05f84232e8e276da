"""Loops with exits, on data that ends at the exit and lies against a guard page."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_execution, check_stages, platform_of, reference_of, usable
from harness_ir import verify

from vdialects import api
from vdialects.interpreter import Pointer, UnevenCounts
from vdialects.toolchain.driver import Driver, Placement

INPUTS = Path(__file__).parent / "inputs"
SOURCE = (INPUTS / "exits.c").read_text()
TYPES = {"uint8_t": "u1", "int16_t": "i2", "int32_t": "i4", "float": "f4", "double": "f8"}
KERNELS = {
    name: (TYPES[type], bool(second))
    for pattern in (r"^\w+ (\w+)\(const (\w+) \*\w+, (.*\*)?", r"^FIND\((\w+), (\w+)()")
    for name, type, second in re.findall(pattern, SOURCE, re.MULTILINE)
}
FAR = 1 << 20


def calls_of(name, length, gaps=(-1, 1, 3, 40)):
    """The data is `length` elements from 1 to 9 and then a zero, unless the limit comes first."""
    dtype, has_second = KERNELS[name]
    data = np.random.default_rng(length).integers(1, 10, length + 1).astype(dtype)
    data[-1] = 0
    if name.startswith("find_last"):
        data = data[::-1].copy()
        yield from (Call(name, Pointer(data, data.nbytes), n) for n in (FAR, length))
    elif name == "wrapping_counter":
        yield Call(name, np.resize(data, 256), 600)
    elif name == "every_third":
        yield Call(name, data, length + 1)
    elif name == "store_first" and length == 0:
        return
    elif not has_second:
        yield from (Call(name, data, n) for n in (FAR, length))
    else:
        yield from (Call(name, data, data[:-1].copy(), n) for n in (FAR, length) if length)
        for gap in gaps if name != "keep_odd" else ():
            both = np.concatenate([data[:1], data, np.ones(40, dtype)])
            at = (Pointer(both, k * both.itemsize) for k in (1, 1 + gap))
            yield Call(name, *at, length)


def vectorized(result):
    return sum("loop vectorized" in remark.message for remark in result.remarks)


@pytest.mark.parametrize("target", ["sve", "rvv", "avx512", "avx2"])
def test_nothing_is_touched_beyond_the_exit(target, tmp_path):
    calls = [c for name in KERNELS for n in (0, 32, 77) for c in calls_of(name, n)]
    # These cross a page.
    calls += [c for name in ("compare", "copy") for c in calls_of(name, 4300, gaps=())]
    calls += [c for name in ("find_last",) for c in calls_of(name, 1100, gaps=())]
    platform, reference = platform_of(target), reference_of(SOURCE, target, calls, "exits.c")
    result = api.compile_source(
        SOURCE,
        "exits.c",
        api.Options(target, vectorize="always"),
        lambda stage, module: stage == "vectorize" and check_meaning(module, target),
    )
    assert vectorized(result) >= len(KERNELS) - (target == "avx2")
    for placement in (Placement.BEFORE_GUARD, Placement.AFTER_GUARD):
        sources = {"code.s": result.assembly}
        driver = Driver(platform, sources, reference.invocations, tmp_path, [placement])
        for runner in platform.runners:
            assert not reference.differences(driver.outcomes(runner))


def tagging_machine():
    """A whole machine, since qemu-aarch64 checks no tags for SVE's loads."""
    qemu = ("qemu-system-aarch64", "-M", "virt,mte=on", "-display", "none", "-nic", "none")
    return replace(
        platform_of("sve"),
        startup=(INPUTS / "memory_tagging.c").read_text(),
        linker_script="SECTIONS { . = 0x40200000; .text : { *(.text*) } }",
        runners={
            f"{bits} bits": (*qemu, "-cpu", f"max,sve{bits}=on", "-semihosting", "-kernel")
            for bits in (128, 512)
        },
    )


def with_last_lanes_checked(assembly):
    """QEMU checks only the tag at which a consecutive load starts, so another starts at its end."""
    assert not re.search(r"z31|p7|x16", assembly)

    def checked(load):
        name, size, e, mask, base, rest = load.groups()
        return f"""cntp x16, {mask}, {mask}.{e}
            cbz x16, 1f
            index z31.{e}, #0, #1
            lastb {"x" if e == "d" else "w"}16, {mask}, z31.{e}
            add x16, {base}, x16, lsl #{"bhwd".index(size)}
            ptrue p7.b, vl1
            {name}{size} {{ z31.{e} }}, p7/z, [x16{rest}]
            1: {load[0]}"""

    return re.sub(r"(ld1s?)(\w) { z\d+\.(\w) }, (p\d)/z, \[(x\d+)([^z\]]*)]", checked, assembly)


def test_nothing_is_read_under_another_memory_tag(tmp_path, monkeypatch):
    """The guards are single granules in the middle of a page."""
    monkeypatch.setattr("vdialects.toolchain.driver._GUARD", 16)
    platform = usable(tagging_machine())
    calls = [c for name in KERNELS for n in (0, 21, 77) for c in calls_of(name, n, gaps=())]
    reference = reference_of(SOURCE, "sve", calls, "exits.c")
    result = api.compile_source(SOURCE, "exits.c", api.Options("sve", vectorize="always"))

    def differences(assembly, placement, runner):
        sources = {"code.s": with_last_lanes_checked(assembly)}
        driver = Driver(platform, sources, reference.invocations, tmp_path, [placement])
        return reference.differences(driver.outcomes(runner))

    for placement in (Placement.BEFORE_GUARD, Placement.AFTER_GUARD):
        for runner in platform.runners:
            assert not differences(result.assembly, placement, runner)
    # The tags are really checked.
    assert differences(result.assembly.replace("ldff1", "ld1"), Placement.BEFORE_GUARD, "512 bits")


NEIGHBOURS = """
int trailing(const uint8_t *a) { int i = 0; while (a[i] * a[i + 2]) i++; return i; }
"""


def test_neon_reads_ahead_only_in_aligned_vectors(tmp_path, monkeypatch):
    monkeypatch.setattr("vdialects.toolchain.driver._GUARD", 16)
    platform = usable(tagging_machine())
    calls = [c for name in KERNELS for n in (0, 21, 47, 77) for c in calls_of(name, n, gaps=(1,))]
    calls += [Call("trailing", np.array([3] * n + [0], "u1")) for n in (2, 31, 32, 33, 70)]
    source = SOURCE + NEIGHBOURS
    reference = reference_of(source, "neon", calls, "exits.c")
    result = api.compile_source(source, "exits.c", api.Options("neon", vectorize="always"))
    assert vectorized(result) >= len(KERNELS)

    def differences(assembly, placement):
        sources = {"code.s": assembly}
        driver = Driver(platform, sources, reference.invocations, tmp_path, [placement])
        return reference.differences(driver.outcomes("128 bits"))

    for placement in (Placement.BEFORE_GUARD, Placement.AFTER_GUARD):
        assert not differences(result.assembly, placement)
    # The tags are really checked: vectors that start anywhere do fault.
    anywhere = re.sub(
        r"(and x\d+|tst)(, | )x\d+, #15$", r"\1\2xzr, #15", result.assembly, flags=re.M
    )
    assert differences(anywhere, Placement.BEFORE_GUARD)


def check_meaning(module, target):
    """The interpreter cuts first-faulting loads at random, and gives junk beyond a buffer."""
    calls = [call for name in KERNELS for call in calls_of(name, 45, gaps=(1,))]
    reference = reference_of(SOURCE, target, calls, "exits.c")
    verify(module)
    for vscale, counts in ((2, None), (4, UnevenCounts(3))):
        assert not reference.differences(reference.interpret(module, vscale=vscale, counts=counts))


KNOWN_EXTENTS = """
#include <stdint.h>
static uint8_t text[70];
static int16_t numbers[50];
int fill(int zero) {
  for (int i = 0; i < 70; i++) text[i] = i != zero;
  for (int i = 0; i < 50; i++) numbers[i] = i - zero;
  return 0;
}
int length(int from, int zero) {
  int i = from + fill(zero);
  while (text[i]) i++;
  return i;
}
int backwards(int from, int zero) {
  int i = 49 + fill(zero), sum = 0;
  for (; i >= from && numbers[i] > 0; i--) sum += numbers[i];
  return sum * 100 + i;
}
int on_the_stack(int from, int zero) {
  int32_t local[37];
  for (int i = 0; i < 37; i++) local[i] = i * i - zero;
  for (int i = from; i < 37; i++) {
    if (local[i] > 900) return -i;
    if (local[i] > 0 && numbers[i] == 3) return i;
  }
  return -1;
}
"""

MEMREF = """
func.func @clear_until(%a: memref<?xi32>, %stop: i32) -> index {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %found = scf.while (%i = %zero) : (index) -> index {
    %value = memref.load %a[%i] : memref<?xi32>
    %goes_on = arith.cmpi ne, %value, %stop : i32
    scf.condition(%goes_on) %i : index
  } do {
  ^body(%i: index):
    memref.store %stop, %a[%i] : memref<?xi32>
    %next = arith.addi %i, %one : index
    scf.yield %next : index
  }
  func.return %found : index
}
"""


def test_arrays_of_a_known_size(target):
    names = ("length", "backwards", "on_the_stack")
    calls = [Call(name, *each) for name in names for each in ((0, 0), (3, 21), (1, 48), (5, 69))]
    result = check_execution(KNOWN_EXTENTS, target, calls, file="x.c", vectorize="always")
    assert sum("up to the exit" in remark.message for remark in result.remarks) == 3


def test_a_memref_is_readable_up_to_its_size(target):
    calls = [
        Call("clear_until", np.arange(n, dtype="i4"), at) for n in (9, 38) for at in (0, n - 1)
    ]
    assert vectorized(check_execution(MEMREF, target, calls, vectorize="always")) == 1
    if target == "mve":
        check_stages(MEMREF, target, calls, vectorize="always")
