"""Imported memrefs address the elements that NumPy's views address."""

import numpy as np
import pytest

STRIDED = "memref<?x?xi32, strided<[?, ?], offset: ?>>"


def numbered(*shape):
    return np.arange(np.prod(shape), dtype=np.int32).reshape(shape)


def contents(load, source, array, op, result, shape, *numbers):
    """The elements of the view that `op` makes of %a. It may use %x and %y."""
    dense = f"memref<{'?x' * len(shape)}i32>"
    identity = "affine_map<({0}) -> ({0})>".format(", ".join(f"d{d}" for d in range(len(shape))))
    kinds = ", ".join(['"parallel"'] * len(shape))
    f = load(f"""func.func @f(%a: {source}, %out: {dense}, %x: index, %y: index) {{
      %view = {op} {result}
      linalg.generic {{indexing_maps = [{identity}, {identity}], iterator_types = [{kinds}]}}
          ins(%view : {result}) outs(%out : {dense}) {{
      ^body(%element: i32, %old: i32):
        linalg.yield %element : i32
      }}
      return
    }}""")
    f(array, out := np.full(shape, -1, np.int32), *(*numbers, 0, 0)[:2])
    return out


A = numbered(6, 8)
# The source's type, its array, the op, the result's type, the wanted view, and %x and %y.
# fmt: off
VIEWS = {
    "dynamic layout": (STRIDED, A[5:0:-2, 1::3], "memref.cast %a : @ to", STRIDED, A[5:0:-2, 1::3]),
    "cast forgets": ("memref<6x8xi32>", A, "memref.cast %a : @ to", STRIDED, A),
    "cast learns": (STRIDED, A, "memref.cast %a : @ to", "memref<6x?xi32>", A),
    "subview": ("memref<?x?xi32>", A, "memref.subview %a[%x, 1] [2, %y] [2, 2] : @ to",
        "memref<2x?xi32, strided<[?, 2], offset: ?>>", A[3::2, 1:7:2], 3, 3),
    "whole rows": ("memref<?x8xi32>", A, "memref.subview %a[0, 0] [%x, 8] [1, 1] : @ to",
        "memref<?x8xi32>", A[:4], 4),
    "column": ("memref<6x8xi32>", A, "memref.subview %a[1, 3] [4, 1] [1, 1] : @ to",
        "memref<4xi32, strided<[8], offset: 11>>", A[1:5, 3]),
    "row": (STRIDED, A.T, "memref.subview %a[%x, 0] [1, %y] [1, 1] : @ to",
        "memref<?xi32, strided<[?], offset: ?>>", A[:5, 2], 2, 5),
    "one of two units": ("memref<2x3x8xi32>", A.reshape(2, 3, 8),
        "memref.subview %a[1, 2, 0] [1, 1, 8] [1, 1, 1] : @ to",
        "memref<1x8xi32, strided<[8, 1], offset: 40>>", A[5:]),
    "reinterpret": ("memref<6x8xi32>", A,
        "memref.reinterpret_cast %a to offset: [%x], sizes: [2, 3], strides: [1, %y] : @ to",
        "memref<2x3xi32, strided<[1, ?], offset: ?>>", A[1:4, 1:3].T, 9, 8),
    "expand": ("memref<?x8xi32>", A,
        "memref.expand_shape %a [[0, 1], [2, 3]] output_shape [%x, 2, 2, 4] : @ into",
        "memref<?x2x2x4xi32>", A.reshape(3, 2, 2, 4), 3),
    "collapse": ("memref<?x?x?xi32>", A.reshape(2, 3, 8),
        "memref.collapse_shape %a [[0], [1, 2]] : @ into", "memref<?x?xi32>", A.reshape(2, 24)),
    "collapse over a unit": (STRIDED, A[:, 2:3], "memref.collapse_shape %a [[0, 1]] : @ into",
        "memref<?xi32, strided<[?], offset: ?>>", A[:, 2]),
    "bytes": ("memref<192xi8>", A.reshape(-1).view(np.int8), "memref.view %a[%x][%y] : @ to",
        "memref<?x8xi32>", A[1:3], 32, 2),
}
# fmt: on


@pytest.mark.parametrize("name", VIEWS)
def test_view(load, name):
    source, array, op, result, wanted, *numbers = VIEWS[name]
    found = contents(load, source, array, op.replace("@", source), result, wanted.shape, *numbers)
    np.testing.assert_array_equal(found, wanted)


def test_dim_copy_and_metadata(load):
    f = load(f"""
    func.func @f(%a: {STRIDED}, %b: memref<?x?xi32>, %d: index) -> (index, index, index) {{
      memref.copy %a, %b : {STRIDED} to memref<?x?xi32>
      %size = memref.dim %a, %d : {STRIDED}
      %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %a : {STRIDED}
          -> memref<i32>, index, index, index, index, index
      return %size, %offset, %strides#0 : index, index, index
    }}""")
    a, b = A[1::2, 3:], np.zeros((3, 5), np.int32)
    assert f(a, b, 0) + f(a, b, 1) == [3, 11, 16, 5, 11, 16]
    np.testing.assert_array_equal(b, a)


