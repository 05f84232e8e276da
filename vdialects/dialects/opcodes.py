"""The one table of computations, from which `vloop`, `svec` and `gmir` make their ops.

Analyses, rewrite rules and the interpreter are written against opcodes, so each serves all three.
A poison result is an unspecified value; computing it never traps.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, cached_property
from typing import Any, Literal

from vdialects.dialects import signatures as sig


class Effect(Enum):
    NONE = auto()
    TRAPS = auto()
    """Undefined for some inputs, so it must not run where the source would not run it."""
    READS = auto()
    WRITES = auto()
    UNKNOWN = auto()
    """Stays where it is, in order with every memory access."""


@dataclass(eq=False, slots=True)
class Term:
    """An expression such as `Add(x, Mul(y, 4))`, to be matched or to be built."""

    head: Any
    arguments: tuple[Any, ...]
    options: dict[str, Any]


Scope = Literal["scalar", "vector", "both", "machine"]


@dataclass(frozen=True, eq=False, repr=False)
class Opcode:
    name: str
    signature: sig.Signature
    summary: str
    scope: Scope = "both"
    """Scalar opcodes are in `vloop`, vector ones in `svec`, and all of them in `gmir`."""
    effect: Effect = Effect.NONE
    commutes: bool = False
    """The first two inputs may change places."""
    reads_as: Literal["signed", "unsigned"] | None = None
    """How its integer inputs must be extended for the op to work in a wider type."""
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    """Properties: `symbol` is a name, and the others are integers."""
    flags: frozenset[str] = field(default_factory=frozenset[str])

    def __call__(self, *arguments: Any, **options: Any) -> Term:
        return Term(self, arguments, options)

    def __repr__(self) -> str:
        return self.name

    @cached_property
    def properties(self) -> tuple[str, ...]:
        return (*self.required, *self.optional)

    def checked_flags(self, flags: Iterable[str]) -> Iterable[str]:
        """Refuses those that it lacks. Another op's `flags` may have such, which do not apply."""
        flags = [flags] if isinstance(flags, str) else flags
        allowed = _all_flags() if isinstance(flags, frozenset) else self.flags
        if not allowed.issuperset(given := tuple(flags)):
            own = ", ".join(sorted(self.flags)) or "none"
            raise ValueError(f"{self} has no flag '{min({*given} - allowed)}'; it has {own}")
        return given


WRAP_FLAGS = frozenset({"nsw", "nuw"})
"""The result is poison if it wraps as a signed, or as an unsigned, number."""
FAST_MATH_FLAGS = frozenset({"reassoc", "contract", "nnan", "ninf", "nsz", "arcp", "afn"})
ENVIRONMENT_FLAGS = frozenset({"traps", "dynamic", "strict"})
"""With `traps`, an op's exceptions are observed, so it runs only where the source runs it.

With `dynamic`, it follows the rounding mode, which any call may change. With `strict` it does both,
and is never folded, merged, moved or dropped.
"""
_TRAPS = frozenset({"traps"})
PAGE_BYTES = 4096
"""The smallest page, and so the largest protection granule that a target may have."""

OPCODES: list[Opcode] = []


@cache
def _all_flags() -> frozenset[str]:
    return frozenset(flag for opcode in OPCODES for flag in opcode.flags)


def _op(name: str, signature: sig.Signature, summary: str, *more: Any, **traits: Any) -> Opcode:
    OPCODES.append(Opcode(name, signature, summary, *more, **traits))
    return OPCODES[-1]


def _integer(name: str, summary: str, arity: int = 2, **traits: Any) -> Opcode:
    return _op(name, sig.arithmetic("i", arity), summary, **traits)


def _fixed(name: str, summary: str, **traits: Any) -> Opcode:
    return _op(name, sig.fixed_point(sig.arithmetic("i", 2)), summary, **traits)


def _float(name: str, summary: str, arity: int = 2, **traits: Any) -> Opcode:
    only_moves_sign = name in ("fneg", "fabs", "copysign")
    flags = FAST_MATH_FLAGS if only_moves_sign else FAST_MATH_FLAGS | ENVIRONMENT_FLAGS
    return _op(name, sig.arithmetic("f", arity), summary, flags=flags, **traits)


