"""`vdc run`."""

from __future__ import annotations

import io
import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from xdsl.dialects.builtin import StringAttr

from vdialects import api, compiling
from vdialects.calling.fitting import require_sizes
from vdialects.calling.invocations import freeze
from vdialects.calling.shapes import Shapes
from vdialects.calling.signatures import Imported, Signature, assembly_exporting
from vdialects.checking.stand_ins import is_supplied
from vdialects.cli import options
from vdialects.cli.files import read_input, write_outputs
from vdialects.cli.messages import note
from vdialects.cli.run_values import parse_arguments, show_array, show_results
from vdialects.dialects.functions import TARGET
from vdialects.interpreter import Argument, Interpreter
from vdialects.interpreter.arguments import Array
from vdialects.interpreter.printing import to_standard_output
from vdialects.interpreter.results import source_results
from vdialects.toolchain.driver import Crash, Driver, Placement
from vdialects.toolchain.platforms import HOST, Platform, platform_of
from vdialects.toolchain.printing import printing_in_c
from vdialects.toolchain.tools import MissingTool, scratch_folder
from vdialects.transforms.loops.simplify.pinning import needs_vscale

DETAILS = """\
An ARGUMENT is a number, true, false or null. For a memref or a pointer it is one of:
  '[[1, 2], [3, 4]]'    a list
  x.npy                 an array that NumPy saved
  zeros:100  ones:4x8   generated data of that shape, as are
  ramp:100  random:100  random:100:-5..5
An array for a pointer may name its element type first: 'u8:[1, 2]' or f32:ramp:8."""
EXAMPLES = """\
vdc run saxpy.mlir 2.5 '[1, 2, 3]' '[10, 20, 30]'
vdc run saxpy.mlir 2.5 x.npy random:1000 --target sve --vector-bits 512 --save results"""

