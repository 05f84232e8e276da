"""What every pass has in common."""

from __future__ import annotations

import sys
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, final

from xdsl.context import Context
from xdsl.dialects.builtin import IntegerAttr, ModuleOp, StringAttr, UnitAttr, i64
from xdsl.dialects.func import FuncOp
from xdsl.passes import ModulePass

from vdialects.data_model import settle_assumptions
from vdialects.diagnostics import CompileError, collect_remarks
from vdialects.dialects.functions import (
    CPU,
    FEATURES,
    MAY_FLUSH,
    TARGET,
    Form,
    definitions,
    form_of,
    set_form,
)
from vdialects.dialects.quick_ops import ops_with_regions
from vdialects.dialects.sizes import VSCALE, recorded_vscale
from vdialects.dialects.vloop import LoopBase
from vdialects.transforms.foreign import refuse_foreign_attributes
from vdialects.transforms.forms import check_form, require_form
from vdialects.transforms.target.features import all_features, with_features
from vdialects.transforms.target.registry import NATIVE, load_target
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.units import target_for


def target_of(
    module: ModuleOp,
    wanted: str | None = None,
    cpu: str | None = None,
    vector_bits: int | None = None,
    features: Sequence[str] = (),
    tune: str | None = None,
) -> Target:
    """The target and its variations that are asked for or that the module names. It keeps them."""
    recorded = module.attributes.get(TARGET)
    given, wanted = wanted, wanted and load_target(wanted).name
    name = recorded.data if isinstance(recorded, StringAttr) else wanted
    if name is None:
        raise CompileError("no target: give the first pass an option such as {target=sve}", module)
    if wanted not in (None, name):
        raise CompileError(f"this IR was made for the target {name}, not for {wanted}", module)
    target = load_target(name)
    if recorded is None:
        refuse_foreign_attributes(module, target.pointer_bits)
    module.attributes[TARGET] = StringAttr(target.name)
    features = [*all_features(given or name, cpu, features)]
    if (cpu := tune or cpu) == NATIVE:
        from vdialects.transforms.target.cores import nearest_core

        cpu = nearest_core(cpu, target.cores) or target.core.name
    if cpu is not None:
        module.attributes[CPU] = StringAttr(cpu)
    if isinstance(core := module.attributes.get(CPU), StringAttr):
        target = target.tuned_for(core.data)
    macros = target.c_dialect.macros  # Code that was read without a feature is right with it.
    target = _for_one_length(module, _with_features(module, target, features), vector_bits)
    settle_assumptions(module, replace(target.c_dialect, macros=macros), target.name)
    return choose_denormals(module, target)


def choose_denormals(
    module: ModuleOp, target: Target, *, flush: bool = False, keep: bool = False
) -> Target:
    """The target under this choice, which the module keeps, or else under the one that it has."""
    vectors = target.vectors
    if keep:
        module.attributes.pop(MAY_FLUSH, None)
    elif flush and (vectors.flushes_denormals or any(dot.is_coarse for dot in vectors.dots)):
        module.attributes[MAY_FLUSH] = UnitAttr()
    if (may_flush := MAY_FLUSH in module.attributes) == vectors.may_flush:
        return target
    return replace(target, vectors=replace(vectors, may_flush=may_flush))


def features_of(module: ModuleOp) -> tuple[str, ...]:
    recorded = module.attributes.get(FEATURES)
    return tuple(recorded.data.split(",")) if isinstance(recorded, StringAttr) else ()


def _with_features(module: ModuleOp, target: Target, wanted: Sequence[str]) -> Target:
    names = {*wanted, *features_of(module)}
    target = with_features(target, names)
    if names:
        module.attributes[FEATURES] = StringAttr(",".join(sorted(names)))
    return target


def _for_one_length(module: ModuleOp, target: Target, bits: int | None) -> Target:
    vectors, unit, recorded = target.vectors, target.vscale_bits, recorded_vscale(module)
    if recorded is not None and bits not in (None, recorded * unit):
        raise CompileError(f"this IR was made for {recorded * unit} bits, not for {bits}", module)
    if (bits := bits if recorded is None else recorded * unit) is None:
        return target
    least, most = (
        vectors.least_vscale * unit,
        (vectors.known_vscale or vectors.longest_vscale) * unit,
    )
    if not least <= bits <= most or bits.bit_count() != 1:
        lengths = f"a power of two from {least} to {most}" if least < most else least
        raise CompileError(f"the vectors of {target.name} have {lengths} bits, not {bits}")
    module.attributes[VSCALE] = IntegerAttr(bits // unit, i64)
    return target.with_vscale(bits // unit)


@dataclass(frozen=True)
class TargetPass(ModulePass):
    target: str | None = None
    """May be left out once an earlier pass has named it."""
    remarks: bool = False
    """Prints the pass's remarks to standard error."""
    cpu: str | None = field(default=None, kw_only=True)
    """The core whose extensions may be used, and whose costs decide. Later passes keep to it."""
    tune: str | None = field(default=None, kw_only=True)
    """The core whose costs decide, if not that of `cpu`. It allows no extension."""
    vector_bits: int | None = field(default=None, kw_only=True)
    """The one vector length that the code must work at. Later passes keep to it."""
    features: tuple[str, ...] = field(default=(), kw_only=True)
    """Extensions of the instruction set. Later passes may use them too."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        target = target_of(op, self.target, self.cpu, self.vector_bits, self.features, self.tune)
        self.check_input(op, target)
        if not self.remarks:
            self.run_on_module(op, target)
            return
        with collect_remarks() as remarks:
            self.run_on_module(op, target)
        sys.stderr.writelines(f"{remark}\n" for remark in remarks)

    def check_input(self, module: ModuleOp, target: Target) -> None:
        """Runs when the pass is applied on its own, so its input may be hand-written."""

    @abstractmethod
    def run_on_module(self, module: ModuleOp, target: Target) -> None: ...


@dataclass(frozen=True)
class FunctionPass(TargetPass):
    """Works on the functions in the form that it takes, so saved IR resumes where it stopped.

    Each function may be in another process. So `run` reads no other function's body, and changes
    nothing outside its own, except that it may add ops at the end of the module.
    """

    takes: ClassVar[Form]
    gives: ClassVar[Form | None] = None
    needs_loops: ClassVar[bool] = False
    """It has nothing to do in a function without one."""

    def check_input(self, module: ModuleOp, target: Target) -> None:
        for function in definitions(module):
            check_form(function, target)
            require_form(function, self.takes, self.name)

    @final
    def run_on_module(self, module: ModuleOp, target: Target) -> None:
        for function in definitions(module):
            self.advance(function, target)

    def advance(self, function: FuncOp, target: Target) -> None:
        if form_of(function) is self.takes and (not self.needs_loops or _has_loops(function)):
            self.run(function, target_for(function, target))
            set_form(function, self.gives or self.takes)

    @abstractmethod
    def run(self, function: FuncOp, target: Target) -> None: ...


def _has_loops(function: FuncOp) -> bool:
    return any(isinstance(op, LoopBase) for op in ops_with_regions(function))
