"""Buffers, the stack, the heap, globals, and arrays as arguments."""

import numpy as np
import pytest
from harness_ir import parse

from vdialects.interpreter import Interpreter, InterpreterError, Pointer


@pytest.fixture(params=[32, 64])
def load(request):
    """Makes an interpreter from text in which PTR is a pointer and WORD an integer as wide."""

    def load(text, **options):
        text = text.replace("PTR", f"!vloop.ptr<{request.param}>").replace(";", "\n")
        return Interpreter(parse(text.replace("WORD", f"i{request.param}")), **options)

    return load


COPY = """
func.func @copy(%to: PTR, %from: PTR, %bytes: WORD) {
  %zero = vloop.const 0 : WORD; %four = vloop.const 4 : WORD
  vloop.for %i = %zero until %bytes step %four {
    %p = vloop.ptradd %from, %i : PTR; %q = vloop.ptradd %to, %i : PTR
    %v = vloop.load %p : i32; vloop.store %v, %q
  }
  func.return
}"""


def test_views_of_one_array_alias(load):
    x = np.arange(6, dtype=np.int32)
    load(COPY).call("copy", x[2:], x[:4], 16)
    assert x.tolist() == [0, 1, 0, 1, 0, 1]


def test_a_view_is_bounded_by_itself_and_not_by_its_base(load):
    x = np.arange(10, dtype=np.int32)
    with pytest.raises(
        InterpreterError, match="writes 4 bytes at offset 8 of array 1, which has 8"
    ):
        load(COPY).call("copy", x[:2], x.copy(), 12)
    with pytest.raises(InterpreterError, match="reads 4 bytes at offset -4 of array 2"):
        load(COPY).call("copy", x.copy(), Pointer(x[2:], -4), 4)


def test_null_empty_and_read_only_arrays(load):
    x, empty = np.zeros(1, np.int32), np.zeros(0, np.int32)
    assert load(COPY).call("copy", empty, None, 0) == []
    with pytest.raises(InterpreterError, match="at 0x0, which is in no live buffer"):
        load(COPY).call("copy", x, None, 4)
    with pytest.raises(InterpreterError, match="array 1, which is read-only"):
        load(COPY).call("copy", np.frombuffer(b"1234", np.int32), x, 4)


def test_an_integer_can_be_an_address():
    module = parse("""
    func.func @second(%p: !gmir.type<i32(gpr)>) -> !gmir.type<i32(gpr)> {
      %two = gmir.const 2 : i32(gpr)
      %at = gmir.add %p, %two : i32(gpr)
      %v = gmir.load %at bits(16) [signed] : i32(gpr)
      gmir.return %v
    }""")
    assert Interpreter(module).call_raw("second", np.array([1, -2], np.int16)) == [-2]


STACK = """
func.func @padding(%out: PTR) -> i8 {
  %a = vloop.alloca size(4) align(4) : PTR; %b = vloop.alloca size(4) align(4) : PTR
  %seven = vloop.const 7 : i8; vloop.store %seven, %a
  %whole = vloop.load %a : i32; vloop.store %whole, %b; vloop.store %whole, %out
  %r = vloop.load %b : i8
  func.return %r : i8
}
func.func @unwritten() -> i32 {
  %a = vloop.alloca size(4) align(4) : PTR; %b = vloop.alloca size(4) align(4) : PTR
  %v = vloop.load %a : i32; vloop.store %v, %b; %r = vloop.load %b : i32
  func.return %r : i32
}
func.func @escape() -> PTR {
  %a = vloop.alloca size(4) align(4) : PTR
  func.return %a : PTR
}
func.func @dangling() {
  %a = vloop.call @escape() : PTR; %v = vloop.load %a : i32
  func.return
}
func.func @same_place() -> i32 {
  %zero = vloop.const 0 : i32; %one = vloop.const 1 : i32; %two = vloop.const 2 : i32
  %r = vloop.for %i = %zero until %two step %one carry(%last = %zero) : i32 {
    %a = vloop.alloca size(4) align(4) : PTR
    %before = vloop.load %a : i32; vloop.store %two, %a; vloop.yield %before
  }
  func.return %r : i32
}
func.func @restored(%size: WORD, %early: i1) {
  %mark = vloop.stack_save : PTR; %a = vloop.dynamic_alloca %size : PTR
  vloop.if %early { vloop.stack_restore %mark }
  vloop.store %size, %a; vloop.stack_restore %mark
  func.return
}"""


def test_copying_partly_written_memory_keeps_the_written_part(load):
    out = np.zeros(4, np.int8)
    assert load(STACK).call("padding", out) == [7]
    assert out[0] == 7


def test_unwritten_memory_stays_poison_when_copied(load):
    with pytest.raises(InterpreterError, match=r"returns poison .* never written"):
        load(STACK).call("unwritten")


def test_stack_memory_lives_as_long_as_its_call_or_its_mark(load):
    interpreter = load(STACK)
    assert interpreter.call("same_place") == [2]
    assert interpreter.call("restored", 8, False) == []
    with pytest.raises(InterpreterError, match="in no live buffer"):
        interpreter.call("dangling")
    with pytest.raises(InterpreterError, match="in no live buffer"):
        interpreter.call("restored", 8, True)


def test_the_memory_limit_counts_only_live_memory(load):
    interpreter = load(STACK, memory_limit=1000)
    for _ in range(3):
        interpreter.call("restored", 600, False)
    with pytest.raises(InterpreterError, match="limit of 1000 bytes"):
        interpreter.call("restored", -1, False)


