"""`vdc compile`."""

from __future__ import annotations

import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from textwrap import fill

from xdsl.dialects.builtin import ModuleOp

from vdialects.cli import options
from vdialects.cli.files import read_input, write_outputs
from vdialects.cli.make_rule import escaped_path, given_targets, make_rule
from vdialects.cli.messages import printable, report_warning
from vdialects.cli.progress import Progress
from vdialects.compiling import Options, Result, compile_source, print_module
from vdialects.diagnostics import Remark
from vdialects.transforms.passes import target_of
from vdialects.transforms.pipeline import STAGE_NAMES

EXAMPLES = """\
vdc compile saxpy.mlir --target sve -o saxpy.s
vdc compile gain.c --target mve -c -g -MMD --header gain.h -o gain.o"""
JOINED_FLAGS = ("-MF", "-MT", "-MQ")
"""As in GCC, the value may follow these without a space."""


def add_arguments(parser: ArgumentParser) -> None:
    options.add_file(parser)
    options.add_target(parser, required=True)
    parser.add_argument("-o", "--output", metavar="OUT", help="default: standard output")
    options.add_function(parser, "compile only this function and what it refers to")
    options.add_code_flags(parser)
    options.add_vector_length(parser)

    add = parser.add_argument_group("in a build").add_argument

    def switch(flag: str, dest: str, about: str) -> None:
        add(flag, dest=dest, action="store_true", help=about)

    switch("-c", "assemble", "write an object file, by default named after FILE")
    add("--header", metavar="OUT.h", help="also write a header for C and C++")
    add(
        "-j",
        "--jobs",
        metavar="N",
        type=options.job_count,
        help="use at most N processes (default: one to a core, or as Make allows)",
    )
    switch("-g", "debug", "add line tables, for a debugger or a profiler")
    switch("-ffunction-sections", "function_sections", "give each function its own section")
    switch("-fdata-sections", "data_sections", "give each global its own section")
    switch("-MD", "lists_inputs", "also write a rule for Make, named after OUT")
    switch("-MMD", "lists_own_inputs", "the same without the system's headers")
    add("-MF", dest="rule_file", metavar="OUT.d", help="write that rule here")
    several = {"metavar": "TARGET", "action": "append", "default": []}
    add("-MT", dest="plain_targets", help="a target of it, as it is (default: OUT)", **several)
    add("-MQ", dest="quoted_targets", help="the same, quoted for Make", **several)
    switch("-MP", "phony_headers", "keep Make going when a header has been deleted")

    stages = fill(f"The stages are {', '.join(STAGE_NAMES)}.", 76, break_on_hyphens=False)
    add = parser.add_argument_group("looking inside", stages).add_argument
    for flag, form, about in (
        ("--remarks", "text", "say on standard error what became of each loop, and why"),
        ("--remarks=text", "text", SUPPRESS),
        ("--remarks=json", "json", "the same with every plan, as one JSON object on each line"),
    ):
        add(flag, dest="remarks", action="store_const", const=form, help=about)
    add(
        "--stop-after",
        metavar="STAGE",
        choices=STAGE_NAMES,
        help="write the IR after this stage instead of assembly",
    )
    add(
        "--print-after",
        metavar="STAGE",
        choices=(*STAGE_NAMES, "all"),
        action="append",
        default=[],
        help="print the IR after this stage, or after all, to standard error",
    )


def command_line_problem(arguments: Namespace) -> str | None:
    has_name = arguments.output not in (None, "-") or (arguments.assemble and arguments.file != "-")
    if arguments.assemble and arguments.stop_after:
        return "-c needs every stage, so it does not go with --stop-after"
    if arguments.assemble and arguments.file == "-" and arguments.output is None:
        return "-c needs -o when the input is standard input"
    wants_rule = arguments.lists_inputs or arguments.lists_own_inputs or arguments.rule_file
    has_target = arguments.plain_targets or arguments.quoted_targets
    if wants_rule and not has_name and not (arguments.rule_file and has_target):
        return "a rule for Make needs -o, or both -MF and -MT"
    return None


def run(arguments: Namespace) -> int:
    def print_stage(stage: str, module: ModuleOp) -> None:
        if stage in arguments.print_after or "all" in arguments.print_after:
            sys.stderr.write(f"// After {stage}\n{print_module(module)}")

    chosen = options.options_of(arguments, explain=arguments.remarks == "json")
    source, name = read_input(arguments.file)
    stem = os.path.splitext(os.path.basename(arguments.file))[0]
    output = arguments.output or (f"{stem}.o" if arguments.assemble else "-")
    if arguments.print_after:
        result = compile_source(source, name, chosen, print_stage)
    else:
        result = compiled(source, name, chosen)
    for warning in result.warnings:
        report_warning(warning)
    print_remarks(result.remarks, arguments.remarks)

    files = [(output, _contents(result, arguments.assemble))]
    if arguments.header:
        from vdialects.api import c_header

        files.append((arguments.header, c_header(source, name, chosen)))
    if arguments.lists_inputs or arguments.lists_own_inputs or arguments.rule_file:
        targets = given_targets(arguments.plain_targets, arguments.quoted_targets)
        headers = result.includes + result.system_includes * (not arguments.lists_own_inputs)
        inputs = [*[arguments.file] * (arguments.file != "-"), *headers]
        phony = headers * arguments.phony_headers
        rule = make_rule(targets or [escaped_path(output)], inputs, phony)
        files.append((arguments.rule_file or f"{os.path.splitext(output)[0]}.d", rule))
    write_outputs(files, inputs=[arguments.file, *result.includes, *result.system_includes])
    return 0


def compiled(source: bytes, name: str, chosen: Options) -> Result:
    with Progress.of_compiling(name) as progress:
        return compile_source(source, name, chosen, progress=progress)


def print_remarks(remarks: Sequence[Remark], form: str | None) -> None:
    if form == "json":
        from vdialects.explaining.as_json import json_lines

        sys.stderr.write(json_lines(remarks))
    elif form:
        sys.stderr.writelines(f"{printable(str(remark))}\n" for remark in remarks)


def _contents(result: Result, assembles: bool) -> str | bytes:
    if result.assembly is None:
        return print_module(result.module)
    if not assembles:
        return result.assembly
    from vdialects.toolchain.platforms import platform_of
    from vdialects.toolchain.program import assemble

    return assemble(platform_of(target_of(result.module).name), result.assembly)
