"""Takes each file as far as a request asks, and links."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from vdialects.cli.cc.request import Goal, Input, Request
from vdialects.cli.compile import compiled, print_remarks
from vdialects.cli.files import (
    forget_inputs,
    linked_in_place_of,
    read_input,
    require_apart,
    write_outputs,
)
from vdialects.cli.make_rule import escaped_path, given_targets, make_rule
from vdialects.cli.messages import report_error, report_warning
from vdialects.compiling import Options, c_options_of, read_file, stage
from vdialects.diagnostics import CompileError, CompileWarning
from vdialects.toolchain.linking import Toolchain
from vdialects.toolchain.tools import scratch_folder

_SUFFIXES = {Goal.ASSEMBLY: ".s", Goal.OBJECT: ".o"}
_MARKER = re.compile(r'^# \d+ "(?!<)(.*)"((?: \d)*)\n', re.MULTILINE)


class _Product(NamedTuple):
    contents: str | bytes | None
    includes: Sequence[str] = ()
    system_includes: Sequence[str] = ()


class Build:
    def __init__(self, request: Request, options: Options, toolchain: Toolchain) -> None:
        self._request, self._options, self._toolchain = request, options, toolchain
        self._inputs = [it.path for it in request.inputs]
        self._failed = False

    def run(self) -> bool:
        """Goes on after a file with an error, as other compilers do."""
        request = self._request
        sources = [it for it in map(self._with_language, request.inputs) if it.language]
        if request.goal == Goal.PROGRAM:
            self._link()
            return not self._failed
        if request.output not in (None, "-") and len(sources) > 1 and request.goal != Goal.CHECKED:
            raise CompileError("-o names one output, but several files are not linked")
        for unused in (it.path for it in request.inputs if not self._with_language(it).language):
            if not os.path.exists(unused):
                raise CompileError(f"cannot find {unused}")
            report_warning(CompileWarning(f"{unused} is unused, since nothing is linked", None))
        for source in sources:
            suffix = _SUFFIXES.get(request.goal)
            self._try(source, request.output or (_stem(source) + suffix if suffix else "-"))
        return not self._failed

    def _with_language(self, file: Input) -> Input:
        if file.path != "-" or file.language:
            return file
        if self._request.goal > Goal.PREPROCESSED:
            raise CompileError("standard input needs -x or -E")
        return Input("-", "c")

    def _link(self) -> None:
        output, words = self._request.output or "a.out", list[str]()
        require_apart(self._inputs, [output])
        with scratch_folder() as folder:
            for number, item in enumerate(self._request.link_line):
                if isinstance(item, str):
                    words.append(item)
                elif item.language is None:
                    words += self._toolchain.as_input(item.path)
                else:
                    (folder / str(number)).mkdir()
                    words.append(str(Path(folder, str(number), f"{_stem(item)}.o")))
                    self._try(item, words[-1])
            if not self._failed:
                require_apart(self._inputs, [output])
                with linked_in_place_of(output) as path:
                    self._toolchain.link(words, path)

    def _try(self, source: Input, output: str) -> None:
        forget_inputs()
        try:
            product = self._make(source)
            self._inputs += (*product.includes, *product.system_includes)
            files = [] if product.contents is None else [(output, product.contents)]
            if self._request.goal == Goal.RULE:
                files = [(self._request.rule_file or output, self._rule(source, product))]
            elif self._request.writes_rule:
                files.append((self._rule_file(source), self._rule(source, product)))
            write_outputs(files, inputs=self._inputs)
        except CompileError as error:
            report_error(error)
            self._failed = True

    def _make(self, source: Input) -> _Product:
        goal, language = self._request.goal, source.language or ""
        data, name = read_input(source.path)
        if language.startswith("assembler"):
            return self._from_assembly(source, data, name)
        options = replace(self._options, language="mlir" if language == "mlir" else "c")
        if language == "cpp-output":
            options = replace(options, defines=(), forced_includes=())
        if goal <= Goal.PREPROCESSED:
            return _Product(data) if language == "mlir" else self._preprocessed(data, name, options)
        if goal == Goal.CHECKED:
            file = read_file(data, name, options)
            self._warn(file.warnings)
            return _Product(None, file.includes, file.system_includes)
        if language == "c-header":
            raise CompileError(f"{name} is a header, and those are not precompiled")
        result = compiled(data, name, options)
        self._warn(result.warnings)
        print_remarks(result.remarks, "text" if self._request.remarks else None)
        assert result.assembly is not None
        text = result.assembly
        contents = text if goal == Goal.ASSEMBLY else self._toolchain.assemble(text)
        return _Product(contents, result.includes, result.system_includes)

    def _preprocessed(self, data: bytes, name: str, options: Options) -> _Product:
        from vdialects.frontend.c.preprocess.directives import Preprocessor
        from vdialects.frontend.c.preprocess.printing import definitions_text, tokens_text
        from vdialects.frontend.c.reader import deeply

        request = self._request
        preprocessor = Preprocessor(c_options_of(options), request.headers_may_be_missing)
        with stage("read"):
            tokens = deeply(lambda: preprocessor.run(data, name), name)
        self._warn(preprocessor.warnings)
        if request.goal == Goal.RULE:
            text = None
        elif request.lists_macros:
            text = definitions_text(preprocessor.macros)
        else:
            text = tokens_text(tokens, preprocessor.crossings, name, request.line_markers)
        return _Product(text, *preprocessor.includes())

    def _from_assembly(self, source: Input, data: bytes, name: str) -> _Product:
        from vdialects.frontend.c.preprocess.macros import quote

        request, headers = self._request, dict[str, bool]()
        if source.language == "assembler":
            if request.goal < Goal.OBJECT:
                return _Product(None)
            text = f"# 1 {quote(name)}\n{data.decode(errors='surrogateescape')}"
        else:
            text = self._toolchain.preprocess_assembly(
                source.path, data, c_options_of(self._options)
            )
            marked = ((re.sub(r"\\(.)", r"\1", path), it) for path, it in _MARKER.findall(text))
            headers = {path: "3" in flags for path, flags in marked if "1" in flags}
        if request.goal >= Goal.OBJECT:
            contents = self._toolchain.assemble(text, debug=self._options.debug)
        else:
            contents = text if request.line_markers else re.sub(r'(?m)^# \d+ ".*\n', "", text)
        own, system = ([it for it in headers if headers[it] == kind] for kind in (False, True))
        return _Product(None if request.goal == Goal.CHECKED else contents, own, system)

    def _warn(self, warnings: Sequence[CompileWarning]) -> None:
        request = self._request
        usual = "error" if request.fails_on_warnings else "warning"
        for warning in warnings:
            level = request.warning_levels.get(
                warning.name, usual if request.shows_warnings else ""
            )
            if level == "error":
                raise CompileError(f"{warning.message} [-Werror]", warning.location)
            if level == "warning" and request.shows_warnings:
                report_warning(warning)

    def _rule_file(self, source: Input) -> str:
        request = self._request
        named = request.output not in (None, "-") and request.output
        return request.rule_file or f"{os.path.splitext(named)[0] if named else _stem(source)}.d"

    def _rule(self, source: Input, product: _Product) -> str:
        request = self._request
        named = request.output if request.goal > Goal.PREPROCESSED else None
        targets = given_targets(request.plain_targets, request.quoted_targets)
        headers = [*product.includes, *(product.system_includes if request.rule_has_system else ())]
        return make_rule(
            targets or [escaped_path(named or f"{_stem(source)}.o")],
            [*[source.path] * (source.path != "-"), *headers],
            headers * request.phony_headers,
        )


def _stem(source: Input) -> str:
    return os.path.splitext(os.path.basename(source.path))[0]