def test_32_bit_addresses_are_reused_when_they_run_out():
    interpreter = Interpreter(
        parse(STACK.replace("PTR", "!vloop.ptr<32>").replace("WORD", "i32").replace(";", "\n"))
    )
    addresses = [interpreter.call("escape")[0] for _ in range(32000)]
    assert max(addresses) < 2**32
    assert len(set(addresses)) < len(addresses)


HEAP = """
func.func @heap(%out: PTR, %frees: i8) {
  %size = vloop.const 4 : WORD; %byte = vloop.const 257 : i32
  %a = vloop.call @malloc(%size) : PTR; %b = vloop.call @aligned_alloc(%size, %size) : PTR
  vloop.call @memset(%a, %byte, %size); vloop.call @memcpy(%b, %a, %size)
  vloop.call @memcpy(%out, %b, %size)
  %zero = vloop.const 0 : i8; %one = vloop.const 1 : i8
  vloop.for %i = %zero until %frees step %one { vloop.call @free(%a) }
  func.return
}"""


def test_heap_functions(load):
    load(HEAP).call("heap", out := np.zeros(4, np.int8), 1)
    assert out.tolist() == [1, 1, 1, 1]
    with pytest.raises(InterpreterError, match="no live heap block"):
        load(HEAP).call("heap", out, 2)


GLOBALS = """
vloop.global "private" constant @table size 8 : i64 align 4 : i64 contents "0100000005"
vloop.global "public" @second size 8 : i64 align 8 : i64 pointers [[0, @table, 4]]
vloop.global "private" @total size 4 : i64 align 4 : i64
vloop.global "external" @outside size 4 : i64 align 4 : i64
func.func @accumulate() -> i32 {
  %at = vloop.address_of @second : PTR; %p = vloop.load %at : PTR; %v = vloop.load %p : i32
  %total = vloop.address_of @total : PTR; %old = vloop.load %total : i32
  %new = vloop.add %old, %v : i32; vloop.store %new, %total
  func.return %new : i32
}
func.func @overwrite(%v: i32) {
  %outside = vloop.address_of @outside : PTR; vloop.store %v, %outside
  %table = vloop.address_of @table : PTR; vloop.store %v, %table
  func.return
}"""


def test_globals_hold_addresses_and_last_between_calls(load):
    interpreter = load(GLOBALS)
    assert [interpreter.call("accumulate") for _ in range(2)] == [[5], [10]]
    assert interpreter.read(interpreter.address_of("total"), 4) == bytes([10, 0, 0, 0])


def test_external_and_constant_globals(load):
    with pytest.raises(InterpreterError, match="needs 'outside'"):
        load(GLOBALS).call("overwrite", 3)
    with pytest.raises(InterpreterError, match="'table', which is read-only"):
        load(GLOBALS, externals={"outside": (outside := np.zeros(1, np.int32))}).call(
            "overwrite", 3
        )
    assert outside[0] == 3


MEMREFS = """
func.func @describe(%p: PTR {vd.memref = memref<?x2xi16, strided<[?, ?], offset: ?>>}, %rows: WORD,
    %offset: WORD, %down: WORD, %across: WORD) -> (WORD, WORD, WORD, WORD, i16) {
  %bytes = vloop.add %offset, %offset : WORD; %at = vloop.ptradd %p, %bytes : PTR
  %first = vloop.load %at : i16
  func.return %rows, %offset, %down, %across, %first : WORD, WORD, WORD, WORD, i16
}
func.func @plain(%p: PTR {vd.memref = memref<2xf32>}, %k: i8) { func.return }
func.func @every_other(%p: PTR {vd.memref = memref<2xi8, strided<[2], offset: 3>>}) -> i8 {
  %three = vloop.const 3 : WORD; %at = vloop.ptradd %p, %three : PTR; %v = vloop.load %at : i8
  func.return %v : i8
}"""


def test_an_array_expands_into_pointer_sizes_offset_and_strides(load):
    view = np.arange(20, dtype=np.int16).reshape(4, 5)[:0:-1, 1::2]
    assert load(MEMREFS).call("describe", view) == [3, 16, -5, 2, 16]
    assert load(MEMREFS).call("every_other", np.array([4, 5, 6], np.int8)[::2]) == [4]


PAIR = np.zeros(2, np.float32)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (("plane",), "no function 'plane' is defined; did you mean 'plain'"),
        (("plain", PAIR), "plain takes 2 arguments, not 1"),
        (("plain", 1, 1), "argument 1 of plain needs an array"),
        (("plain", np.zeros(2), 1), "needs elements of type float32, not float64"),
        (("plain", np.zeros(3, np.float32), 1), r"needs the shape \[2\], not \[3\]"),
        (("plain", PAIR[::-1], 1), "needs a contiguous array"),
        (("every_other", np.zeros(2, np.int8)), r"needs the strides \[2\], not \[1\]"),
        (("plain", PAIR, 256), "argument 2 of plain is 256, which does not fit i8"),
        (("plain", PAIR, 1.5), "needs an integer, not 1.5"),
        (("plain", PAIR, PAIR), "needs a number of type i8, not an array"),
    ],
)
def test_wrong_arguments(load, call, message):
    with pytest.raises(InterpreterError, match=message):
        load(MEMREFS).call(*call)
