"""The `vd-allocate` pass."""

from __future__ import annotations

import math
from dataclasses import dataclass

from xdsl.dialects.func import FuncOp
from xdsl.ir import SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects.functions import Form
from vdialects.transforms.analysis.flow import Flow, Loop
from vdialects.transforms.machine.frame.needs import FrameNeeds
from vdialects.transforms.machine.regalloc.assignment import RegisterFile, assign_registers
from vdialects.transforms.machine.regalloc.bundles import Bundle, Bundles
from vdialects.transforms.machine.regalloc.call_saves import save_around_calls
from vdialects.transforms.machine.regalloc.constraints import isolate_constraints
from vdialects.transforms.machine.regalloc.quick_paths import part_quick_paths
from vdialects.transforms.machine.regalloc.reloads import spare_reloads
from vdialects.transforms.machine.regalloc.spare import with_spare
from vdialects.transforms.machine.regalloc.spilling import Spiller
from vdialects.transforms.machine.regalloc.splitting import (
    idle_rival,
    loops_with_room,
    split_at,
    split_runs,
)
from vdialects.transforms.passes import FunctionPass
from vdialects.transforms.rewriting.editing import is_copy, nested_ops, replace, retype
from vdialects.transforms.target.convention import VECTOR_CALL, Convention
from vdialects.transforms.target.target import Target

_SPLITTING_ROUNDS = 2


@dataclass(frozen=True)
class Allocate(FunctionPass):
    """Names a register or a spill slot in the type of every value. The code stays in SSA form.

    It assigns, and starts again until everything fits. What does not is split at the borders of
    loops, or else spilled. A value stays in its register across a rare call, and is saved there.
    """

    name = "vd-allocate"
    takes = Form.SELECTED
    gives = Form.ALLOCATED

    def run(self, function: FuncOp, target: Target) -> None:
        isolate_constraints(function, target.convention)
        convention = target.convention
        if FrameNeeds.of(function).grows:
            convention = convention.reserving(target.frame_code.frame_pointer)
        if VECTOR_CALL in function.attributes:
            convention = convention.sparing(convention.vectors.preserved)
        spiller, wider = Spiller(), with_spare(convention, function, target)
        bundles = _fit(function, wider, spiller)
        saves = sum(bundle.register in bundle.saveable for bundle in bundles)
        if (
            wider is not convention
            and with_spare(convention, function, target, saves) is convention
        ):
            bundles = _fit(function, convention, spiller)
        for value, bundle in bundles.of.items():
            assert bundle.register is not None
            retype(value, bundle.register.type)
        for bundle in bundles:
            if bundle.register in bundle.saveable:
                save_around_calls(bundle, bundles, spiller.new_slot())
        if not bundles.second_returns:
            spare_reloads(bundles.flow)
        for op in list(nested_ops(function)):
            if is_copy(op) and op.operands[0].type is op.results[0].type:
                replace(op, op.operands)


def _fit(function: FuncOp, convention: Convention, spiller: Spiller) -> Bundles:
    flow, borders, splits_left = Flow(function.body), set[SSAValue](), _SPLITTING_ROUNDS

    def attempt() -> tuple[Bundles, RegisterFile, list[Bundle]]:
        bundles = Bundles(function, flow, convention, spiller.brief, borders)
        return bundles, (file := RegisterFile(bundles)), assign_registers(bundles, file)

    bundles, file, failed = attempt()
    copies = part_quick_paths(function, flow) if failed or _needs_frame(bundles) else None
    if copies is not None:
        flow, borders = Flow(function.body), {*copies}
        bundles, file, failed = attempt()
    while failed:
        if stuck := next((each for each in failed if each.weight == math.inf), None):
            raise CompileError(f"too many values of class {stuck.cls} are needed at once", function)
        if splits_left and not bundles.second_returns:
            failed, splits_left = _split(failed, bundles, file, spiller, borders), splits_left - 1
        spiller.spill(failed)
        bundles, file, failed = attempt()
    return bundles


def _needs_frame(bundles: Bundles) -> bool:
    preserved = {unit for register in bundles.convention.preserved for unit in register.units}
    used = {unit for each in bundles if each.register for unit in each.register.units}
    return bool(bundles.calls or preserved & used)


def _split(
    failed: list[Bundle],
    bundles: Bundles,
    file: RegisterFile,
    spiller: Spiller,
    borders: set[SSAValue],
) -> list[Bundle]:
    """Adds to `borders`. Gives what is to be spilled now: the rest gets another try."""
    loops = dict[Bundle, list[Loop]]()
    for bundle in failed:
        if (yielding := idle_rival(bundle, bundles, file) or bundle) is not bundle:
            file.release(yielding)
        loops[yielding] = loops_with_room(yielding, bundles, file)
    for bundle in loops:
        copies = [] if loops[bundle] else split_runs(bundle, bundles, file)
        for loop in loops[bundle]:
            copies += split_at(loop, [*dict.fromkeys((*bundle.values, *copies))], bundles.flow)
        if copies:
            borders.update(copies)
            spiller.share_slot([*bundle.values, *copies])
    return [bundle for bundle in loops if not loops[bundle]]