def _compare(name: str, categories: str, summary: str, **traits: Any) -> Opcode:
    flags = FAST_MATH_FLAGS | ENVIRONMENT_FLAGS if categories == "f" else frozenset[str]()
    return _op(name, sig.comparison(categories), summary, flags=flags, **traits)


# fmt: off
_S: dict[str, Any] = {"reads_as": "signed"}
_U: dict[str, Any] = {"reads_as": "unsigned"}

Const = _op("const", sig.SCALAR_VALUE, "A number.", "scalar", required=("value",))
Undef = _op("undef", sig.ANY_VALUE, "Poison.")

Add = _integer("add", "Wrapping sum.", commutes=True, flags=WRAP_FLAGS)
Sub = _integer("sub", "Wrapping difference.", flags=WRAP_FLAGS)
Mul = _integer("mul", "Wrapping product.", commutes=True, flags=WRAP_FLAGS)
SMulHigh = _integer("smulh", "Upper half of the signed product.", commutes=True, **_S)
UMulHigh = _integer("umulh", "Upper half of the unsigned product.", commutes=True, **_U)
SDiv = _integer("sdiv", "Signed quotient, rounded to zero.", effect=Effect.TRAPS, flags=_TRAPS, **_S)
UDiv = _integer("udiv", "Unsigned quotient.", effect=Effect.TRAPS, flags=_TRAPS, **_U)
SRem = _integer("srem", "Remainder with the sign of the dividend.", effect=Effect.TRAPS, flags=_TRAPS, **_S)
URem = _integer("urem", "Unsigned remainder.", effect=Effect.TRAPS, flags=_TRAPS, **_U)
And = _integer("and", "Bitwise and. On i1, false and poison is false.", commutes=True)
Or = _integer("or", "Bitwise or. On i1, true or poison is true.", commutes=True)
Xor = _integer("xor", "Bitwise exclusive or. With [freezes], poison is the same arbitrary bits each time.", commutes=True, flags=frozenset({"freezes"}))
Shl = _integer("shl", "Left shift; poison from the width on.", flags=WRAP_FLAGS)
LShr = _integer("lshr", "Logical right shift; poison from the width on.", **_U)
AShr = _integer("ashr", "Arithmetic right shift; poison from the width on.", **_S)
SMin = _integer("smin", "Signed minimum.", commutes=True, **_S)
SMax = _integer("smax", "Signed maximum.", commutes=True, **_S)
UMin = _integer("umin", "Unsigned minimum.", commutes=True, **_U)
UMax = _integer("umax", "Unsigned maximum.", commutes=True, **_U)
Abs = _integer("abs", "Magnitude; the lowest value stays itself.", 1, **_S)
Ctlz = _integer("ctlz", "Leading zeros; the width for zero.", 1, **_U)
Cttz = _integer("cttz", "Trailing zeros; the width for zero.", 1, **_U)
Ctpop = _integer("ctpop", "Number of set bits.", 1, **_U)

