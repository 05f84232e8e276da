"""The program `vdcc`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from vdialects.cli.process import set_up_process
from vdialects.cli.status import FAILED, reported, until_interrupted

_PROGRAM = "vdcc"


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        set_up_process()
        if (name := os.path.basename(sys.argv[0])).endswith(f"-{_PROGRAM}"):
            words.insert(0, f"--target={name.removesuffix(f'-{_PROGRAM}')}")
    return until_interrupted(lambda: reported(lambda: _run(words), [_PROGRAM, *words]))


def _run(words: Sequence[str]) -> int:
    from vdialects.cli.cc import flags, queries
    from vdialects.cli.cc.building import Build
    from vdialects.cli.cc.machines import machine_of
    from vdialects.cli.cc.request import Goal
    from vdialects.cli.cc.settings import options_of
    from vdialects.diagnostics import CompileError
    from vdialects.toolchain.linking import Toolchain

    request = flags.parse(words)
    if "--help" in request.queries:
        print(queries.HELP)
        return 0
    machine = machine_of(request.triple, request.machine_flags)
    options = options_of(request, machine)
    toolchain = Toolchain(
        machine.target,
        machine.triple,
        machine.features,
        request.options.get("sysroot"),
        request.assembler_flags,
        [f"--specs={it}" for it in request.specs],
        request.verbose,
    )
    if request.verbose:
        lines = queries.description(machine, options, with_folders=bool(request.inputs))
        print(*lines, sep="\n", file=sys.stderr)
    for query in request.queries:
        print(queries.answer(query, machine, options, toolchain))
    flags_to_link = (it for it in request.link_line if isinstance(it, str))
    has_libraries = any(it.startswith(("-l", "-Wl,", "-Xlinker")) for it in flags_to_link)
    has_work = request.inputs or (has_libraries and request.goal == Goal.PROGRAM)
    if request.queries or (request.verbose and not has_work):
        return 0
    if not has_work:
        raise CompileError(f"no input files; try '{_PROGRAM} --help'")
    if request.headers_may_be_missing and request.goal != Goal.RULE:
        raise CompileError("-MG needs -M or -MM")
    return 0 if Build(request, options, toolchain).run() else FAILED
