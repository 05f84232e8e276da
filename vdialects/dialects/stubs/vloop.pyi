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
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, *, flags: Iterable[str] = ()) -> None: ...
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
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation) -> None: ...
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
    def __init__(self, input: SSAValue | Operation) -> None: ...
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
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, other_lhs: SSAValue | Operation, other_rhs: SSAValue | Operation) -> None: ...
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
    def __init__(self, input: SSAValue | Operation, result_type: Attribute) -> None: ...
    @property
    def input(self) -> SSAValue: ...

class SNarrowSatOp(_LikeSNarrowSat):
    """A signed number, clamped to a narrower signed type."""

class UNarrowSatOp(_LikeSNarrowSat):
    """An unsigned number, clamped to a narrower unsigned type."""

class SUNarrowSatOp(_LikeSNarrowSat):
    """A signed number, clamped to a narrower unsigned type."""

class _LikeSDot(Primitive):
    def __init__(self, total: SSAValue | Operation, lhs: SSAValue | Operation, rhs: SSAValue | Operation) -> None: ...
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
    def __init__(self, total: SSAValue | Operation, lhs: SSAValue | Operation, rhs: SSAValue | Operation, *, flags: Iterable[str] = ()) -> None: ...
    @property
    def total(self) -> SSAValue: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...

class FDotOp(_LikeFDot):
    """Adds the products of the active lanes to a wider sum, in any order."""

class FAddOp(_LikeAdd):
    """Sum."""

class FSubOp(_LikeAdd):
    """Difference."""

class FMulOp(_LikeAdd):
    """Product."""

class FDivOp(_LikeAdd):
    """Quotient."""

class _LikeFma(Primitive):
    def __init__(self, lhs: SSAValue | Operation, rhs: SSAValue | Operation, addend: SSAValue | Operation, *, flags: Iterable[str] = ()) -> None: ...
    @property
    def lhs(self) -> SSAValue: ...
    @property
    def rhs(self) -> SSAValue: ...
    @property
    def addend(self) -> SSAValue: ...

class FmaOp(_LikeFma):
    """a * b + c with one rounding."""

class _LikeFNeg(Primitive):
    def __init__(self, input: SSAValue | Operation, *, flags: Iterable[str] = ()) -> None: ...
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
    def __init__(self, condition: SSAValue | Operation, true_value: SSAValue | Operation, false_value: SSAValue | Operation) -> None: ...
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
    def __init__(self, input: SSAValue | Operation, result_type: Attribute, *, flags: Iterable[str] = ()) -> None: ...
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

class _LikePtrAdd(Primitive):
    def __init__(self, base: SSAValue | Operation, offset: SSAValue | Operation) -> None: ...
    @property
    def base(self) -> SSAValue: ...
    @property
    def offset(self) -> SSAValue: ...

class PtrAddOp(_LikePtrAdd):
    """Adds bytes. The result points into the same object."""

class _LikeLoad(Primitive):
    def __init__(self, address: SSAValue | Operation, result_type: Attribute, *, bits: int | None = None, align: int | None = None, object: int | None = None, flags: Iterable[str] = ()) -> None: ...
    @property
    def bits(self) -> int | None: ...
    @property
    def align(self) -> int | None: ...
    @property
    def object(self) -> int | None: ...

class LoadOp(_LikeLoad):
    """Reads consecutive elements."""

class _LikeStore(Primitive):
    def __init__(self, value: SSAValue | Operation, address: SSAValue | Operation, *, bits: int | None = None, align: int | None = None, object: int | None = None, flags: Iterable[str] = ()) -> None: ...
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
