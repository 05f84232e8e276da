"""Hand-written vector code of whole, short and odd lengths, against the interpreter.

The vectorizer makes few of these shapes. Each mask is made from elements of another width, and the
registers hold junk above a short vector.
"""

import os

import numpy as np
import pytest
from harness import Call, check_program, platform_of, reference_of

from vdialects import api

BITS = {"avx2": 256, "avx512": 512}
SHAPES = [
    ("i8", 1),
    ("i32", 1),
    ("i64", 1),
    ("f32", 4),
    ("f64", 2),
    ("i16", 3.2),
    ("i8", 2),
    ("i16", 1),
]
"""An element, and how many such vectors a register holds."""
if os.environ.get("VD_EXHAUSTIVE") == "1":
    TYPES = ("i8", "i16", "i32", "i64", "f32", "f64")
    SHAPES = [(type, share) for type in TYPES for share in (1, 1.3, 2, 3.2, 4)]


def snippets(type, lanes, target):
    """Each makes `%r` from `%a`, `%b`, the mask `%m`, the scalar `%s` and the lane number `%k`."""
    vector, mask, bits = f"vector<{lanes}x{type}>", f"vector<{lanes}xi1>", int(type[1:])
    is_float, is_even = type[0] == "f", lanes.bit_count() == 1
    add, less = ("fadd", "flt") if is_float else ("add", "ule")
    yield "select", f"%r = svec.select %m, %a, %b : {vector}"
    yield "merge", f"%r = svec.{add} %a, %b mask %m else %b : {vector}"
    yield "load", f"%r = svec.load %first mask %m else %b : {vector}"
    yield "store", f"svec.store %a, %spare mask %m; %r = svec.splat %s : {vector}"
    yield "slide", f"%r = svec.slide_in %a, %s : {vector}"
    yield "extract", f"%e = svec.extract %a, %k : {type}; %r = svec.splat %e : {vector}"
    yield "first_lane", f"""%4 = vloop.const {bits // 8} : index; %0 = vloop.const 0 : i32
        %odd = vloop.ptradd %first, %4 : !vloop.ptr; %v = svec.load %odd : {vector}
        %e = svec.extract %v, %0 : {type}; %r = svec.splat %e : {vector}"""  # fmt: skip
    yield "logic", f"""%c = svec.{less} %a, %b : {mask}; %x = svec.xor %c, %m : {mask}
        svec.store_mask %x, %spare; %any = svec.any %x : i1; %all = svec.splat %any : {mask}
        %y = svec.and %all, %c : {mask}; %r = svec.select %y, %a, %b : {vector}"""  # fmt: skip
    yield (
        "load_mask",
        f"%c = svec.load_mask %first : {mask}; %r = svec.select %c, %a, %b : {vector}",
    )
    yield "first_lanes", f"""%one = vloop.const 1 : i32; %c = svec.lane_mask %one, %k : {mask}
        %r = svec.select %c, %a, %b : {vector}"""  # fmt: skip
    yield "count", f"""%n = svec.count_lanes %m : i32; vloop.store %n, %spare
        %r = svec.splat %s : {vector}"""  # fmt: skip
    combiners = ("fadd", "minnum", "maximum") if is_float else ("add", "umin", "smax")
    for name in combiners:
        folded = f"%e = svec.reduce_{name} %s, %a mask %m : {type}"
        yield name, f"{folded}; %r = svec.splat %e : {vector}"
    if is_even:
        yield "reverse", f"%r = svec.reverse %a : {vector}"
    if is_even and lanes <= 32:
        fields = {8: 3, 16: 2, 32: 4, 64: 3}[bits]
        stored = ", ".join(["%a", "%b", "%r", "%a"][:fields])
        for name, masking in (("records", ""), ("masked_records", "mask %m")):
            yield name, f"""
                %f = svec.load_field %first {masking} field(1) fields({fields}) : {vector}
                %r = svec.select %m, %f, %b : {vector}
                svec.store_fields{fields} {stored}, %spare {masking}"""  # fmt: skip
        indices = f"vector<{lanes}xi{bits}>"
        yield "permute", f"""%i = svec.load %picks : {indices}
            %most = vloop.const {2 * lanes - 1} : i{bits}
            %limit = svec.splat %most : {indices}; %j = svec.and %i, %limit : {indices}
            %r = svec.permute %a, %j : {vector}"""  # fmt: skip
    if 32 * lanes <= BITS[target]:
        indices = f"""%i = svec.load %picks : vector<{lanes}xi8>; %3 = vloop.const 3 : i8
            %low = svec.splat %3 : vector<{lanes}xi8>
            %j = svec.and %i, %low : vector<{lanes}xi8>"""
        yield (
            "gather",
            f"{indices}; %r = svec.gather %first, %j mask %m else %b scale(8) : {vector}",
        )
        scatter = "svec.scatter %a, %spare, %j mask %m scale(16)"
        yield "scatter", f"{indices}; {scatter}; %r = svec.splat %s : {vector}"


def function(name, code, type, lanes, mask_bits):
    vector, picks = f"vector<{lanes}x{type}>", f"vector<{lanes}xi{mask_bits}>"
    pointers = ", ".join(f"%{p}: !vloop.ptr" for p in ("first", "second", "picks", "out", "spare"))
    return f"""func.func @{name}({pointers}, %s: {type}, %k: i32) {{
      %a = svec.load %first : {vector}; %b = svec.load %second : {vector}
      %p = svec.load %picks : {picks}; %zero = vloop.const 0 : i{mask_bits}
      %zeros = svec.splat %zero : {picks}; %m = svec.slt %p, %zeros : vector<{lanes}xi1>
      {code}
      svec.store %r, %out
      func.return
    }}\n""".replace(";", "\n")


@pytest.mark.parametrize("target", BITS)
def test_vector_ops(target):
    random, source, calls = np.random.default_rng(4), "", []
    for number, (type, share) in enumerate(SHAPES):
        bits = int(type[1:])
        lanes, dtype = int(BITS[target] // bits / share), np.dtype(f"{type[0]}{bits // 8}")
        widths = [width for width in (8, 16, 32, 64) if width * lanes <= BITS[target]]
        for turn, (name, code) in enumerate(snippets(type, lanes, target)):
            name = f"{name}_{lanes}x{type}_{number}"
            source += function(name, code, type, lanes, widths[turn % len(widths)])
            for k in (0, lanes // 2, lanes - 1):
                a, b, out, spare = random.integers(-128, 128, (4, 128)).astype(dtype)
                picks = random.integers(-128, 128 if k else 0, 64, np.int8)
                calls.append(Call(name, a.copy(), b.copy(), picks, out.copy(), spare.copy(), 7, k))

    def verify_selection(stage, module):
        """A register of the wrong class shows in the results only under pressure."""
        if stage == "select":
            module.verify()

    code = api.compile_source(source, "test.mlir", api.Options(target), verify_selection).assembly
    check_program(platform_of(target), {"code.s": code}, reference_of(source, target, calls))
