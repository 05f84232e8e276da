"""`vdc compile`."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from xdsl.dialects.builtin import ModuleOp

from vdialects import api
from vdialects.cli.files import read_input, write_output
from vdialects.transforms.targets import NATIVE


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a .c or .mlir file, or - for MLIR on standard input")
    targets = (*api.TARGET_NAMES, NATIVE)
    add("-t", "--target", required=True, choices=targets, help="the instruction set")
    add("-o", "--output", metavar="OUT.s", default="-", help="default: standard output")
    add("--function", metavar="NAME", help="compile only this function and what it refers to")

    add_c_arguments(parser)

    add = parser.add_argument_group("floating point").add_argument
    add("--fp-contract", action="store_true", help="allow fused multiply-adds")
    add("--reassociate", action="store_true", help="allow sums and products in any order")
    add("--fast-math", action="store_true", help="both, and assume no NaN, infinity or signed zero")
    add("--keep-denormals", action="store_true", help="avoid a vector unit that flushes them")

    add = parser.add_argument_group("optimization").add_argument
    add(
        "--vectorize",
        choices=("auto", "always", "never"),
        default="auto",
        help="always: even where scalar code is cheaper (default: auto)",
    )
    add("--optimize", choices=("speed", "size"), default="speed", help="default: speed")

    stages = ", ".join(api.STAGE_NAMES)
    add = parser.add_argument_group("looking inside", f"The stages are {stages}.").add_argument
    add("--remarks", action="store_true", help="say what became of each loop, and why")
    add(
        "--stop-after",
        metavar="STAGE",
        choices=api.STAGE_NAMES,
        help="write the IR after this stage instead of assembly",
    )
    add(
        "--print-after",
        metavar="STAGE",
        choices=(*api.STAGE_NAMES, "all"),
        action="append",
        default=[],
        help="print the IR after this stage, or after all, to standard error",
    )


def add_c_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("C").add_argument
    add(
        "-I",
        dest="include_dirs",
        metavar="DIR",
        action="append",
        default=[],
        help="find headers here",
    )
    add("-D", dest="defines", metavar="NAME[=VALUE]", action="append", default=[], help="a macro")
    add("-fshort-enums", dest="short_enums", action="store_true", help="enums as small as can be")


def run(arguments: Namespace) -> int:
    def print_stage(stage: str, module: ModuleOp) -> None:
        if stage in arguments.print_after or "all" in arguments.print_after:
            sys.stderr.write(f"// After {stage}\n{api.print_module(module)}")

    options = api.Options(
        target=arguments.target,
        fp_contract=arguments.fp_contract,
        reassociate=arguments.reassociate,
        fast_math=arguments.fast_math,
        keep_denormals=arguments.keep_denormals,
        vectorize=arguments.vectorize,
        optimize=arguments.optimize,
        stop_after=arguments.stop_after,
        function=arguments.function,
        include_dirs=arguments.include_dirs,
        defines=arguments.defines,
        short_enums=arguments.short_enums,
    )
    source, name = read_input(arguments.file)
    if _is_same_file(arguments.file, arguments.output):
        raise api.CompileError(f"the output would overwrite the input {name}")
    result = api.compile_source(source, name, options, print_stage)
    if arguments.remarks:
        sys.stderr.writelines(f"{remark}\n" for remark in result.remarks)
    text = api.print_module(result.module) if result.assembly is None else result.assembly
    write_output(arguments.output, text)
    return 0


def _is_same_file(source: str, output: str) -> bool:
    both_are_files = "-" not in (source, output) and os.path.isfile(output)
    return both_are_files and os.path.samefile(source, output)
