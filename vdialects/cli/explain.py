"""`vdc explain`."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, Namespace

from xdsl.dialects.builtin import ModuleOp

from vdialects import api
from vdialects.cli import options
from vdialects.cli.files import read_input, source_lines, write_outputs
from vdialects.cli.messages import printable, quote
from vdialects.explaining.as_json import json_lines
from vdialects.explaining.as_text import explanation
from vdialects.explaining.listings import Line, assembly_lines, ir_lines
from vdialects.transforms.passes import target_of

EXAMPLES = """\
vdc explain gain.c --target sve
vdc explain gain.c --target rvv --html gain.html"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_file(parser)
    options.add_target(parser, required=True)
    options.add_function(parser, "explain only this function and what it refers to")
    about = "also write a page with the source, each stage, the assembly and the lanes"
    add("--html", metavar="OUT.html", help=about)
    about = "print one JSON object for each remark instead of text"
    add("--remarks=json", dest="as_json", action="store_true", help=about)
    add("--remarks", "--remarks=text", dest="as_text", action="store_true", help=SUPPRESS)
    options.add_code_flags(parser)
    options.add_vector_length(parser)


def run(arguments: Namespace) -> int:
    stages: list[tuple[str, list[Line]]] = []

    def keep(stage: str, module: ModuleOp) -> None:
        stages.append((stage, ir_lines(module)))

    source, name = read_input(arguments.file)
    chosen = options.options_of(arguments, explain=True, debug=True)
    result = api.compile_source(source, name, chosen, keep if arguments.html else None)
    target, files = target_of(result.module), dict[str, str]()
    if arguments.as_json:
        files["-"] = json_lines(result.remarks)
    else:
        lines = explanation(result.remarks, target, quote)
        files["-"] = "".join(f"{printable(line)}\n" for line in lines)
    if arguments.html:
        from vdialects.explaining.page import page_of

        # A page gets passed on, so it holds no file that a location merely names.
        sources = {file: source_lines(file) or [] for file in (name, *result.includes)}
        assembly = [*assembly_lines(result.assembly or "")]
        files[arguments.html] = page_of(target, sources, stages, assembly, result.remarks)
    write_outputs(list(files.items()), inputs=[arguments.file, *result.includes])
    return 0
