"""What cannot be imported is refused at its line, also where xDSL's verifiers accept it."""

import pytest

from vdialects.diagnostics import CompileError

ARGUMENTS = "%m: memref<4x4xf32>, %i: index, %c: i1, %x: f32"
INTEGERS = "%v = arith.constant dense<1> : vector<4xi32>"
CORNER = "%v = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<4x4xf32> to"
ROW = "%v = vector.broadcast %x : f32 to vector<4xf32>"
GAPPED = "memref<2x2xf32, strided<[4, 1]>>"

# The third line of a function with ARGUMENTS, and what its error says.
# fmt: off
BODIES = [
    ("%h = arith.constant 1.0 : f80", "type f80 is not supported"),
    ("%w = arith.constant 1 : i128", "type i128 is not supported"),
    ("%t = arith.constant dense<1> : tensor<4xi8>", "bufferize first"),
    ("%v = arith.constant dense<1> : vector<[2]x[2]xi8>", "one scalable dimension at most"),
    ("%v = arith.constant dense<1> : vector<70x70x2xi8>"
        " %w = arith.addi %v, %v : vector<70x70x2xi8>", "tile it first"),
    ("%v = vector.broadcast %x : f32 to vector<2x[4]xf32>"
        " %w = vector.shape_cast %v : vector<2x[4]xf32> to vector<[8]xf32>", "splits or joins"),
    (f"{ROW} %w = vector.broadcast %v : vector<4xf32> to vector<8xf32>", "do not go together"),
    (f"{ROW} %w = vector.extract %v[4] : f32 from vector<4xf32>", "do not go together"),
    (f"{ROW} %w = vector.reduction <xor>, %v : vector<4xf32> into f32", "no way to reduce"),
    ("%v = vector.load %m[%i] : memref<4x4xf32>, vector<4xf32>", "needs 2 indices, not 1"),
    ("%v = vector.create_mask %i : vector<4x4xi1>", "do not go together"),
    ('%v = "vector.extract"() : () -> f32', "wrong number of operands"),
    ("vector.print punctuation <dash>", "punctuation must be one of"),
    ('"vector.print"(%x, %x) : (f32, f32) -> ()', "one value at most"),
    ("vector.print %m : memref<4x4xf32>", "not a memref"),
    ("%v = ub.poison : vector<[2]x2xf32> vector.print %v : vector<[2]x2xf32>", "to be the last"),
    (f"{INTEGERS} %w = vector.bitcast %v : vector<4xi32> to vector<4xi8>", "same bits"),
    (f"{INTEGERS} %w:2 = vector.scan <add>, %v, %v {{inclusive = true, reduction_dim = 0}}"
     " : vector<4xi32>, vector<4xi32>", "all but the scanned dimension"),
    (f"{INTEGERS} vector.mask %v {{ vector.print }} : vector<4xi32>", "cannot mask vector.print"),
    ("%v = arith.constant 1 : i4 %w = math.ctlz %v : i4", "8, 16, 32 and 64 bits only"),
    ("%v = memref.realloc %m : memref<4x4xf32> to memref<8x4xf32>", "needs one dimension"),
    ("%v = vector.type_cast %m : memref<4x4xf32> to memref<vector<4x2xf32>>", "not laid out alike"),
    ("%z = complex.constant [1.0, 2.0] : complex<f32>", "two floats of the type"),
    ("%z = complex.bitcast %x : f32 to complex<f32>", "cannot be cast"),
    ("%f = func.constant @tanhf : () -> ()", "does not have the type"),
    ('"func.call_indirect"(%x) : (f32) -> ()', "must be a function of the type"),
    ("%z = complex.neg %x : f32", "expected a complex number"),
    ("%z = ub.poison : complex<i32>", "must be floats"),
    ("%t = tensor.empty() : tensor<4xf32>", "mlir-opt --one-shot-bufferize="),
    ("%t = scf.forall (%j) in (4) shared_outs(%o = %m) -> tensor<4xf32> {}", "one-shot-bufferize"),
    ("linalg.fill_rng_2d ins(%x : f32) outs(%m : memref<4x4xf32>)", "generalize-named-ops"),
    ("linalg.dot ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>)", "needs 3 operands"),
    ("%v = arith.constant dense_resource<gone> : vector<4xf32>", "does not hold the resource gone"),
    ("cf.cond_br %c, ^a, ^b ^a: cf.br ^b ^b: cf.cond_br %c, ^a, ^end ^end:", "another entry"),
    ("%v = memref.alloca() : memref<4xvector<4xi4>>", "memref of vector<4xi4> is not"),
    ("%v = memref.alloca() : memref<4xf32, affine_map<(d) -> (d mod 2)>>", "not strided"),
    ("%v = memref.alloc() : memref<1073741824x1073741824x1073741824xi8>", "too (many|large)"),
    ("%v = vector.load %m[%i, %i] : memref<4x4xf32>, vector<4xi32>", "cannot be read"),
    ("%v = affine.load %m[%i] : memref<4x4xf32>", "needs 2 indices, not 1"),
    ("%v = affine.apply affine_map<(d) -> (d mod 0)>(%i)", "positive constant"),
    ("affine.for %j = 0 to 4 step 0 {}", "step must be positive"),
    ("%r = scf.if %c -> (f32) { scf.yield %x : f32 }", "needs an else region"),
    ("%r = scf.if %c -> (f32) { scf.yield %i : index } else { scf.yield %x : f32 }",
        r"must give \(f32\), not \(index\)"),
    ("%k = arith.constant 2 : index %n = memref.dim %m, %k : memref<4x4xf32>", "no dimension 2"),
    ("%g = memref.get_global @missing : memref<4xf32>", "no memref.global @missing"),
    ("%v = memref.cast %m : memref<4x4xf32> to memref<5x4xf32>", "cannot be memref<5x4xf32>"),
    ("%v = memref.cast %m : memref<4x4xf32> to memref<4x4xi32>", "does not agree"),
    ("%v = memref.cast %m : memref<4x4xf32> to memref<*xi32>", "of one element type"),
    ("%v = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<4x4xf32> to memref<4xf32>", "cannot be"),
    (f"{CORNER} memref<2x2xf32>", "cannot be"),
    (f"{CORNER} {GAPPED} %w = memref.collapse_shape %v [[0, 1]] : {GAPPED} into memref<4xf32>",
        "gaps"),
    ("%d = memref.alloc(%i) : memref<4x?xf32> %v = memref.subview %d[0, 0] [2, %i] [2, 1]"
        " : memref<4x?xf32> to memref<2x?xf32>", "needs a strided layout"),
    ("%e = math.tanh %x : f32", "rename the module's @tanhf"),
]
# fmt: on