_MOST_SHOWN = 200
"""The most elements that are printed of an array that was not typed out."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [ARGUMENT ...] [options]"
    # Otherwise argparse takes -1e5, -0x10 and -inf for options.
    vars(parser)["_negative_number_matcher"] = re.compile(r"-(\.?\d|inf|nan)")
    add = parser.add_argument
    options.add_file(parser)
    # With nargs="*", arguments could not follow an option.
    values = add("values", metavar="ARGUMENT", nargs="+", default=[], help="one per parameter")
    values.required = False
    options.add_function(parser, "default: the only public function")
    options.add_target(parser, f"run its machine code, natively or under QEMU: {options.TARGETS}")
    add("--interpret", action="store_true", help="interpret the target's vector code instead")
    about = f"the length of a scalable vector register (default: {options.SHORTEST_VECTOR})"
    add("--vector-bits", metavar="N", type=options.vector_bits, help=about)
    add("--seed", metavar="N", type=options.whole_number, default=0, help="for random data")
    add("--save", metavar="DIR", help="also write each array that changed to DIR/NAME.npy")
    options.add_code_flags(parser)


def run(arguments: Namespace) -> int:
    source, name = read_input(arguments.file)
    chosen = options.options_of(
        arguments, target=arguments.target or api.TARGET_NAMES[0], vector_bits=None
    )
    file = compiling.read_file(source, name, chosen)
    saved = file.module.attributes.get(TARGET)
    if arguments.target is None and isinstance(saved, StringAttr):
        chosen = options.options_of(arguments, target=saved.data, vector_bits=None)
    if needs_vscale(file.module):
        chosen = replace(chosen, vector_bits=arguments.vector_bits)
    imported = Imported(file, name, chosen, runs_here=True)
    signature, pointer_bits = (
        imported.signature(imported.chosen_function()),
        imported.target.pointer_bits,
    )
    if signature.obstacle and not signature.has_vectors:
        raise api.CompileError(
            f"it {signature.obstacle}; run a function that calls it", signature.function
        )
    values = parse_arguments(signature, arguments.values, pointer_bits, arguments.seed)
    require_sizes(signature, Shapes(imported), values)
    before = [value.tobytes() if isinstance(value, np.ndarray) else None for value in values]

    results = _call(imported, signature, values, arguments)
    lines, files = show_results(signature, results), list[tuple[str, str | bytes]]()
    for parameter, text, value, old in zip(signature.parameters, arguments.values, values, before):
        if isinstance(value, np.ndarray) and value.tobytes() != old:
            is_short = value.size <= _MOST_SHOWN or text.rstrip().endswith("]")
            lines.append(
                f"{parameter.label} = {show_array(value) if is_short else _glimpse(value)}"
            )
            if arguments.save:
                files.append(_saved(arguments.save, parameter.label, value))
    arrays = (text for text in map(str.strip, arguments.values) if text.endswith(".npy"))
    files.append(("-", "".join(f"{line}\n" for line in lines)))
    write_outputs(files, inputs=[arguments.file, *file.includes, *arrays])
    return 0


def _call(
    imported: Imported, signature: Signature, values: Sequence[Argument], arguments: Namespace
) -> Sequence[int | float]:
    is_compiled = arguments.target and not signature.has_vectors
    if arguments.target and not is_compiled:
        note("a test program cannot pass vectors, so the interpreter runs the source")
    if is_compiled and not arguments.interpret:
        try:
            if any(memref for _, memref in source_results(signature.function)):
                raise MissingTool("a test program cannot hand a memref back")
            platform = platform_of(imported.target.name, imported.features)
            runner = _runner(
                imported, platform, imported.target.pinned_bits or arguments.vector_bits
            )
            return _execute(imported, signature, values, platform, runner)
        except MissingTool as lack:
            note(f"{lack.message}, so the interpreter runs the {imported.target.name} vector code")
    module = (
        imported.compile(compiling.LAST_GENERIC_STAGE).module if is_compiled else imported.module
    )
    target, bits = imported.target, arguments.vector_bits or options.SHORTEST_VECTOR
    vscale = target.vectors.known_vscale or max(bits // target.vscale_bits, 1)
    interpreter = Interpreter(module, vscale=vscale, pointer_bits=target.pointer_bits)
    # The scalar code tells more about its parameters than the code that is made from it.
    return interpreter.call_as(signature.function, *values)


def _runner(imported: Imported, platform: Platform, bits: int | None) -> str:
    """Raises `MissingTool` if the machine code cannot run here."""
    platform.require_any_tools()
    outside = [name for name in imported.outside_calls() if not is_supplied(imported, name)]
    outside += (name for name, op in imported.variables.items() if op.linkage.data == "external")
    if outside:
        raise MissingTool(f"a test program has no '{outside[0]}'")
    machines = platform.machines()
    if bits is None or not imported.target.vectors.lanes[0].scalable:
        return HOST if platform.runs_on_host else machines[0]
    runner = f"{bits} bits"
    if runner not in (*platform.runners, *(platform.other_runners or ())):
        raise MissingTool(f"QEMU has no {platform.target} vectors of {runner}")
    platform.command(runner)
    return runner


def _execute(
    imported: Imported,
    signature: Signature,
    values: Sequence[Argument],
    platform: Platform,
    runner: str,
) -> Sequence[int | float]:
    call, extents = freeze(signature.function, values, platform.pointer_bits)
    code = {"code.s": assembly_exporting(imported.compile().module, [signature.name])}
    code |= {"printing.c": printing_in_c()} if imported.printers else {}
    with scratch_folder() as folder:
        driver = Driver(platform, code, [call], folder, [Placement.BEFORE_GUARD])
        try:
            if not (outcome := next(driver.outcomes(runner))).margins_intact:
                raise Crash("it wrote outside its arrays")
        except Crash as crash:
            # Most often an array is too short, and then the interpreter can point at the access.
            Interpreter(imported.module, pointer_bits=platform.pointer_bits).call(
                call.function, *values
            )
            problem = f"{call.function} failed {platform.describe(runner)} ({crash})"
            raise api.CompileError(
                f"{problem}, but not on the interpreter; try vdc check"
            ) from None
    for extent, data in zip(extents, outcome.buffers):
        extent.data[:] = data
    to_standard_output(outcome.printed)
    return outcome.results


def _glimpse(array: Array) -> str:
    first, last = (show_array(part)[1:-1] for part in (array.flat[:8], array.flat[-4:]))
    return f"[{first}, ..., {last}] ({'x'.join(map(str, array.shape))} elements)"


def _saved(folder: str, label: str, array: Array) -> tuple[str, bytes]:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise api.CompileError(f"cannot make the folder {folder}: {error.strerror}") from None
    np.save(data := io.BytesIO(), array)
    return os.path.join(folder, re.sub(r"\W", "_", label) + ".npy"), data.getvalue()
