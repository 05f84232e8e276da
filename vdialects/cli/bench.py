"""`vdc bench`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from vdialects import api
from vdialects.benching import rival
from vdialects.benching.measuring import Measurement, measure
from vdialects.calling.signatures import Imported
from vdialects.checking.cases import Case
from vdialects.checking.comparison import Comparison
from vdialects.checking.inputs import Inputs
from vdialects.checking.showing import number_lines
from vdialects.cli import options, wishes
from vdialects.cli.files import read_input, write_output
from vdialects.cli.messages import printable
from vdialects.cli.progress import Progress
from vdialects.toolchain.platforms import Model, platform_of
from vdialects.toolchain.program import assemble
from vdialects.toolchain.tools import MissingTool, clang_name, scratch_folder
from vdialects.transforms.target.registry import NATIVE

DETAILS = f"""\
A target that this processor can run is timed. For Arm and RISC-V elsewhere, llvm-mca
models the cycles of the instructions that QEMU executes.

{wishes.DETAILS}"""
EXAMPLES = """\
vdc bench gain.c
vdc bench saxpy.mlir --target rvv --fp-contract --trips 10,100,1000"""

_TRIPS = (19, 1003)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_target(parser, f"{options.TARGETS} (the default)", default=NATIVE)
    options.add_function(parser, "default: the only public function")
    about = "C for clang to compile instead of FILE, with the same function"
    parser.add_argument("--against", metavar="FILE.c", help=about)
    wishes.add_arguments(parser, f"the trip counts (default: {','.join(map(str, _TRIPS))})")
    options.add_code_flags(parser)


def run(arguments: Namespace) -> int:
    source, file = read_input(arguments.file)
    imported = Imported.read(source, file, options.options_of(arguments), runs_here=True)
    name, platform = (
        imported.chosen_function(),
        platform_of(imported.target.name, imported.features),
    )
    core, model = imported.target.core, None if platform.runs_on_host else platform.model
    if model:
        model = replace(
            model, cpu=core.name, runner=f"{core.vscale * imported.target.vscale_bits} bits"
        )
    if not (platform.runs_on_host or model):
        raise MissingTool(
            f"this processor cannot run {platform.instructions}, and there is no model of one"
        )
    clang = clang_name()
    inputs = Inputs(imported, name, wishes.wishes_of(arguments, imported, [name]))
    lengths = arguments.trips or _TRIPS
    cases = [inputs.typical(trips) for trips in (lengths if inputs.has_trips else lengths[:1])]
    comparison = Comparison(inputs.roles.is_relaxed, imported.target.may_flush)
    with scratch_folder() as folder, Progress() as progress:
        objects = {maker: folder / maker / "code.o" for maker in ("vdc", "clang")}
        for path in objects.values():
            path.parent.mkdir()
        objects["vdc"].write_bytes(assemble(platform, imported.compile().assembly or ""))
        if arguments.against or imported.file.prototypes:
            twin = arguments.against or arguments.file
            rival.from_c(twin, platform, imported.options, model is None, objects["clang"])
        else:
            rival.from_mlir(source, imported, name, platform, model is None, objects["clang"])
        found = measure(imported, objects, cases, comparison, platform, model, progress)
    if problem := found["vdc"].difference:
        raise api.CompileError(f"vdc's code for {name} is wrong: {problem}; run vdc check")
    level = "-O3" if imported.options.optimize == "speed" else "-Os"
    lines = [f"{name} for {platform.target}, against {clang} {level}"]
    lines += _report(imported, cases, found, model)
    write_output("-", "".join(f"{printable(line)}\n" for line in lines))
    return 0


def _report(
    imported: Imported,
    cases: Sequence[Case],
    found: Mapping[str, Measurement],
    model: Model | None,
) -> Iterator[str]:
    ours, theirs = found["vdc"], found["clang"]
    if model:
        yield f"Modelled, not timed: llvm-mca's cycles for {model.cpu} at {model.runner}."
    else:
        yield "Timed on this processor: the least of many calls, with the data in its caches."
    rows: list[tuple[str, ...]] = [("", "vdc", "clang", "vdc/clang", "")]
    for case, one, other in zip(cases, ours.times, theirs.times):
        figures = (f"{it:.0f} cycles" if model else f"{it:.1f} ns" for it in (one, other))
        rows.append(("time", *figures, f"{one / other:.2f}", ", ".join(number_lines(case))))
    sizes = f"{ours.size} bytes", f"{theirs.size} bytes", f"{ours.size / theirs.size:.2f}"
    rows.append(("code", *sizes, ""))
    widths = [max(map(len, column)) for column in zip(*rows)]
    yield ""
    yield from (
        "  ".join([*map(str.rjust, cells, widths), given]).rstrip() for *cells, given in rows
    )
    if model and (outside := list(imported.outside_calls())):
        yield f"The time inside {', '.join(outside)} is not counted."
    if theirs.difference:
        yield f"With clang's code, {theirs.difference}."
