# `make docs` writes this file from opcodes.py and signatures.py.

from collections.abc import Iterable

from xdsl.ir import Attribute, Operation, SSAValue

from vdialects.dialects.primitive import Primitive

class _LikeConst(Primitive):
    def __init__(self, value: int | float, result_type: Attribute) -> None: ...
    @property
    def value(self) -> int | float: ...

class ConstOp(_LikeConst):
    """A number."""

class _LikeUndef(Primitive):
    def __init__(self, result_type: Attribute) -> None: ...

class UndefOp(_LikeUndef):
    """Poison."""

class _LikeAdd(Primitive):
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...

class AddOp(_LikeAdd):
    """Wrapping sum."""

class SubOp(_LikeAdd):
    """Wrapping difference."""

class MulOp(_LikeAdd):
    """Wrapping product."""

class _LikeSMulHigh(Primitive):
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...

class SMulHighOp(_LikeSMulHigh):
    """Upper half of the signed product."""

class UMulHighOp(_LikeSMulHigh):
    """Upper half of the unsigned product."""

class SDivOp(_LikeAdd):
    """Signed quotient, rounded to zero."""

class UDivOp(_LikeAdd):
    """Unsigned quotient."""

class SRemOp(_LikeAdd):
    """Remainder with the sign of the dividend."""

class URemOp(_LikeAdd):
    """Unsigned remainder."""

class AndOp(_LikeSMulHigh):
    """Bitwise and. On i1, false and poison is false."""

class OrOp(_LikeSMulHigh):
    """Bitwise or. On i1, true or poison is true."""

class XorOp(_LikeAdd):
    """Bitwise exclusive or. With [freezes], poison is the same arbitrary bits each time."""

class ShlOp(_LikeAdd):
    """Left shift; poison from the width on."""

class LShrOp(_LikeSMulHigh):
    """Logical right shift; poison from the width on."""

class AShrOp(_LikeSMulHigh):
    """Arithmetic right shift; poison from the width on."""

class SMinOp(_LikeSMulHigh):
    """Signed minimum."""

class SMaxOp(_LikeSMulHigh):
    """Signed maximum."""

class UMinOp(_LikeSMulHigh):
    """Unsigned minimum."""

class UMaxOp(_LikeSMulHigh):
    """Unsigned maximum."""