def test_memrefs_pass_through_calls_loops_and_branches(load):
    f = load(f"""func.func private @corner(%m: {STRIDED}) -> (i32, index) {{
      %c1 = arith.constant 1 : index
      %x = memref.load %m[%c1, %c1] : {STRIDED}
      %n = memref.dim %m, %c1 : {STRIDED}
      return %x, %n : i32, index
    }}
    func.func @f(%a: {STRIDED}, %b: {STRIDED}, %swaps: index, %first: i1) -> (i32, index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %p, %q = scf.for %i = %c0 to %swaps step %c1 iter_args(%x = %a, %y = %b)
          -> ({STRIDED}, {STRIDED}) {{
        scf.yield %y, %x : {STRIDED}, {STRIDED}
      }}
      %m = scf.if %first -> {STRIDED} {{
        scf.yield %p : {STRIDED}
      }} else {{
        %other = arith.select %first, %p, %q : {STRIDED}
        scf.yield %other : {STRIDED}
      }}
      %x, %n = func.call @corner(%m) : ({STRIDED}) -> (i32, index)
      return %x, %n : i32, index
    }}""")
    views = A[2:, ::2], A.T[1:]
    for swaps in range(3):
        for first in (0, 1):
            wanted = views[(swaps + 1 - first) % 2]
            assert f(*views, swaps, first) == [wanted[1, 1], wanted.shape[1]]


def test_booleans_are_bytes(load):
    f = load("""func.func @f(%a: memref<4xi1>) {
      %true = arith.constant true
      affine.for %i = 0 to 4 {
        %x = affine.load %a[%i] : memref<4xi1>
        %y = arith.xori %x, %true : i1
        affine.store %y, %a[%i] : memref<4xi1>
      }
      return
    }""")
    f(a := np.array([True, False, False, True]))
    assert a.tobytes() == b"\0\1\1\0"


@pytest.mark.parametrize(
    ("type", "values", "wanted"),
    [
        ("i16", "[1, -2, 3]", [1, -2, 3]),
        ("index", "[1, -2, 3]", [1, -2, 3]),
        ("i1", "[true, false, true]", [1, 0, 1]),
        ("f64", "0.25", [0.25] * 3),
        ("f32", "[0xFF800000, 1.5, 0x3F800000]", [-np.inf, 1.5, 1.0]),
        ("f32", "0xFF800000", [-np.inf] * 3),
        ("i16", '"0x010002000300"', [1, 2, 3]),
        ("i16", '"0x0700"', [7, 7, 7]),
    ],
)
def test_constant_global(load, type, values, wanted):
    f = load(f"""memref.global "private" constant @table : memref<3x{type}> = dense<{values}>
    func.func @f(%i: index) -> {type} {{
      %table = memref.get_global @table : memref<3x{type}>
      %x = memref.load %table[%i] : memref<3x{type}>
      return %x : {type}
    }}""")
    found = f(0) + f(1) + f(2)
    assert (list(map(bool, found)) if type == "i1" else found) == wanted


def test_global_keeps_its_value_between_calls(load):
    f = load("""memref.global @last : memref<i32> = uninitialized {alignment = 64}
    func.func @f(%new: i32) -> i32 {
      %last = memref.get_global @last : memref<i32>
      %old = memref.load %last[] : memref<i32>
      memref.store %new, %last[] : memref<i32>
      return %old : i32
    }""")
    f(5)
    assert f(6) == [5]


@pytest.mark.parametrize("op", ["alloc", "alloca"])
@pytest.mark.parametrize("alignment", [4, 256])
@pytest.mark.parametrize("rows", ["?", "5"])
def test_allocation_is_large_and_aligned_enough(load, op, alignment, rows):
    type = f"memref<{rows}x3xi32>"
    f = load(f"""func.func @f(%n: index, %x: i32) -> (i32, index) {{
      %m = memref.{op}({"%n" * (rows == "?")}) {{alignment = {alignment}}} : {type}
      linalg.fill ins(%x : i32) outs(%m : {type})
      %last = affine.load %m[4, 2] : {type}
      %address = memref.extract_aligned_pointer_as_index %m : {type} -> index
      {f"memref.dealloc %m : {type}" * (op == "alloc")}
      return %last, %address : i32, index
    }}""")
    last, address = f(5, 42)
    assert (last, address % alignment) == (42, 0)


def test_loop_frees_its_allocas(load):
    text = """func.func @f(%n: index, %x: i8) -> i8 {
      %r = affine.for %i = 0 to 100 iter_args(%old = %x) -> i8 {
        %m = memref.alloca(%n) : memref<?xi8>
        memref.store %old, %m[%i] : memref<?xi8>
        %new = memref.load %m[%i] : memref<?xi8>
        affine.yield %new : i8
      }
      return %r : i8
    }"""
    assert load(text, memory_limit=1 << 20)(100_000, 7) == [7]


def test_alloca_that_outlives_its_iteration_is_a_new_one_each_time(load, index):
    f = load("""func.func @f(%first: memref<index>) {
      %last = affine.for %i = 1 to 4 iter_args(%previous = %first) -> memref<index> {
        %m = memref.alloca() : memref<index>
        memref.store %i, %m[] : memref<index>
        %old = memref.load %previous[] : memref<index>
        memref.store %old, %first[] : memref<index>
        affine.yield %m : memref<index>
      }
      return
    }""")
    f(first := np.zeros((), index))
    assert first == 2
