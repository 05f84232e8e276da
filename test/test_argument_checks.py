"""A function refuses arrays that do not fit before it runs, and frees the memrefs it returns."""

import ctypes

import numpy as np
import pytest
from commands import tool, vdc

from vdialects import api

V, M, TILE = "memref<?xf32>", "memref<?x?xf32>", "memref<?xf32, strided<[1], offset: ?>>"
MLIR = f"""
func.func @product(%a: {M}, %b: {M}, %c: {M}) {{
  linalg.matmul ins(%a, %b : {M}, {M}) outs(%c : {M})
  return
}}
func.func @strided(%x: {V}, %w: {V}, %y: {V}) {{
  linalg.generic {{iterator_types = ["parallel", "reduction"], indexing_maps = [
      affine_map<(i, k) -> (2 * i + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}}
      ins(%x, %w : {V}, {V}) outs(%y : {V}) {{
    ^bb0(%p: f32, %q: f32, %r: f32):
      linalg.yield %p : f32
  }}
  return
}}
func.func @cyclic(%x: {V}, %y: {V}) {{
  linalg.generic {{iterator_types = ["parallel"],
      indexing_maps = [affine_map<(i) -> (i mod 4)>, affine_map<(i) -> (i)>]}}
      ins(%x : {V}) outs(%y : {V}) {{
    ^bb0(%p: f32, %r: f32):
      linalg.yield %p : f32
  }}
  return
}}
func.func @sums(%x: {M}, %y: {V}) {{
  linalg.reduce {{ arith.addf }} ins(%x : {M}) outs(%y : {V}) dimensions = [1]
  return
}}
func.func private @move(%from: {TILE}, %to: {TILE}) {{
  memref.copy %from, %to : {TILE} to {TILE}
  return
}}
func.func @tiled(%x: {V}, %y: {V}) {{
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = memref.dim %x, %c0 : {V}
  scf.for %i = %c0 to %n step %c4 {{
    %k = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %from = memref.subview %x[%i] [%k] [1] : {V} to {TILE}
    %to = memref.subview %y[%i] [%k] [1] : {V} to {TILE}
    func.call @move(%from, %to) : ({TILE}, {TILE}) -> ()
  }}
  return
}}
func.func @maybe(%wanted: i1, %x: {TILE}, %y: {TILE}) {{
  scf.if %wanted {{
    func.call @move(%x, %y) : ({TILE}, {TILE}) -> ()
  }}
  return
}}
func.func @pairs(%n: index, %y: {V}) {{
  %one = arith.constant 1.0 : f32
  %rows = memref.reinterpret_cast %y to offset: [0], sizes: [%n, 2], strides: [2, 1]
    : {V} to memref<?x2xf32>
  linalg.fill ins(%one : f32) outs(%rows : memref<?x2xf32>)
  return
}}
func.func @square(%y: {V}) {{
  %one = arith.constant 1.0 : f32
  %four = memref.cast %y : {V} to memref<4xf32>
  linalg.fill ins(%one : f32) outs(%four : memref<4xf32>)
  return
}}"""
C = """
struct point { float x, y; int id; };
struct shape { char name[4]; struct point corners[2]; union { int i; float f; } extra; };
struct pair { float re, im; };
float first(float **rows) { return rows[0][0]; }
int id(const struct point *p) { return p->id; }
int last(const struct shape *s) { return s->corners[1].id; }
float im(const struct pair *p) { return p->im; }
void fixed(float y[static 4]) { y[3] = 1; }
void twice(int n, float y[static restrict 2 * n + 1]) { y[2 * n] = 1; }
void grid(unsigned char n, long m, float y[static n][m]) { y[n - 1][m - 1] = 1; }
void hint(float y[100]) { y[0] = 1; }
"""


def load(source, name):
    tool("clang", "as")
    return api.load(source, name, api.Options("avx2", vectorize="never"))


@pytest.fixture(scope="module", params=[load, api.interpret])
def functions(request):
    return {**request.param(C, "k.c"), **request.param(MLIR, "k.mlir")}


@pytest.mark.parametrize(
    ("name", "others", "right", "wrong", "message"),
    [
        ("product", [(4, 3), (3, 5)], (4, 5), (4, 2), "dimension 1 of %c is 2, but dimension 1 of"),
        ("strided", [(9,), (3,)], (4,), (5,), "dimension 0 of %x is 9, but it is accessed at 10"),
        ("cyclic", [(3,)], (3,), (5,), "accessed at 3"),
        ("sums", [(4, 3)], (4,), (3,), "linalg.reduce at line 25"),
        ("tiled", [(50,)], (50,), (49,), "dimension 0 of %y is 49, but the view goes to 49"),
        ("maybe", [True, (5,)], (5,), (3,), "%to has the shape [3], but %from has [5]"),
        ("pairs", [3], (6,), (5,), "%y has 5 elements, but the view goes to 5"),
        ("square", [], (4,), (3,), "has the shape [3], not [4]"),
        ("fixed", [], (5,), (3,), "'y' of fixed needs at least 4 elements, not 3"),
        ("twice", [3], (7,), (6,), "at least 7 elements"),
        ("grid", [200, 2], (400,), (199, 2), "at least 400 elements"),
        ("grid", [2, 3], (2, 3), (3, 2), "3 elements along axis 1, not 2"),
    ],
)
def test_an_output_must_fit(functions, name, others, right, wrong, message):
    inputs = [np.ones(it, "f") if isinstance(it, tuple) else it for it in others]
    functions[name](*inputs, output := np.zeros(right, "f"))
    assert output.any()
    room = np.zeros(1000, "f")
    with pytest.raises(api.ArgumentError) as caught:
        functions[name](*inputs, room[: np.prod(wrong)].reshape(wrong))
    assert message in caught.value.message and not room.any()