SAddSat = _integer("sadd_sat", "Signed sum, clamped to the type.", commutes=True, **_S)
UAddSat = _integer("uadd_sat", "Unsigned sum, clamped to the type.", commutes=True, **_U)
SSubSat = _integer("ssub_sat", "Signed difference, clamped to the type.", **_S)
USubSat = _integer("usub_sat", "Unsigned difference, clamped to the type.", **_U)
SMulFixed = _integer("smul_fixed", "Signed product shifted right by the width less one, clamped.", commutes=True, **_S)
SAbd = _integer("sabd", "Distance between signed numbers, as an unsigned one.", commutes=True, **_S)
UAbd = _integer("uabd", "Distance between unsigned numbers.", commutes=True, **_U)
SAvg = _integer("savg", "Signed mean, rounded down.", commutes=True, **_S)
UAvg = _integer("uavg", "Unsigned mean, rounded down.", commutes=True, **_U)
SAvgUp = _integer("savg_up", "Signed mean, rounded up.", commutes=True, **_S)
UAvgUp = _integer("uavg_up", "Unsigned mean, rounded up.", commutes=True, **_U)
SSubHalf = _fixed("ssub_half", "Half of the signed difference, rounded down.", **_S)
SMulHighRound = _fixed("smulh_round", "Upper half of the signed product, with halves rounded up.", commutes=True, **_S)
SMulFixedRound = _fixed("smul_fixed_round", "`smul_fixed` with halves rounded up.", commutes=True, **_S)
SMulFixedWrap = _fixed("smul_fixed_wrap", "`smul_fixed`, but the lowest value squared is itself.", commutes=True, **_S)
SMulFixedRoundWrap = _fixed("smul_fixed_round_wrap", "`smul_fixed_round`, but the lowest value squared is itself.", commutes=True, **_S)
_PAIRED = sig.fixed_point(sig.arithmetic("i", 4), widest=32)
SMulAddFixed = _op("smul_add_fixed", _PAIRED, "a * b + c * d, shifted and clamped as by `smul_fixed`.", **_S)
SMulSubFixed = _op("smul_sub_fixed", _PAIRED, "a * b - c * d, shifted and clamped as by `smul_fixed`.", **_S)
SMulAddFixedRound = _op("smul_add_fixed_round", _PAIRED, "`smul_add_fixed` with halves rounded up.", **_S)
SMulSubFixedRound = _op("smul_sub_fixed_round", _PAIRED, "`smul_sub_fixed` with halves rounded up.", **_S)
# Flagged `fits`, the result is poison if adding the half in the same type would overflow.
AShrRound = _fixed("ashr_round", "`ashr` with halves rounded up.", flags=frozenset({"fits"}), **_S)
LShrRound = _fixed("lshr_round", "`lshr` with halves rounded up.", flags=frozenset({"fits"}), **_U)
AShrRoundAway = _fixed("ashr_round_away", "`ashr` with halves rounded away from zero.", **_S)
SShlSat = _fixed("sshl_sat", "`shl` of a signed number, clamped to the type.", **_S)
UShlSat = _fixed("ushl_sat", "`shl` of an unsigned number, clamped to the type.", **_U)
_NARROWING = sig.fixed_point(sig.cast("i", "i", "narrower than"))
SNarrowSat = _op("snarrow_sat", _NARROWING, "A signed number, clamped to a narrower signed type.", **_S)
UNarrowSat = _op("unarrow_sat", _NARROWING, "An unsigned number, clamped to a narrower unsigned type.", **_U)
SUNarrowSat = _op("sunarrow_sat", _NARROWING, "A signed number, clamped to a narrower unsigned type.", **_S)
# Which lane of the sum takes which product is not specified. The sum may be a scalar.
SDot = _op("sdot", sig.DOT, "Adds the signed products of the active lanes to a wider sum.", **_S)
UDot = _op("udot", sig.DOT, "Adds the unsigned products of the active lanes to a wider sum.", **_U)
USDot = _op("usdot", sig.DOT, "The same, for an unsigned first factor and a signed second.")
# Floats are added in any order, fused or not. With `coarse` a step may round to odd and flush denormals.
_SUM_FLAGS = FAST_MATH_FLAGS | {"coarse"}
FDot = _op("fdot", sig.FLOAT_DOT, "Adds the products of the active lanes to a wider sum, in any order.", flags=_SUM_FLAGS)
DOTS = (SDot, UDot, USDot, FDot)
# `lane_maps.py` says which lanes feed each sum.
_TILES: dict[str, Any] = {"required": ("rows", "columns")}
SMma = _op("smma", sig.MATRIX, "Adds a signed matrix product to each tile of a wider sum.", "vector", **_TILES)
UMma = _op("umma", sig.MATRIX, "Adds an unsigned matrix product to each tile of a wider sum.", "vector", **_TILES)
USMma = _op("usmma", sig.MATRIX, "The same, for an unsigned first factor and a signed second.", "vector", **_TILES)
FMma = _op("fmma", sig.FLOAT_MATRIX, "Adds a matrix product to each tile of a wider sum, in any order.", "vector", flags=_SUM_FLAGS, **_TILES)
MATRIX_OPS = (SMma, UMma, USMma, FMma)
PRODUCT_SUMS = (*DOTS, *MATRIX_OPS)

