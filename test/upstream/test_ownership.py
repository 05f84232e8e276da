"""`memref.dealloc` frees the allocation, wherever the data starts and whatever way it came."""

import numpy as np
import pytest
from harness_upstream import compiled_by_llvm, run_in_place

from vdialects import api
from vdialects.transforms.exporting.exporter import export_mlir

# Each way leads from %a, which C made, to %m. %b is another memref, and %c is true.
WAYS = {
    "if": "%m = scf.if %c -> !m { scf.yield %a : !m } else { scf.yield %b : !m }",
    "switch": """%m = scf.index_switch %one -> !m case 1 { scf.yield %a : !m }
        default { scf.yield %b : !m }""",
    "for": """%m, %o = scf.for %i = %zero to %one step %one
        iter_args(%x = %b, %y = %a) -> (!m, !m) {
        scf.yield %y, %x : !m, !m }""",
    "while": """%m = scf.while (%x = %b, %go = %c) : (!m, i1) -> !m { scf.condition(%go) %x : !m }
        do { ^body(%y: !m): %no = arith.constant false scf.yield %a, %no : !m, i1 }""",
    "select": "%m = arith.select %c, %a, %b : !m",
    "branch": "cf.cond_br %c, ^on(%a : !m), ^on(%b : !m) ^on(%m: !m):",
    "cast": """%d = memref.cast %a : !m to memref<?xi8> %m = memref.cast %d : memref<?xi8> to !m""",
    "view": "%m = memref.view %a[%one][] : !m to !m",
    "returned": "%m = func.call @pick(%c, %a, %b) : (i1, !m, !m) -> !m",
    "view_returned": "%m = func.call @shift(%a) : (!m) -> !m",
}
ENDS = {
    **{name: f"{way}\n memref.dealloc %m : !m" for name, way in WAYS.items()},
    "callee": "func.call @drop(%a) : (!m) -> ()",
    "callees_callee": "func.call @pass_on(%c, %b, %a) : (i1, !m, !m) -> ()",
    "c_function": "func.call @release(%a) : (!m) -> ()",
}
SOURCE = """!m = memref<4xi8>
func.func private @make() -> !m attributes {llvm.emit_c_interface}
func.func private @release(!m) attributes {llvm.emit_c_interface}
func.func private @pick(%c: i1, %x: !m, %y: !m) -> !m {
  %m = arith.select %c, %x, %y : !m
  return %m : !m
}
func.func @shift(%x: !m) -> !m {
  %one = arith.constant 1 : index
  %m = memref.view %x[%one][] : !m to !m
  return %m : !m
}
func.func @drop(%x: !m) attributes {llvm.emit_c_interface} {
  memref.dealloc %x : !m
  return
}
func.func private @pass_on(%c: i1, %x: !m, %y: !m) {
  %m = scf.if %c -> !m { scf.yield %y : !m } else { scf.yield %x : !m }
  func.call @drop(%m) : (!m) -> ()
  return
}""" + "".join(
    f"""
func.func @by_{name}(%c: i1) {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = func.call @make() : () -> !m
  %b = memref.alloca() : !m
  {end}
  return
}}"""
    for name, end in ENDS.items()
)
CALLER = (
    """
struct memref { char *allocation, *data; long offset, size, stride; };
static char block[32];
static int *next;
void free(void *address) { *next++ = (char *)address - block + 100; }
void _mlir_ciface_make(struct memref *m) { *m = (struct memref){block, block + 16, 0, 4, 1}; }
void _mlir_ciface_release(struct memref *m) { free(m->allocation); }
void _mlir_ciface_drop(struct memref *), _mlir_ciface_shift(struct memref *, struct memref *);
void call(int *out) {
  struct memref m, shifted;
  next = out;
  _mlir_ciface_make(&m);
  _mlir_ciface_drop(&m);
  _mlir_ciface_shift(&shifted, &m);
  free(shifted.allocation);
"""
    + "".join(f"void by_{name}(_Bool); by_{name}(1);" for name in ENDS)
    + "}"
)


def check(target, code):
    names = ["wrapper", "result of a wrapper", *ENDS]
    calls = [("call", np.zeros(len(names), np.int32))]
    for [[freed]] in run_in_place(target, {"code.s": code, "caller.c": CALLER}, calls):
        assert dict(zip(names, freed.tolist())) == dict.fromkeys(names, 100)


@pytest.mark.scalar
def test_compiled(target):
    check(target, api.compile_source(SOURCE, "in.mlir", api.Options(target)).assembly)


def test_exported():
    module = api.compile_source(SOURCE, "in.mlir", api.Options("sve", stop_after="simplify")).module
    check("sve", compiled_by_llvm(export_mlir(module), "sve"))