class _LikeAbs(Primitive):
    def __init__(self, input: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def input(self) -> SSAValue: ...

class AbsOp(_LikeAbs):
    """Magnitude; the lowest value stays itself."""

class CtlzOp(_LikeAbs):
    """Leading zeros; the width for zero."""

class CttzOp(_LikeAbs):
    """Trailing zeros; the width for zero."""

class CtpopOp(_LikeAbs):
    """Number of set bits."""

class SAddSatOp(_LikeSMulHigh):
    """Signed sum, clamped to the type."""

class UAddSatOp(_LikeSMulHigh):
    """Unsigned sum, clamped to the type."""

class SSubSatOp(_LikeSMulHigh):
    """Signed difference, clamped to the type."""

class USubSatOp(_LikeSMulHigh):
    """Unsigned difference, clamped to the type."""

class SMulFixedOp(_LikeSMulHigh):
    """Signed product shifted right by the width less one, clamped."""

class SAbdOp(_LikeSMulHigh):
    """Distance between signed numbers, as an unsigned one."""

class UAbdOp(_LikeSMulHigh):
    """Distance between unsigned numbers."""

class SAvgOp(_LikeSMulHigh):
    """Signed mean, rounded down."""

class UAvgOp(_LikeSMulHigh):
    """Unsigned mean, rounded down."""

class SAvgUpOp(_LikeSMulHigh):
    """Signed mean, rounded up."""

class UAvgUpOp(_LikeSMulHigh):
    """Unsigned mean, rounded up."""

class SSubHalfOp(_LikeSMulHigh):
    """Half of the signed difference, rounded down."""

class SMulHighRoundOp(_LikeSMulHigh):
    """Upper half of the signed product, with halves rounded up."""

class SMulFixedRoundOp(_LikeSMulHigh):
    """`smul_fixed` with halves rounded up."""

class SMulFixedWrapOp(_LikeSMulHigh):
    """`smul_fixed`, but the lowest value squared is itself."""

class SMulFixedRoundWrapOp(_LikeSMulHigh):
    """`smul_fixed_round`, but the lowest value squared is itself."""

class _LikeSMulAddFixed(Primitive):
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, other_lhs: SSAValue | Operation, other_rhs: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...
    @property
    def other_lhs(self) -> SSAValue: ...
    @property
    def other_rhs(self) -> SSAValue: ...

class SMulAddFixedOp(_LikeSMulAddFixed):
    """a * b + c * d, shifted and clamped as by `smul_fixed`."""

class SMulSubFixedOp(_LikeSMulAddFixed):
    """a * b - c * d, shifted and clamped as by `smul_fixed`."""

class SMulAddFixedRoundOp(_LikeSMulAddFixed):
    """`smul_add_fixed` with halves rounded up."""

class SMulSubFixedRoundOp(_LikeSMulAddFixed):
    """`smul_sub_fixed` with halves rounded up."""

class AShrRoundOp(_LikeAdd):
    """`ashr` with halves rounded up."""

class LShrRoundOp(_LikeAdd):
    """`lshr` with halves rounded up."""

class AShrRoundAwayOp(_LikeSMulHigh):
    """`ashr` with halves rounded away from zero."""

class SShlSatOp(_LikeSMulHigh):
    """`shl` of a signed number, clamped to the type."""

class UShlSatOp(_LikeSMulHigh):
    """`shl` of an unsigned number, clamped to the type."""

class _LikeSNarrowSat(Primitive):
    def __init__(self, input: SSAValue | Operation, result_type: Attribute, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def input(self) -> SSAValue: ...

class SNarrowSatOp(_LikeSNarrowSat):
    """A signed number, clamped to a narrower signed type."""

class UNarrowSatOp(_LikeSNarrowSat):
    """An unsigned number, clamped to a narrower unsigned type."""

class SUNarrowSatOp(_LikeSNarrowSat):
    """A signed number, clamped to a narrower unsigned type."""

class _LikeSDot(Primitive):
    def __init__(self, total: SSAValue | Operation, lhs: SSAValue | Operation, rhs: SSAValue | Operation, *, mask: SSAValue | Operation | None = None) -> None: ...
    @property
    def total(self) -> SSAValue: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...

class SDotOp(_LikeSDot):
    """Adds the signed products of the active lanes to a wider sum."""

class UDotOp(_LikeSDot):
    """Adds the unsigned products of the active lanes to a wider sum."""

class USDotOp(_LikeSDot):
    """The same, for an unsigned first factor and a signed second."""

class _LikeFDot(Primitive):
    def __init__(self, total: SSAValue | Operation, lhs: SSAValue | Operation, rhs: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def total(self) -> SSAValue: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...

class FDotOp(_LikeFDot):
    """Adds the products of the active lanes to a wider sum, in any order."""

class _LikeSMma(Primitive):
    def __init__(self, total: SSAValue | Operation, lhs: SSAValue | Operation, rhs: SSAValue | Operation, *, rows: int, columns: int) -> None: ...
    @property
    def total(self) -> SSAValue: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...
    @property
    def rows(self) -> int: ...
    @property
    def columns(self) -> int: ...

class SMmaOp(_LikeSMma):
    """Adds a signed matrix product to each tile of a wider sum."""

class UMmaOp(_LikeSMma):
    """Adds an unsigned matrix product to each tile of a wider sum."""

class USMmaOp(_LikeSMma):
    """The same, for an unsigned first factor and a signed second."""

class _LikeFMma(Primitive):
    def __init__(self, total: SSAValue | Operation, lhs: SSAValue | Operation, rhs: SSAValue | Operation, *, rows: int, columns: int, flags: Iterable[str] = ()) -> None: ...
    @property
    def total(self) -> SSAValue: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...
    @property
    def rows(self) -> int: ...
    @property
    def columns(self) -> int: ...

class FMmaOp(_LikeFMma):
    """Adds a matrix product to each tile of a wider sum, in any order."""

class FAddOp(_LikeAdd):
    """Sum."""

class FSubOp(_LikeAdd):
    """Difference."""

class FMulOp(_LikeAdd):
    """Product."""

class FDivOp(_LikeAdd):
    """Quotient."""

class _LikeFma(Primitive):
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, addend: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...
    @property
    def addend(self) -> SSAValue: ...

class FmaOp(_LikeFma):
    """a * b + c with one rounding."""

class _LikeFNeg(Primitive):
    def __init__(self, input: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def input(self) -> SSAValue: ...

class FNegOp(_LikeFNeg):
    """Flips the sign bit."""

class FAbsOp(_LikeFNeg):
    """Clears the sign bit."""

class SqrtOp(_LikeFNeg):
    """Square root."""

class CopySignOp(_LikeAdd):
    """The magnitude of the first with the sign of the second."""

class MinNumOp(_LikeAdd):
    """Minimum that ignores a NaN; -0 is below +0."""

class MaxNumOp(_LikeAdd):
    """Maximum that ignores a NaN; -0 is below +0."""

class MinimumOp(_LikeAdd):
    """Minimum that passes a NaN on; -0 is below +0."""

class MaximumOp(_LikeAdd):
    """Maximum that passes a NaN on; -0 is below +0."""

class FloorOp(_LikeFNeg):
    """Rounds down."""

class CeilOp(_LikeFNeg):
    """Rounds up."""

class FTruncOp(_LikeFNeg):
    """Rounds to zero."""

class RoundOp(_LikeFNeg):
    """Rounds to nearest, ties away from zero."""

class RoundEvenOp(_LikeFNeg):
    """Rounds to nearest, ties to even."""

class RintOp(_LikeFNeg):
    """Rounds to a whole number as the rounding mode says."""

class EqOp(_LikeSMulHigh):
    """Equal."""

class NeOp(_LikeSMulHigh):
    """Not equal."""

class SLtOp(_LikeSMulHigh):
    """Signed less than."""

class SLeOp(_LikeSMulHigh):
    """Signed less or equal."""

class ULtOp(_LikeSMulHigh):
    """Unsigned less than."""

class ULeOp(_LikeSMulHigh):
    """Unsigned less or equal."""

class FEqOp(_LikeAdd):
    """Equal; false for a NaN."""

class FLtOp(_LikeAdd):
    """Less than; false for a NaN."""

class FLeOp(_LikeAdd):
    """Less or equal; false for a NaN."""

class _LikeSelect(Primitive):
    def __init__(self, condition: SSAValue | Operation, true_value: SSAValue | Operation, false_value: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def condition(self) -> SSAValue: ...
    @property
    def true_value(self) -> SSAValue: ...
    @property
    def false_value(self) -> SSAValue: ...

class SelectOp(_LikeSelect):
    """The second input where the first holds, else the third."""

class SExtOp(_LikeSNarrowSat):
    """Sign extension."""

class ZExtOp(_LikeSNarrowSat):
    """Zero extension."""

class _LikeTrunc(Primitive):
    def __init__(self, input: SSAValue | Operation, result_type: Attribute, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def input(self) -> SSAValue: ...

class TruncOp(_LikeTrunc):
    """The low bits."""

class FExtOp(_LikeTrunc):
    """To a wider float."""

class FNarrowOp(_LikeTrunc):
    """Rounds to a narrower float."""

class SIToFPOp(_LikeTrunc):
    """Signed integer to float."""

class UIToFPOp(_LikeTrunc):
    """Unsigned integer to float."""

class FPToSIOp(_LikeTrunc):
    """Rounds to zero; poison if out of the signed range."""

class FPToUIOp(_LikeTrunc):
    """Rounds to zero; poison if out of the unsigned range."""

class BitcastOp(_LikeSNarrowSat):
    """The same bits as another type."""

class FPToSISatOp(_LikeSNarrowSat):
    """Rounds to zero, clamped to the signed range; 0 for a NaN."""

class FPToUISatOp(_LikeSNarrowSat):
    """Rounds to zero, clamped to the unsigned range; 0 for a NaN."""

class _LikePtrAdd(Primitive):
    def __init__(self, base: SSAValue | Operation, offset: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def base(self) -> SSAValue: ...
    @property
    def offset(self) -> SSAValue: ...

class PtrAddOp(_LikePtrAdd):
    """Adds bytes. The result points into the same object."""

class _LikeLoad(Primitive):
    def __init__(self, address: SSAValue | Operation, result_type: Attribute, *, bits: int | None = None, align: int | None = None, object: int | None = None, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def bits(self) -> int | None: ...
    @property
    def align(self) -> int | None: ...
    @property
    def object(self) -> int | None: ...

class LoadOp(_LikeLoad):
    """Reads consecutive elements."""

class _LikeStore(Primitive):
    def __init__(self, value: SSAValue | Operation, address: SSAValue | Operation, *, bits: int | None = None, align: int | None = None, object: int | None = None, mask: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def value(self) -> SSAValue: ...
    @property
    def bits(self) -> int | None: ...
    @property
    def align(self) -> int | None: ...
    @property
    def object(self) -> int | None: ...

class StoreOp(_LikeStore):
    """Writes its first input at its second."""

class _LikeStridedLoad(Primitive):
    def __init__(self, address: SSAValue | Operation, stride: SSAValue | Operation, result_type: Attribute, *, bits: int | None = None, align: int | None = None, object: int | None = None, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def stride(self) -> SSAValue: ...
    @property
    def bits(self) -> int | None: ...
    @property
    def align(self) -> int | None: ...
    @property
    def object(self) -> int | None: ...

class StridedLoadOp(_LikeStridedLoad):
    """Reads lanes some bytes apart."""

class _LikeStridedStore(Primitive):
    def __init__(self, value: SSAValue | Operation, address: SSAValue | Operation, stride: SSAValue | Operation, *, bits: int | None = None, align: int | None = None, object: int | None = None, mask: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def value(self) -> SSAValue: ...
    @property
    def stride(self) -> SSAValue: ...
    @property
    def bits(self) -> int | None: ...
    @property
    def align(self) -> int | None: ...
    @property
    def object(self) -> int | None: ...

class StridedStoreOp(_LikeStridedStore):
    """Writes lanes some bytes apart, which must not overlap."""

class _LikeGather(Primitive):
    def __init__(self, address: SSAValue | Operation, indices: SSAValue | Operation, result_type: Attribute, *, scale: int, bits: int | None = None, align: int | None = None, object: int | None = None, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def indices(self) -> SSAValue: ...
    @property
    def scale(self) -> int: ...
    @property
    def bits(self) -> int | None: ...
    @property
    def align(self) -> int | None: ...
    @property
    def object(self) -> int | None: ...

class GatherOp(_LikeGather):
    """Reads each lane at its own index."""

class _LikeScatter(Primitive):
    def __init__(self, value: SSAValue | Operation, address: SSAValue | Operation, indices: SSAValue | Operation, *, scale: int, bits: int | None = None, align: int | None = None, object: int | None = None, mask: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def value(self) -> SSAValue: ...
    @property
    def indices(self) -> SSAValue: ...
    @property
    def scale(self) -> int: ...
    @property
    def bits(self) -> int | None: ...
    @property
    def align(self) -> int | None: ...
    @property
    def object(self) -> int | None: ...

class ScatterOp(_LikeScatter):
    """Writes each lane at its own index, in order."""

class _LikeGatherAt(Primitive):
    def __init__(self, address: SSAValue | Operation, result_type: Attribute, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...

class GatherAtOp(_LikeGatherAt):
    """Reads each lane at its own pointer."""

class _LikeScatterAt(Primitive):
    def __init__(self, value: SSAValue | Operation, address: SSAValue | Operation, *, mask: SSAValue | Operation | None = None) -> None: ...
    @property
    def value(self) -> SSAValue: ...

class ScatterAtOp(_LikeScatterAt):
    """Writes each lane at its own pointer, in order."""

class _LikeLoadField(Primitive):
    def __init__(self, address: SSAValue | Operation, result_type: Attribute, *, field: int, fields: int, object: int | None = None, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def field(self) -> int: ...
    @property
    def fields(self) -> int: ...
    @property
    def object(self) -> int | None: ...

class LoadFieldOp(_LikeLoadField):
    """One field of consecutive records. It may read their other fields too."""

class _LikeLoadFirstFaulting(Primitive):
    def __init__(self, address: SSAValue | Operation, result_type: Attribute, *, object: int | None = None, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def object(self) -> int | None: ...

class LoadFirstFaultingOp(_LikeLoadFirstFaulting):
    """Reads consecutive elements, but may stop anywhere after the first active lane."""

class _LikeLoadedCount(Primitive):
    def __init__(self, loaded: SSAValue | Operation, result_type: Attribute) -> None: ...
    @property
    def loaded(self) -> SSAValue: ...

class LoadedCountOp(_LikeLoadedCount):
    """The lane at which a `load_first_faulting` stopped."""

class _LikeLoadMask(Primitive):
    def __init__(self, address: SSAValue | Operation, result_type: Attribute, *, object: int | None = None) -> None: ...
    @property
    def object(self) -> int | None: ...

class LoadMaskOp(_LikeLoadMask):
    """Reads lane k from bit k % 8 of byte k / 8."""

class _LikeStoreMask(Primitive):
    def __init__(self, value: SSAValue | Operation, address: SSAValue | Operation, *, object: int | None = None) -> None: ...
    @property
    def value(self) -> SSAValue: ...
    @property
    def object(self) -> int | None: ...

class StoreMaskOp(_LikeStoreMask):
    """Writes lane k to bit k % 8 of byte k / 8, and zeros up to a whole byte."""

class _LikeStoreFields2(Primitive):
    def __init__(self, field0: SSAValue | Operation, field1: SSAValue | Operation, address: SSAValue | Operation, *, object: int | None = None, mask: SSAValue | Operation | None = None) -> None: ...
    @property
    def field0(self) -> SSAValue: ...
    @property
    def field1(self) -> SSAValue: ...
    @property
    def object(self) -> int | None: ...

class StoreFields2Op(_LikeStoreFields2):
    """Writes consecutive records of 2 fields."""

class _LikeStoreFields3(Primitive):
    def __init__(self, field0: SSAValue | Operation, field1: SSAValue | Operation, field2: SSAValue | Operation, address: SSAValue | Operation, *, object: int | None = None, mask: SSAValue | Operation | None = None) -> None: ...
    @property
    def field0(self) -> SSAValue: ...
    @property
    def field1(self) -> SSAValue: ...
    @property
    def field2(self) -> SSAValue: ...
    @property
    def object(self) -> int | None: ...

class StoreFields3Op(_LikeStoreFields3):
    """Writes consecutive records of 3 fields."""

class _LikeStoreFields4(Primitive):
    def __init__(self, field0: SSAValue | Operation, field1: SSAValue | Operation, field2: SSAValue | Operation, field3: SSAValue | Operation, address: SSAValue | Operation, *, object: int | None = None, mask: SSAValue | Operation | None = None) -> None: ...
    @property
    def field0(self) -> SSAValue: ...
    @property
    def field1(self) -> SSAValue: ...
    @property
    def field2(self) -> SSAValue: ...
    @property
    def field3(self) -> SSAValue: ...
    @property
    def object(self) -> int | None: ...

class StoreFields4Op(_LikeStoreFields4):
    """Writes consecutive records of 4 fields."""

class _LikeAddressOf(Primitive):
    def __init__(self, result_type: Attribute, *, symbol: str, flags: Iterable[str] = ()) -> None: ...

class AddressOfOp(_LikeAddressOf):
    """The address of a global or function."""

class _LikeAlloca(Primitive):
    def __init__(self, result_type: Attribute, *, size: int, align: int, flags: Iterable[str] = ()) -> None: ...
    @property
    def size(self) -> int: ...
    @property
    def align(self) -> int: ...

class AllocaOp(_LikeAlloca):
    """A place in the frame, the same each time it runs."""

class _LikeDynamicAlloca(Primitive):
    def __init__(self, size: SSAValue | Operation, result_type: Attribute) -> None: ...
    @property
    def size(self) -> SSAValue: ...

class DynamicAllocaOp(_LikeDynamicAlloca):
    """Grows the stack by some bytes, aligned to 8."""

class StackSaveOp(_LikeUndef):
    """A mark for `stack_restore`."""

class _LikeStackRestore(Primitive):
    def __init__(self, address: SSAValue | Operation, *, flags: Iterable[str] = ()) -> None: ...

class StackRestoreOp(_LikeStackRestore):
    """Frees what `dynamic_alloca` gave since the mark."""

class FrameAddressOp(_LikeUndef):
    """What the frame pointer holds."""

class ReturnAddressOp(_LikeUndef):
    """Where the function returns to."""

class VariadicArgumentsOp(_LikeUndef):
    """The address of the first variadic argument in memory."""

class SavedArgumentsOp(_LikeUndef):
    """The address of the saved argument registers: the integer ones, then 16 bytes for each float one."""

class WordsLeftOp(_LikeUndef):
    """How many integer registers the named arguments leave."""

class FloatsLeftOp(_LikeUndef):
    """How many float registers the named arguments leave."""

class VScaleOp(_LikeUndef):
    """The factor of scalable lane counts, a power of two."""

class _LikeSplat(Primitive):
    def __init__(self, scalar: SSAValue | Operation, result_type: Attribute, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def scalar(self) -> SSAValue: ...

class SplatOp(_LikeSplat):
    """A scalar in every lane."""

class _LikeStep(Primitive):
    def __init__(self, result_type: Attribute, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...

class StepOp(_LikeStep):
    """0, 1, 2 and so on, wrapping."""

class _LikeLaneMask(Primitive):
    def __init__(self, index: SSAValue | Operation, limit: SSAValue | Operation, result_type: Attribute) -> None: ...
    @property
    def index(self) -> SSAValue: ...
    @property
    def limit(self) -> SSAValue: ...

class LaneMaskOp(_LikeLaneMask):
    """Lane k is whether i + k < n, unsigned and without wrapping."""

class _LikeChooseCount(Primitive):
    def __init__(self, count: SSAValue | Operation, *, lanes: int) -> None: ...
    @property
    def count(self) -> SSAValue: ...
    @property
    def lanes(self) -> int: ...

class ChooseCountOp(_LikeChooseCount):
    """A number from 1 to min(n, lanes * vscale), the same for the same n; 0 for 0."""

class _LikeAnyLane(Primitive):
    def __init__(self, predicate: SSAValue | Operation, result_type: Attribute) -> None: ...
    @property
    def predicate(self) -> SSAValue: ...

class AnyLaneOp(_LikeAnyLane):
    """Whether a lane is true."""

class _LikeExtract(Primitive):
    def __init__(self, vector: SSAValue | Operation, lane: SSAValue | Operation, result_type: Attribute) -> None: ...
    @property
    def vector(self) -> SSAValue: ...
    @property
    def lane(self) -> SSAValue: ...

class ExtractOp(_LikeExtract):
    """One lane; poison past the last."""

class _LikeSlideIn(Primitive):
    def __init__(self, vector: SSAValue | Operation, scalar: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def vector(self) -> SSAValue: ...
    @property
    def scalar(self) -> SSAValue: ...

class SlideInOp(_LikeSlideIn):
    """Moves each lane up by one, and puts a scalar in lane 0."""

class _LikeReverse(Primitive):
    def __init__(self, vector: SSAValue | Operation) -> None: ...
    @property
    def vector(self) -> SSAValue: ...

class ReverseOp(_LikeReverse):
    """The lanes from the last to the first."""

class _LikePermute(Primitive):
    def __init__(self, vector: SSAValue | Operation, indices: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def vector(self) -> SSAValue: ...
    @property
    def indices(self) -> SSAValue: ...

class PermuteOp(_LikePermute):
    """Lane k is the one that unsigned index k names, or 0 past the last."""

class _LikeConcat(Primitive):
    def __init__(self, low: SSAValue | Operation, high: SSAValue | Operation, result_type: Attribute) -> None: ...
    @property
    def low(self) -> SSAValue: ...
    @property
    def high(self) -> SSAValue: ...

class ConcatOp(_LikeConcat):
    """The lanes of the first, then those of the second."""

class _LikeSplitLow(Primitive):
    def __init__(self, vector: SSAValue | Operation, result_type: Attribute) -> None: ...
    @property
    def vector(self) -> SSAValue: ...

class SplitLowOp(_LikeSplitLow):
    """The first half of the lanes."""

class SplitHighOp(_LikeSplitLow):
    """The second half of the lanes."""

class _LikeZipLow(Primitive):
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation) -> None: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...

class ZipLowOp(_LikeZipLow):
    """The first half of a0, b0, a1, b1 and so on."""

class ZipHighOp(_LikeZipLow):
    """The second half of a0, b0, a1, b1 and so on."""

class UnzipEvenOp(_LikeZipLow):
    """Lanes 0, 2, 4 and so on of their concatenation."""

class UnzipOddOp(_LikeZipLow):
    """Lanes 1, 3, 5 and so on of their concatenation."""

class _LikeSplice(Primitive):
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, lane: SSAValue | Operation) -> None: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...
    @property
    def lane(self) -> SSAValue: ...

class SpliceOp(_LikeSplice):
    """Their concatenation from some lane on; poison if that is past the second's first."""

class _LikeInsert(Primitive):
    def __init__(self, vector: SSAValue | Operation, scalar: SSAValue | Operation, lane: SSAValue | Operation) -> None: ...
    @property
    def vector(self) -> SSAValue: ...
    @property
    def scalar(self) -> SSAValue: ...
    @property
    def lane(self) -> SSAValue: ...

class InsertOp(_LikeInsert):
    """A vector with a scalar in one lane, if it has that lane."""

class _LikeInsertVector(Primitive):
    def __init__(self, vector: SSAValue | Operation, part: SSAValue | Operation, lane: SSAValue | Operation) -> None: ...
    @property
    def vector(self) -> SSAValue: ...
    @property
    def part(self) -> SSAValue: ...
    @property
    def lane(self) -> SSAValue: ...

class InsertVectorOp(_LikeInsertVector):
    """A vector with another from some lane on, as far as that fits."""

class ExtractVectorOp(_LikeExtract):
    """The lanes from some lane on; poison past the last."""

class _LikeCompress(Primitive):
    def __init__(self, vector: SSAValue | Operation, picks: SSAValue | Operation) -> None: ...
    @property
    def vector(self) -> SSAValue: ...
    @property
    def picks(self) -> SSAValue: ...

class CompressOp(_LikeCompress):
    """The lanes that a mask picks, moved to the front; then poison."""

class ExpandOp(_LikeCompress):
    """The first lanes, spread over those that a mask picks; poison in the others."""

class CountLanesOp(_LikeAnyLane):
    """How many lanes are true."""

class FirstLaneOp(_LikeAnyLane):
    """The number of the first true lane. If there is none, any that is past the last lane."""

class ReinterpretOp(_LikeSplitLow):
    """The same bytes, in the order that memory has them, as integers of another width."""

class RescaleMaskOp(_LikeAnyLane):
    """The first lane of each group of 2, 4 or 8; or each lane as the first of such a group, whose others are false."""

class PairwiseSumOp(_LikeSplitLow):
    """Adds neighbouring lanes, then neighbouring sums, until one is left."""

class _LikeBreakBefore(Primitive):
    def __init__(self, predicate: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def predicate(self) -> SSAValue: ...

class BreakBeforeOp(_LikeBreakBefore):
    """True before the first active lane that is true."""

class BreakAfterOp(_LikeBreakBefore):
    """True up to and including the first active lane that is true."""

class _LikeFieldMask(Primitive):
    def __init__(self, result_type: Attribute, *, fields: int, picks: int) -> None: ...
    @property
    def fields(self) -> int: ...
    @property
    def picks(self) -> int: ...

class FieldMaskOp(_LikeFieldMask):
    """True in the picked fields of each record."""

class _LikeSwizzle(Primitive):
    def __init__(self, input: SSAValue | Operation, *, fields: int, order: int, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def input(self) -> SSAValue: ...
    @property
    def fields(self) -> int: ...
    @property
    def order(self) -> int: ...

class SwizzleOp(_LikeSwizzle):
    """The fields of each record, in another order."""

class _LikeNegateFields(Primitive):
    def __init__(self, input: SSAValue | Operation, *, fields: int, picks: int, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def input(self) -> SSAValue: ...
    @property
    def fields(self) -> int: ...
    @property
    def picks(self) -> int: ...

class NegateFieldsOp(_LikeNegateFields):
    """Negates the picked fields of each record."""

class _LikeCAdd(Primitive):
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, *, rotation: int, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...
    @property
    def rotation(self) -> int: ...

class CAddOp(_LikeCAdd):
    """The first plus the second, rotated."""

class CMulOp(_LikeCAdd):
    """One part of the first times the second, rotated: the real part for 0 and 180."""

class _LikeCMla(Primitive):
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, addend: SSAValue | Operation, *, rotation: int, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...
    @property
    def addend(self) -> SSAValue: ...
    @property
    def rotation(self) -> int: ...

class CMlaOp(_LikeCMla):
    """`cmul` plus the third, with one rounding."""

class _LikeCMulFixed(Primitive):
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, *, conjugates: int, rounds: int, mask: SSAValue | Operation | None = None, passthrough: SSAValue | Operation | None = None) -> None: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...
    @property
    def conjugates(self) -> int: ...
    @property
    def rounds(self) -> int: ...

class CMulFixedOp(_LikeCMulFixed):
    """The first times the second, or its conjugate; each part as by `smul_add_fixed`."""

class _LikeCopy(Primitive):
    def __init__(self, input: SSAValue | Operation) -> None: ...
    @property
    def input(self) -> SSAValue: ...

class CopyOp(_LikeCopy):
    """The same value, in another bank, register or stack slot."""

class PairOp(_LikeConcat):
    """An i64 or f64 with this low and high half."""

class _LikeLowHalf(Primitive):
    def __init__(self, input: SSAValue | Operation, result_type: Attribute) -> None: ...
    @property
    def input(self) -> SSAValue: ...

class LowHalfOp(_LikeLowHalf):
    """The low 32 bits of an i64 or f64."""

class HighHalfOp(_LikeLowHalf):
    """The high 32 bits of an i64 or f64."""

class EvenLanesOp(_LikeSplitLow):
    """Lanes 0, 2, 4 and so on."""

class OddLanesOp(_LikeSplitLow):
    """Lanes 1, 3, 5 and so on."""

class InterleaveOp(_LikeConcat):
    """The lanes of the first and of the second by turns."""

class _LikePushFloat(Primitive):
    def __init__(self, address: SSAValue | Operation) -> None: ...

class PushFloatOp(_LikePushFloat):
    """Puts the 80 bits at an address on the x87's stack."""

class PopFloatOp(_LikePushFloat):
    """Moves the top of the x87's stack to an address."""

class LoopStartOp(_LikeChooseCount):
    """Its input, as the counter of a hardware loop that takes `lanes` a trip."""

class LoopStepOp(_LikeChooseCount):
    """That counter less `lanes`, but no less than 0."""

class _LikeReduceAdd(Primitive):
    def __init__(self, start: SSAValue | Operation, vector: SSAValue | Operation, *, mask: SSAValue | Operation | None = None) -> None: ...
    @property
    def start(self) -> SSAValue: ...
    @property
    def vector(self) -> SSAValue: ...

class ReduceAddOp(_LikeReduceAdd):
    """Folds the active lanes into a start value with `add`, from lane 0 on."""

class ReduceAndOp(_LikeReduceAdd):
    """Folds the active lanes into a start value with `and`, from lane 0 on."""

class ReduceOrOp(_LikeReduceAdd):
    """Folds the active lanes into a start value with `or`, from lane 0 on."""

class ReduceXorOp(_LikeReduceAdd):
    """Folds the active lanes into a start value with `xor`, from lane 0 on."""

class ReduceSMinOp(_LikeReduceAdd):
    """Folds the active lanes into a start value with `smin`, from lane 0 on."""

class ReduceSMaxOp(_LikeReduceAdd):
    """Folds the active lanes into a start value with `smax`, from lane 0 on."""

class ReduceUMinOp(_LikeReduceAdd):
    """Folds the active lanes into a start value with `umin`, from lane 0 on."""

class ReduceUMaxOp(_LikeReduceAdd):
    """Folds the active lanes into a start value with `umax`, from lane 0 on."""

class _LikeReduceFAdd(Primitive):
    def __init__(self, start: SSAValue | Operation, vector: SSAValue | Operation, *, mask: SSAValue | Operation | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def start(self) -> SSAValue: ...
    @property
    def vector(self) -> SSAValue: ...

class ReduceFAddOp(_LikeReduceFAdd):
    """Folds the active lanes into a start value with `fadd`, from lane 0 on."""

class ReduceMinNumOp(_LikeReduceFAdd):
    """Folds the active lanes into a start value with `minnum`, from lane 0 on."""

class ReduceMaxNumOp(_LikeReduceFAdd):
    """Folds the active lanes into a start value with `maxnum`, from lane 0 on."""

class ReduceMinimumOp(_LikeReduceFAdd):
    """Folds the active lanes into a start value with `minimum`, from lane 0 on."""

class ReduceMaximumOp(_LikeReduceFAdd):
    """Folds the active lanes into a start value with `maximum`, from lane 0 on."""