FAdd = _float("fadd", "Sum.", commutes=True)
FSub = _float("fsub", "Difference.")
FMul = _float("fmul", "Product.", commutes=True)
FDiv = _float("fdiv", "Quotient.")
Fma = _float("fma", "a * b + c with one rounding.", 3, commutes=True)
FNeg = _float("fneg", "Flips the sign bit.", 1)
FAbs = _float("fabs", "Clears the sign bit.", 1)
Sqrt = _float("sqrt", "Square root.", 1)
CopySign = _float("copysign", "The magnitude of the first with the sign of the second.")
MinNum = _float("minnum", "Minimum that ignores a NaN; -0 is below +0.", commutes=True)
MaxNum = _float("maxnum", "Maximum that ignores a NaN; -0 is below +0.", commutes=True)
Minimum = _float("minimum", "Minimum that passes a NaN on; -0 is below +0.", commutes=True)
Maximum = _float("maximum", "Maximum that passes a NaN on; -0 is below +0.", commutes=True)
Floor = _float("floor", "Rounds down.", 1)
Ceil = _float("ceil", "Rounds up.", 1)
FTrunc = _float("ftrunc", "Rounds to zero.", 1)
Round = _float("round", "Rounds to nearest, ties away from zero.", 1)
RoundEven = _float("roundeven", "Rounds to nearest, ties to even.", 1)
Rint = _float("rint", "Rounds to a whole number as the rounding mode says.", 1)

# The other comparisons are these with swapped operands, or negated by `xor` with true.
Eq = _compare("eq", "ip", "Equal.", commutes=True, **_U)
Ne = _compare("ne", "ip", "Not equal.", commutes=True, **_U)
SLt = _compare("slt", "i", "Signed less than.", **_S)
SLe = _compare("sle", "i", "Signed less or equal.", **_S)
ULt = _compare("ult", "ip", "Unsigned less than.", **_U)
ULe = _compare("ule", "ip", "Unsigned less or equal.", **_U)
FEq = _compare("feq", "f", "Equal; false for a NaN.", commutes=True)
FLt = _compare("flt", "f", "Less than; false for a NaN.")
FLe = _compare("fle", "f", "Less or equal; false for a NaN.")
Select = _op("select", sig.SELECT, "The second input where the first holds, else the third.")

SExt = _op("sext", sig.cast("i", "i", "wider than"), "Sign extension.", **_S)
ZExt = _op("zext", sig.cast("i", "i", "wider than"), "Zero extension.", **_U)
Trunc = _op("trunc", sig.cast("i", "i", "narrower than"), "The low bits.", flags=WRAP_FLAGS)
FExt = _op("fpext", sig.cast("f", "f", "wider than"), "To a wider float.", flags=ENVIRONMENT_FLAGS)
FNarrow = _op("fptrunc", sig.cast("f", "f", "narrower than"), "Rounds to a narrower float.", flags=ENVIRONMENT_FLAGS)
SIToFP = _op("sitofp", sig.cast("i", "f"), "Signed integer to float.", flags=ENVIRONMENT_FLAGS, **_S)
UIToFP = _op("uitofp", sig.cast("i", "f"), "Unsigned integer to float.", flags=ENVIRONMENT_FLAGS, **_U)
FPToSI = _op("fptosi", sig.cast("f", "i"), "Rounds to zero; poison if out of the signed range.", flags=ENVIRONMENT_FLAGS)
FPToUI = _op("fptoui", sig.cast("f", "i"), "Rounds to zero; poison if out of the unsigned range.", flags=ENVIRONMENT_FLAGS)
Bitcast = _op("bitcast", sig.BITCAST, "The same bits as another type.")
FPToSISat = _op("fptosi_sat", sig.SATURATING_CAST, "Rounds to zero, clamped to the signed range; 0 for a NaN.", "vector")
FPToUISat = _op("fptoui_sat", sig.SATURATING_CAST, "Rounds to zero, clamped to the unsigned range; 0 for a NaN.", "vector")
PtrAdd = _op("ptradd", sig.POINTER_ADD, "Adds bytes. The result points into the same object.")

