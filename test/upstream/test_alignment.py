"""Accesses with an `alignment` below their elements' size work at any such address."""

import re

import numpy as np
import pytest
from harness import Call, check_execution, check_stages

from vdialects import api

LOW = "{alignment = ALIGN}"
LOAD = f"%v = vector.load %from[%zero] {LOW} : MEMORY, VECTOR"
STORE = f"vector.store %v, %to[%zero] {LOW} : MEMORY, VECTOR"
MASKED = f"%on, %other {LOW} : MEMORY, MASK, VECTOR"
INDEXED = f"[%zero] [%places], %on, %other {LOW} : MEMORY, vector<4xi32>, MASK, VECTOR"
BODIES = {
    "scalar": f"""%x = memref.load %from[%one] {LOW} : MEMORY
      memref.store %x, %to[%zero] {LOW} : MEMORY""",
    "generic": f"""%x = "memref.load"(%from, %one) <{LOW}> : (MEMORY, index) -> TYPE
      "memref.store"(%x, %to, %zero) <{LOW}> : (TYPE, MEMORY, index) -> ()""",
    "loop": f"""scf.for %i = %zero to %n step %one {{
        %x = memref.load %from[%i] {LOW} : MEMORY
        memref.store %x, %to[%i] {LOW} : MEMORY
      }}""",
    "whole": f"{LOAD}\n{STORE}",
    "forwarded": f"""scf.for %i = %zero to %eight step %four {{
        %next = arith.addi %i, %four : index
        %v = vector.load %to[%i] {LOW} : MEMORY, VECTOR
        vector.store %v, %to[%next] {LOW} : MEMORY, VECTOR
      }}""",
    "masked_load": f"%v = vector.maskedload %from[%zero], {MASKED} into VECTOR\n{STORE}",
    "masked_store": f"{LOAD}\nvector.maskedstore %to[%zero], {MASKED.replace('other', 'v')}",
    "expand": f"%v = vector.expandload %from[%zero], {MASKED} into VECTOR\n{STORE}",
    "compress": f"{LOAD}\nvector.compressstore %to[%zero], {MASKED.replace('other', 'v')}",
    "gather": f"%v = vector.gather %from{INDEXED} into VECTOR\n{STORE}",
    "scatter": f"{LOAD}\nvector.scatter %to{INDEXED.replace('other', 'v')}",
}
FUNCTION = """
func.func @NAME(%a: memref<?xi8>, %b: memref<?xi8>, %skip: index, %n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %eight = arith.constant 8 : index
  %on = arith.constant dense<[true, false, true, true]> : MASK
  %places = arith.constant dense<[3, 0, 7, 1]> : vector<4xi32>
  %other = arith.constant dense<NOUGHT> : VECTOR
  %from = memref.view %a[%skip][] : memref<?xi8> to MEMORY
  %to = memref.view %b[%skip][] : memref<?xi8> to MEMORY
  BODY
  return
}
"""


def source_of(type, alignment, names=BODIES):
    text = "".join(FUNCTION.replace("NAME", name).replace("BODY", BODIES[name]) for name in names)
    words = {"MEMORY": "memref<16xTYPE>", "VECTOR": "vector<4xTYPE>", "MASK": "vector<4xi1>"}
    words |= {"TYPE": type, "ALIGN": str(alignment), "NOUGHT": "0.0" if type[0] == "f" else "0"}
    for word, meaning in words.items():
        text = text.replace(word, meaning)
    return text


def calls_at(skip):
    a, b = np.arange(140, dtype=np.int8) % 100, np.arange(140, dtype=np.int8) % 7
    return [Call(name, a, b, skip, 13) for name in BODIES]


@pytest.mark.parametrize("target", ["rvv", "avx2"])
def test_every_access_works_at_an_odd_address(target):
    check_execution(source_of("f32", 1), target, calls_at(1))


def accesses_outside_the_frame(function):
    in_frame = {"sp"}
    for name, operands in re.findall(r"\t([a-z]\S*) (.*)", function):
        if re.match(r"v?(ld|st)", name):
            if re.search(r"\[(\w+)|(\w+)!", operands)[0].strip("[!") not in in_frame:
                yield name
        elif moved := re.match(r"(r\d+), (\w+)", operands):
            (in_frame.add if moved[2] in in_frame else in_frame.discard)(moved[1])


@pytest.mark.parametrize(("type", "alignment"), [("f32", 1), ("f16", 1), ("i32", 2)])
def test_mve_uses_no_access_that_needs_more(type, alignment):
    """QEMU lets a misaligned vector access pass, but the core faults."""
    source = source_of(type, alignment)
    assembly = check_execution(source, "mve", calls_at(alignment), vectorize="always").assembly
    letters, bits = {1: ("b", "8"), 2: ("[bh]", "(8|16)")}[alignment]
    allowed = rf"v?(ld|st)rs?{letters}|v(ld|st)[24]\d\.{bits}"
    for function in assembly.split(".globl")[1:]:
        names = list(accesses_outside_the_frame(function))
        assert names and all(re.match(allowed, name) for name in names), function


def test_the_stages_keep_it():
    check_stages(source_of("i32", 2, ("loop", "forwarded")), "mve", calls_at(2)[2:5:2])


def test_an_alignment_is_a_power_of_two():
    with pytest.raises(api.CompileError, match="the alignment 3 is no power of two"):
        api.compile_source(source_of("f32", 3, ["scalar"]), "k.mlir", api.Options("mve"))