@pytest.mark.parametrize(("line", "message"), BODIES)
def test_bad_op(imported, line, message):
    with pytest.raises(CompileError, match=message) as caught:
        imported(f"func.func @tanhf({ARGUMENTS}) {{\n\n{line}\nreturn\n}}")
    assert caught.value.location.line == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("func.func private @f(tensor<4xf32>)", "is a tensor; bufferize first"),
        ("func.func private @f(i65)", "type i65 is not supported"),
        ("func.func private @f(complex<f32>)", "C would pass a complex<f32> in another way"),
        ("func.func private @f(i4 {llvm.zeroext})", "cannot be extended"),
        ("%x = arith.constant 1 : i32", "holds functions and globals"),
        (
            "func.func private @f() attributes {llvm.emit_c_interface}"
            " func.func private @_mlir_ciface_f(i32)",
            "@_mlir_ciface_f is already defined",
        ),
    ],
)
def test_bad_top_level_op(imported, line, message):
    with pytest.raises(CompileError, match=message) as caught:
        imported(f"\n{line}")
    assert caught.value.location.line == 2


def test_pointer_of_the_other_width(imported, bits):
    with pytest.raises(CompileError, match=f"pointers have {bits} bits"):
        imported(f"func.func private @f(!vloop.ptr<{96 - bits}>)")


@pytest.mark.parametrize("bits", [32])
def test_index_constant_beyond_32_bits(imported):
    with pytest.raises(CompileError, match="4294967296 does not fit in 32 bits"):
        imported("func.func @f() { %x = arith.constant 4294967296 : index return }")


def test_imported_ops_keep_their_source_lines(imported):
    module = imported("""func.func @f(%m: memref<4xf32>) {
      affine.for %i = 0 to 4 {
        %x = affine.load %m[%i] : memref<4xf32>
      }
      linalg.sqrt ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
      return
    }""")
    wanted = ("vloop.for", "vloop.load", "vloop.sqrt")
    assert [op.location.line.data for op in module.walk() if op.name in wanted] == [2, 3, 5, 5, 5]


_NARROW = "func.func private @g(i8) func.func @f(%x: i8) {"
# fmt: off
ATTRIBUTES = [
    ("func.func private @f(!vloop.ptr {llvm.byval = i64})", "'llvm.byval' is not supported"),
    ("func.func private @f() -> (i64 {llvm.inreg})", "'llvm.inreg' is not supported"),
    ("func.func private @f(f64) attributes {func.varargs = true}", "'func.varargs' is not"),
    ("func.func private @f() attributes {arm_streaming}", "'arm_streaming' is not supported"),
    ("func.func private @f() attributes {llvm.linkage = #llvm.linkage<extern_weak>}", "linkage"),
    (f"{_NARROW} call @g(%x) {{CConv = 8}} : (i8) -> () return }}", "'CConv' is not supported"),
    (f"{_NARROW} call @g(%x) {{arg_attrs = [{{llvm.signext}}]}} : (i8) -> () return }}", "too"),
    ("module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i32>} {func.func private @f()}",
        "gives index 16 bits"),
    ('module attributes {llvm.data_layout = "E-m:e"} {func.func private @f()}', "big-endian"),
    ("func.func @f(%x: f64) { %y = arith.truncf %x {roundingmode = 1 : i32} : f64 to f32 return }",
        "round to nearest even"),
    ("func.func private @g(memref<?xi8>)"
        " func.func @f(%p: !vloop.ptr) { vloop.call @g(%p) return }", "does not fit its callee"),
]
# fmt: on


@pytest.mark.parametrize(("text", "message"), ATTRIBUTES)
def test_what_would_change_the_meaning_is_refused(imported, text, message):
    with pytest.raises(CompileError, match=message) as refusal:
        imported("\n" + text)
    assert refusal.value.location.line == 2