# `bits` is the width of an element in memory, if narrower: a load extends it, with zeros unless
# flagged `signed`, and a store truncates. Accesses with different `object` numbers never overlap.
# `align` is the least alignment of the elements of a vector, if that is below their size.
# Two accesses flagged `typed` whose elements have different types overlap only through one pointer.
# A load flagged `ahead` gives arbitrary bits for memory that is unwritten, or readable but past its object.
# A `load_first_faulting` with that flag never faults, and so may stop at any lane.
_READ: dict[str, Any] = {
    "effect": Effect.READS, "optional": ("bits", "align", "object"), "flags": frozenset({"signed", "volatile", "ahead", "typed"})
}
_WRITE: dict[str, Any] = {**_READ, "effect": Effect.WRITES, "flags": frozenset({"volatile", "typed"})}
# Lane k is at base + indices[k] * scale. Indices are signed unless flagged `unsigned_index`.
_GATHER: dict[str, Any] = {**_READ, "required": ("scale",), "flags": frozenset({"signed", "unsigned_index", "ahead"})}
_SCATTER: dict[str, Any] = {**_GATHER, "effect": Effect.WRITES, "flags": frozenset({"unsigned_index"})}

Load = _op("load", sig.LOAD, "Reads consecutive elements.", **_READ)
Store = _op("store", sig.STORE, "Writes its first input at its second.", **_WRITE)
StridedLoad = _op("strided_load", sig.STRIDED_LOAD, "Reads lanes some bytes apart.", "vector", **_READ)
StridedStore = _op("strided_store", sig.STRIDED_STORE, "Writes lanes some bytes apart, which must not overlap.", "vector", **_WRITE)
Gather = _op("gather", sig.GATHER, "Reads each lane at its own index.", "vector", **_GATHER)
Scatter = _op("scatter", sig.SCATTER, "Writes each lane at its own index, in order.", "vector", **_SCATTER)
# `vd-import` makes these a `gather` and a `scatter`, so no analysis needs to know them.
GatherAt = _op("gather_at", sig.GATHER_AT, "Reads each lane at its own pointer.", "vector", Effect.UNKNOWN)
ScatterAt = _op("scatter_at", sig.SCATTER_AT, "Writes each lane at its own pointer, in order.", "vector", Effect.UNKNOWN)
LoadField = _op("load_field", sig.LOAD_FIELD, "One field of consecutive records. It may read their other fields too.", "vector", Effect.READS, required=("field", "fields"), optional=("object",), flags=frozenset({"ahead"}))
LoadFirstFaulting = _op("load_first_faulting", sig.VECTOR_LOAD, "Reads consecutive elements, but may stop anywhere after the first active lane.", "vector", Effect.READS, optional=("object",), flags=frozenset({"ahead"}))
LoadedCount = _op("loaded_count", sig.LOADED_COUNT, "The lane at which a `load_first_faulting` stopped.", "vector")
LoadMask = _op("load_mask", sig.LOAD_MASK, "Reads lane k from bit k % 8 of byte k / 8.", "vector", Effect.READS, optional=("object",))
StoreMask = _op("store_mask", sig.STORE_MASK, "Writes lane k to bit k % 8 of byte k / 8, and zeros up to a whole byte.", "vector", Effect.WRITES, optional=("object",))
STORE_FIELDS = {
    count: _op(f"store_fields{count}", sig.store_fields(count), f"Writes consecutive records of {count} fields.", "vector", Effect.WRITES, optional=("object",))
    for count in (2, 3, 4)
}