def test_only_what_the_call_needs_is_asked_for(functions):
    functions["maybe"](False, np.ones(5, "f"), short := np.zeros(3, "f"))
    functions["hint"](short)
    assert short.tolist() == [1, 0, 0]
    with pytest.raises(api.ArgumentError, match="cannot be null"):
        functions["fixed"](None)


def test_records_need_the_members_of_the_struct(functions):
    point = np.dtype([("x", "f4"), ("y", "f4"), ("id", "i4")])
    shapes = np.zeros(1, [("name", "S4"), ("corners", point, 2), ("extra", "f4")])
    shapes["corners"][0, 1] = (1, 2, 3)
    assert functions["last"](shapes) == functions["last"](shapes.view("u1")) == 3
    assert functions["im"](np.complex64([2j])) == functions["im"](np.float32([0, 2])) == 2
    for name, dtype, message in [
        ("id", [("y", "f4"), ("x", "f4"), ("id", "i4")], "'x' at byte 0, not at byte 4"),
        ("id", "f4,f4,f4", "int32 'id' at byte 8, not float32"),
        ("id", "f4,f4,>i4", "not >i4"),
        ("id", {"names": ["x", "y"], "formats": ["f4", "f4"], "itemsize": 12}, "gap"),
        ("id", "f4", "not float32"),
        ("id", "u1", "needs records of 12 bytes, not 6 in all"),
        ("last", [("name", "S4"), ("corners", "f4", 6), ("extra", "i4")], r"'corners\[0\].id'"),
    ]:
        with pytest.raises(api.ArgumentError, match=message):
            functions[name](np.zeros(6, dtype))


def test_a_pointer_to_pointers_takes_addresses():
    first, row = load(C, "k.c").first, np.float32([7])
    assert first(np.array([row.ctypes.data], np.uintp)) == 7
    for rows in (np.ones((2, 2), "f"), np.zeros((2, 2), np.intp), np.arange(4)):
        with pytest.raises(api.ArgumentError, match="'rows' of first points to pointers"):
            first(rows)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("k.mlir --function=product ones:2x3 ones:3x2 zeros:2x1", "do not fit the linalg.matmul"),
        ("k.c --function=twice 3 zeros:6", "needs at least 7 elements"),
        ("k.c --function=first f32:ones:2x2", "points to pointers"),
        ("k.c --function=id i32:[1,2]", "needs records of 12 bytes"),
    ],
)
def test_vdc_run_makes_the_same_checks(scratch, words, message):
    scratch("k.c", C), scratch("k.mlir", MLIR)
    done = vdc("run", *words.split(), "-t", "avx2")
    assert done.status == 1 and message in done.errors


BIG = "memref<25000xf32>"
RETURNING = f"""
memref.global "private" @table : {BIG} = dense<2.0>
func.func @either(%new: i1, %own: i1, %x: {BIG}) -> ({BIG}, {BIG}) {{
  %table = memref.get_global @table : {BIG}
  %old = arith.select %own, %x, %table : {BIG}
  %r = scf.if %new -> {BIG} {{
    %block = memref.alloc() {{alignment = 64}} : {BIG}
    %c0 = arith.constant 0 : index
    %one = arith.constant 1.0 : f32
    memref.store %one, %block[%c0] : {BIG}
    scf.yield %block : {BIG}
  }} else {{
    scf.yield %old : {BIG}
  }}
  return %r, %r : {BIG}, {BIG}
}}
func.func @inside() -> memref<2xf32> {{
  %bytes = memref.alloc() : memref<100000xi8>
  %at = arith.constant 64 : index
  %view = memref.view %bytes[%at][] : memref<100000xi8> to memref<2xf32>
  %five = arith.constant 5.0 : f32
  linalg.fill ins(%five : f32) outs(%view : memref<2xf32>)
  return %view : memref<2xf32>
}}"""


def heap_in_use():
    class Counts(ctypes.Structure):
        _fields_ = (("before", ctypes.c_size_t * 7), ("used", ctypes.c_size_t * 3))

    count = ctypes.CDLL(None).mallinfo2
    count.restype = Counts
    return count().used[0]


@pytest.mark.parametrize("make", [load, api.interpret])
def test_returned_blocks_are_freed_once_and_nothing_else_is(make):
    library, x = make(RETURNING, "k.mlir"), np.full(25000, 3, "f")
    kept, before = library.either(True, True, x), heap_in_use()
    for _ in range(100):
        assert library.either(True, False, x)[1][0] == 1
        assert library.either(False, True, x)[1][0] == 3
        assert library.either(False, False, x)[1][0] == 2
        assert library.inside().tolist() == [5, 5]
    assert heap_in_use() - before < 3_000_000 and kept[0][0] == 1