AddressOf = _op("address_of", sig.ADDRESS_VALUE, "The address of a global or function.", "scalar", required=("symbol",), flags=frozenset({"constant", "aliased", "thread_local", "looked_up"}))
Alloca = _op("alloca", sig.ADDRESS_VALUE, "A place in the frame, the same each time it runs.", "scalar", Effect.READS, required=("size", "align"), flags=frozenset({"scalable"}))
DynamicAlloca = _op("dynamic_alloca", sig.ALLOCATION, "Grows the stack by some bytes, aligned to 8.", "scalar", Effect.UNKNOWN)
StackSave = _op("stack_save", sig.ADDRESS_VALUE, "A mark for `stack_restore`.", "scalar", Effect.UNKNOWN)
# Flagged `probed`, it grows the stack to that address instead, and touches each page on the way.
StackRestore = _op("stack_restore", sig.TAKES_ADDRESS, "Frees what `dynamic_alloca` gave since the mark.", "scalar", Effect.UNKNOWN, flags=frozenset({"probed"}))
FrameAddress = _op("frame_address", sig.ADDRESS_VALUE, "What the frame pointer holds.", "scalar")
ReturnAddress = _op("return_address", sig.ADDRESS_VALUE, "Where the function returns to.", "scalar")
VariadicArguments = _op("variadic_arguments", sig.ADDRESS_VALUE, "The address of the first variadic argument in memory.", "scalar")
SavedArguments = _op("saved_arguments", sig.ADDRESS_VALUE, "The address of the saved argument registers: the integer ones, then 16 bytes for each float one.", "scalar")
WordsLeft = _op("words_left", sig.INTEGER_VALUE, "How many integer registers the named arguments leave.", "scalar")
FloatsLeft = _op("floats_left", sig.INTEGER_VALUE, "How many float registers the named arguments leave.", "scalar")
FRAME_QUERIES = (FrameAddress, ReturnAddress, VariadicArguments, SavedArguments, WordsLeft, FloatsLeft)

VScale = _op("vscale", sig.INTEGER_VALUE, "The factor of scalable lane counts, a power of two.", "vector")
Splat = _op("splat", sig.SPLAT, "A scalar in every lane.", "vector")
Step = _op("step", sig.STEP, "0, 1, 2 and so on, wrapping.", "vector")
LaneMask = _op("lane_mask", sig.LANE_MASK, "Lane k is whether i + k < n, unsigned and without wrapping.", "vector")
ChooseCount = _op("choose_count", sig.COUNT, "A number from 1 to min(n, lanes * vscale), the same for the same n; 0 for 0.", "vector", required=("lanes",))
AnyLane = _op("any", sig.MASK_TEST, "Whether a lane is true.", "vector")
Extract = _op("extract", sig.EXTRACT, "One lane; poison past the last.", "vector")
SlideIn = _op("slide_in", sig.SLIDE, "Moves each lane up by one, and puts a scalar in lane 0.", "vector")
Reverse = _op("reverse", sig.SHUFFLE, "The lanes from the last to the first.", "vector")
Permute = _op("permute", sig.PERMUTE, "Lane k is the one that unsigned index k names, or 0 past the last.", "vector")
Concat = _op("concat", sig.CONCAT, "The lanes of the first, then those of the second.", "vector")
SplitLow = _op("split_low", sig.SPLIT, "The first half of the lanes.", "vector")
SplitHigh = _op("split_high", sig.SPLIT, "The second half of the lanes.", "vector")
ZipLow = _op("zip_low", sig.INTERLEAVE, "The first half of a0, b0, a1, b1 and so on.", "vector")
ZipHigh = _op("zip_high", sig.INTERLEAVE, "The second half of a0, b0, a1, b1 and so on.", "vector")
UnzipEven = _op("unzip_even", sig.INTERLEAVE, "Lanes 0, 2, 4 and so on of their concatenation.", "vector")
UnzipOdd = _op("unzip_odd", sig.INTERLEAVE, "Lanes 1, 3, 5 and so on of their concatenation.", "vector")
Splice = _op("splice", sig.SPLICE, "Their concatenation from some lane on; poison if that is past the second's first.", "vector")
Insert = _op("insert", sig.INSERT, "A vector with a scalar in one lane, if it has that lane.", "vector")
InsertVector = _op("insert_vector", sig.INSERT_VECTOR, "A vector with another from some lane on, as far as that fits.", "vector")
ExtractVector = _op("extract_vector", sig.EXTRACT_VECTOR, "The lanes from some lane on; poison past the last.", "vector")
Compress = _op("compress", sig.COMPRESS, "The lanes that a mask picks, moved to the front; then poison.", "vector")
Expand = _op("expand", sig.COMPRESS, "The first lanes, spread over those that a mask picks; poison in the others.", "vector")
CountLanes = _op("count_lanes", sig.MASK_COUNT, "How many lanes are true.", "vector")
FirstLane = _op("first_lane", sig.LANE_NUMBER, "The number of the first true lane. If there is none, any that is past the last lane.", "vector")
Reinterpret = _op("reinterpret", sig.REINTERPRET, "The same bytes, in the order that memory has them, as integers of another width.", "vector")
RescaleMask = _op("rescale_mask", sig.RESCALE_MASK, "The first lane of each group of 2, 4 or 8; or each lane as the first of such a group, whose others are false.", "vector")
PairwiseSum = _op("pairwise_sum", sig.PAIRWISE_SUM, "Adds neighbouring lanes, then neighbouring sums, until one is left.", "vector")
BreakBefore = _op("break_before", sig.BREAK, "True before the first active lane that is true.", "vector")
BreakAfter = _op("break_after", sig.BREAK, "True up to and including the first active lane that is true.", "vector")

# The lanes of these form records; `fields.py` explains their patterns. Under a mask, they read an
# inactive lane as poison. A complex number is two lanes, and a rotation multiplies it by a power of i.
_ROTATING: dict[str, Any] = {"required": ("rotation",), "flags": FAST_MATH_FLAGS}
FieldMask = _op("field_mask", sig.CONSTANT_MASK, "True in the picked fields of each record.", "vector", required=("fields", "picks"))
Swizzle = _op("swizzle", sig.within_records("ifp", 1), "The fields of each record, in another order.", "vector", required=("fields", "order"))
NegateFields = _op("negate_fields", sig.within_records("if", 1), "Negates the picked fields of each record.", "vector", required=("fields", "picks"))
CAdd = _op("cadd", sig.within_records("if", 2), "The first plus the second, rotated.", "vector", **_ROTATING)
CMul = _op("cmul", sig.within_records("if", 2), "One part of the first times the second, rotated: the real part for 0 and 180.", "vector", **_ROTATING)
CMla = _op("cmla", sig.within_records("if", 3), "`cmul` plus the third, with one rounding.", "vector", **_ROTATING)
CMulFixed = _op("cmul_fixed", sig.fixed_point(sig.within_records("i", 2), widest=32), "The first times the second, or its conjugate; each part as by `smul_add_fixed`.", "vector", required=("conjugates", "rounds"))
FIELD_OPS = (FieldMask, Swizzle, NegateFields, CAdd, CMul, CMla, CMulFixed)

Copy = _op("copy", sig.COPY, "The same value, in another bank, register or stack slot.", "machine")
Pair = _op("pair", sig.PAIR, "An i64 or f64 with this low and high half.", "machine")
LowHalf = _op("low_half", sig.HALF, "The low 32 bits of an i64 or f64.", "machine")
HighHalf = _op("high_half", sig.HALF, "The high 32 bits of an i64 or f64.", "machine")
EvenLanes = _op("even_lanes", sig.SPLIT, "Lanes 0, 2, 4 and so on.", "machine")
OddLanes = _op("odd_lanes", sig.SPLIT, "Lanes 1, 3, 5 and so on.", "machine")
Interleave = _op("interleave", sig.CONCAT, "The lanes of the first and of the second by turns.", "machine")
PushFloat = _op("push_float", sig.TAKES_ADDRESS, "Puts the 80 bits at an address on the x87's stack.", "machine", Effect.UNKNOWN)
PopFloat = _op("pop_float", sig.TAKES_ADDRESS, "Moves the top of the x87's stack to an address.", "machine", Effect.UNKNOWN)
LoopStart = _op("loop_start", sig.COUNT, "Its input, as the counter of a hardware loop that takes `lanes` a trip.", "machine", Effect.UNKNOWN, required=("lanes",))
LoopStep = _op("loop_step", sig.COUNT, "That counter less `lanes`, but no less than 0.", "machine", Effect.UNKNOWN, required=("lanes",))
# fmt: on

REDUCTIONS = {
    combiner: _op(
        f"reduce_{combiner.name}",
        sig.reduction(category),
        f"Folds the active lanes into a start value with `{combiner.name}`, from lane 0 on.",
        "vector",
        reads_as=combiner.reads_as,
        flags=FAST_MATH_FLAGS if category == "f" else frozenset[str](),
    )
    for category, combiners in (
        ("i", (Add, And, Or, Xor, SMin, SMax, UMin, UMax)),
        ("f", (FAdd, MinNum, MaxNum, Minimum, Maximum)),
    )
    for combiner in combiners
}
"""The reduction of each binary opcode that has one. `reassoc` frees `reduce_fadd` of its order."""
COMBINERS = {reduction: combiner for combiner, reduction in REDUCTIONS.items()}

LOADS = (Load, StridedLoad, Gather)
STORES = (Store, StridedStore, Scatter)
"""These move single elements, and may extend or truncate them."""
ACCESSES = (
    *LOADS,
    *STORES,
    LoadField,
    *STORE_FIELDS.values(),
    LoadMask,
    StoreMask,
    LoadFirstFaulting,
)
SCRATCH = -1
"""The `object` of the compiler's own places in the frame. Poison may be stored there."""
INTERLEAVINGS = (ZipLow, ZipHigh, UnzipEven, UnzipOdd)
SHUFFLES = (Concat, SplitLow, SplitHigh, *INTERLEAVINGS, Splice, Reverse)
SUBVECTORS = (InsertVector, ExtractVector)
IDIOMS = (SAddSat, UAddSat, SSubSat, USubSat, SMulFixed, SAbd, UAbd, SAvg, UAvg, SAvgUp, UAvgUp)
"""The fixed-point ops that most vector units have."""
WRAPPING = {SMulFixed: SMulFixedWrap, SMulFixedRound: SMulFixedRoundWrap}
PAIRED_PRODUCTS = {
    (False, False): SMulAddFixed,
    (False, True): SMulAddFixedRound,
    (True, False): SMulSubFixed,
    (True, True): SMulSubFixedRound,
}
"""By whether they subtract, and whether they round."""
NARROWINGS = (SNarrowSat, UNarrowSat, SUNarrowSat)
ROUNDING_SHIFTS = (AShrRound, LShrRound, AShrRoundAway)
SHIFTS = (Shl, LShr, AShr, *ROUNDING_SHIFTS, SShlSat, UShlSat)
"""They give poison for a count from the width on."""
FIXED_POINT = (
    *(*IDIOMS, SSubHalf, SMulHighRound, SMulFixedRound, *WRAPPING.values()),
    *(*PAIRED_PRODUCTS.values(), *ROUNDING_SHIFTS, SShlSat, UShlSat, *NARROWINGS),
)
"""A target that does not mention one of these gets it in simpler ops."""
EXPANDED_EARLY = (RescaleMask, FPToSISat, FPToUISat, PairwiseSum, GatherAt, ScatterAt)
"""`vd-translate` expands these, unless the target has them."""
INTEGER_COMPARISONS = (Eq, Ne, SLt, SLe, ULt, ULe)
FLOAT_COMPARISONS = (FEq, FLt, FLe)
ROUNDINGS = (Floor, Ceil, FTrunc, Round, RoundEven)


def Not(value: Any) -> Term:
    return Xor(value, -1)


def Neg(value: Any) -> Term:
    return Sub(0, value)
