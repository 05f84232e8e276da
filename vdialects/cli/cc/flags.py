"""The flags. One that would change a program's meaning is obeyed or refused, never dropped."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from vdialects.cli.cc.request import Goal, Input, Request
from vdialects.cli.files import read_input
from vdialects.diagnostics import CompileError, suggestion
from vdialects.dialects.data import VISIBILITIES

Action = Callable[[Request, str], object]
"""Takes the flag's value, or the flag itself if it has none."""

FAST_MATH = frozenset({"associative", "reciprocal", "finite", "no-signed-zeros", "limited-range"})
_UNSAFE_MATH = FAST_MATH - {"finite", "limited-range"}
_MOST_RESPONSE_FILES = 200
_IMPLICIT = "implicit-function-declaration"
_WARNINGS = {it: it for it in ("cpp", "return-type", _IMPLICIT)}
_WARNINGS |= {"#warnings": "cpp", "implicit": _IMPLICIT}

_LANGUAGES = {
    **{".c": "c", ".h": "c-header", ".i": "cpp-output", ".mlir": "mlir", ".s": "assembler"},
    **dict.fromkeys((".S", ".sx"), "assembler-with-cpp"),
}
_OTHER_LANGUAGES = ".C .cc .cp .cpp .CPP .cxx .c++ .hh .hpp .ii .m .mm .f .f90 .F .F90 .cu .ll"
_STANDARDS = {"c9x": "c99", "gnu9x": "gnu99", "c1x": "c11", "gnu1x": "gnu11"}
_STANDARDS |= {f"iso9899:{year}": f"c{year % 100}" for year in (1990, 1999, 2011, 2017, 2018)}


def _set(**fields: Any) -> Action:
    return lambda request, _: vars(request).update(fields)


def _store(name: str) -> Action:
    return lambda request, value: setattr(request, name, value)


def _append(name: str) -> Action:
    return lambda request, value: getattr(request, name).append(value)


def _option(**fields: Any) -> Action:
    return lambda request, _: request.options.update(fields)


def _store_option(name: str) -> Action:
    return lambda request, value: request.options.update({name: value})


def _append_option(name: str, constant: str | None = None) -> Action:
    return lambda request, value: request.options.setdefault(name, []).append(constant or value)


def _stop_at(goal: Goal) -> Action:
    return lambda request, _: setattr(request, "goal", min(request.goal, goal))


def _allow(*names: str) -> Action:
    return lambda request, _: setattr(request, "liberties", request.liberties.union(names))


def _forbid(*names: str) -> Action:
    return lambda request, _: setattr(request, "liberties", request.liberties.difference(names))


def _link(flag: str) -> Action:
    if flag.endswith(("=", ",")) or len(flag) == 2:
        return lambda request, value: request.link_line.append(flag + value)
    return lambda request, value: request.link_line.extend((flag, value))


def _ask(flag: str) -> Action:
    return lambda request, value: request.queries.append(flag + value)


def _standard(request: Request, name: str) -> None:
    request.options["std"] = _STANDARDS.get(name, name)


def _all(*actions: Action) -> Action:
    return lambda request, value: [action(request, value) for action in actions]


def _choose(flag: str, choices: dict[str, Action]) -> Action:
    def choose(request: Request, value: str) -> None:
        if value not in choices:
            raise CompileError(f"{flag} takes one of {', '.join(choices)}, not '{value}'")
        choices[value](request, value)

    return choose


def _macro(defines: bool) -> Action:
    return lambda request, value: request.macros.append((value, defines))


def _warn(name: str, level: str) -> Action:
    def warn(request: Request, _: str) -> None:
        request.warning_levels[name] = level
        if name == _IMPLICIT and level != "error":  # By default it is no mere warning.
            request.options["permissive"] = True

    return warn


def _for_preprocessor(request: Request, value: str) -> None:
    words = value.split(",")
    if words[0] in ("-MD", "-MMD") and len(words) > 1:
        words.insert(1, "-MF")
    _read(request, words)


_to_linker, _to_machine = _append("link_line"), _append("machine_flags")
_RULE_TOO, _WITH_SYSTEM = _set(writes_rule=True), _set(rule_has_system=True)
_PERMISSIVE = _option(permissive=True)
_NO_BUILTINS = _append_option("no_builtins", "*")

_SWITCHES: dict[str, Action] = {
    "-c": _stop_at(Goal.OBJECT),
    "-S": _stop_at(Goal.ASSEMBLY),
    "-fsyntax-only": _stop_at(Goal.CHECKED),
    "-E": _stop_at(Goal.PREPROCESSED),
    "-P": _set(line_markers=False),
    "-dM": _set(lists_macros=True),
    "-M": _all(_stop_at(Goal.RULE), _WITH_SYSTEM),
    "-MM": _stop_at(Goal.RULE),
    "-MD": _all(_RULE_TOO, _WITH_SYSTEM),
    "-MMD": _RULE_TOO,
    "-MP": _set(phony_headers=True),
    "-MG": _set(headers_may_be_missing=True),
    "-v --verbose": _set(verbose=True),
    "-w": _all(_set(shows_warnings=False), _PERMISSIVE),
    "-fpermissive": _PERMISSIVE,
    "-Werror": _set(fails_on_warnings=True),
    "-Wno-error": _set(fails_on_warnings=False),
    **{
        prefix + spelling: _warn(name, level)
        for prefix, level in (("-Werror=", "error"), ("-Wno-error=", "warning"), ("-Wno-", ""))
        for spelling, name in _WARNINGS.items()
    },
    "--remarks -fopt-info-vec -fopt-info-vec-all -Rpass=loop-vectorize": _set(remarks=True),
    "-nostdinc": _option(standard_includes=False),
    "-ansi": _option(std="c89"),
    "-pthread": _all(_set(has_threads=True), _to_linker),
    **{f"-O{level}": _set(level="3") for level in "456789"},
    "-O": _set(level="1"),
    **{f"-O{level}": _set(level=level) for level in "0123gsz"},
    "-Ofast": _all(_set(level="3"), _allow(*FAST_MATH), _to_linker),
    """-g -g1 -g2 -g3 -ggdb -ggdb1 -ggdb2 -ggdb3 -gdwarf -gdwarf-2 -gdwarf-3 -gdwarf-4 -gdwarf-5
    -gline-tables-only""": _option(debug=True),
    "-g0": _option(debug=False),
    "-fvectorize -ftree-vectorize -ftree-loop-vectorize": _option(vectorize="auto"),
    "-fno-vectorize -fno-tree-vectorize -fno-tree-loop-vectorize": _option(vectorize="never"),
    "-fsigned-char -fno-unsigned-char": _option(signed_char=True),
    "-funsigned-char -fno-signed-char": _option(signed_char=False),
    "-fno-strict-overflow": _option(wrapv=True),
    "-fno-builtin": _NO_BUILTINS,
    "-ffreestanding": _all(_set(is_hosted=False), _NO_BUILTINS),
    "-fPIC": _set(pic="PIC", insists_on_pic=True),
    "-fpic": _set(pic="pic", insists_on_pic=True),
    "-fPIE": _set(pic="PIE", insists_on_pic=True),
    "-fpie": _set(pic="pie", insists_on_pic=True),
    "-fno-PIC -fno-pic -fno-PIE -fno-pie": _set(pic=None, insists_on_pic=False),
    "-fsemantic-interposition": _set(interposes=True),
    "-fno-semantic-interposition": _set(interposes=False),
    "-ffast-math": _all(_allow(*FAST_MATH), _to_linker),
    "-fno-fast-math": _all(_forbid(*FAST_MATH), _to_linker),
    "-funsafe-math-optimizations": _allow(*_UNSAFE_MATH),
    "-fno-unsafe-math-optimizations": _forbid(*_UNSAFE_MATH),
    "-fno-signed-zeros": _allow("no-signed-zeros"),
    "-fsigned-zeros": _forbid("no-signed-zeros", "associative"),
    "-fsignaling-nans": _set(has_signaling_nans=True),
    "-fno-signaling-nans": _set(has_signaling_nans=False),
    **{
        prefix + flag: change(liberty)
        for prefix, change in (("-f", _allow), ("-fno-", _forbid))
        for flag, liberty in (
            ("associative-math", "associative"),
            ("reciprocal-math", "reciprocal"),
            ("finite-math-only", "finite"),
            ("cx-limited-range", "limited-range"),
        )
    },
    **{
        prefix + flag: _option(**{flag.replace("-", "_"): prefix == "-f"})
        for prefix in ("-f", "-fno-")
        for flag in (
            *("wrapv", "short-enums", "gnu89-inline", "function-sections", "data-sections"),
            *("math-errno", "trapping-math", "rounding-math", "common", "strict-aliasing"),
        )
    },
    """-shared -static -static-pie -pie -no-pie -r -rdynamic -s -nostdlib -nostartfiles -nolibc
    -nodefaultlibs -static-libgcc -shared-libgcc""": _to_linker,
    """--help --version -dumpmachine -dumpversion -dumpfullversion -print-search-dirs -print-sysroot
    -print-libgcc-file-name -print-multiarch -print-multi-lib -print-multi-directory
    -print-multi-os-directory""": _append("queries"),
}
SWITCHES = {flag: action for flags, action in _SWITCHES.items() for flag in flags.split()}

_VECTORIZING: dict[str, Action] = dict.fromkeys(
    ("auto", "always", "never"), _store_option("vectorize")
)
_EACH_LANGUAGE = dict.fromkeys(_LANGUAGES.values(), _store("language"))
_CONTRACTION = {"fast": _set(contracts=True), **dict.fromkeys(("on", "off"), _set(contracts=False))}

WITH_A_VALUE: dict[str, Action] = {
    "-o": _store("output"),
    "-x": _choose("-x", {**_EACH_LANGUAGE, "none": _set(language=None)}),
    "-D": _macro(True),
    "-U": _macro(False),
    "-I": _append_option("include_dirs"),
    "-iquote": _append_option("quote_dirs"),
    "-isystem": _append_option("system_dirs"),
    "-idirafter": _append_option("last_dirs"),
    "-include": _append_option("forced_includes"),
    "-MF": _store("rule_file"),
    "-MT": _append("plain_targets"),
    "-MQ": _append("quoted_targets"),
    **dict.fromkeys(("--sysroot=", "--sysroot"), _store_option("sysroot")),
    **dict.fromkeys(("--target=", "--target", "-target"), _store("triple")),
    **dict.fromkeys(("-std=", "--std="), _standard),
    **dict.fromkeys(("-specs=", "--specs="), _append("specs")),
    "-fno-builtin-": _append_option("no_builtins"),
    "-ffp-contract=": _choose("-ffp-contract", _CONTRACTION),
    "-fvisibility=": _choose(
        "-fvisibility", dict.fromkeys(VISIBILITIES, _store_option("visibility"))
    ),
    "--vectorize=": _choose("--vectorize", _VECTORIZING),
    **dict.fromkeys(("--param=", "--param"), _set()),  # These tune GCC's passes.
    "-Wp,": _for_preprocessor,
    "-Wa,": lambda request, value: request.assembler_flags.extend(value.split(",")),
    "-Xassembler": _append("assembler_flags"),
    **{flag: _link(flag) for flag in ("-l", "-L", "-T", "-Wl,", "-Xlinker", "-fuse-ld=")},
    **{flag: _link(f"-Wl,{flag},") for flag in ("-z", "-u", "-e")},
    **{flag: _ask(flag) for flag in ("-print-prog-name=", "-print-file-name=")},
}
"""After `=`, `,` or `-` the value follows at once. Otherwise it may be the next word."""
_NEVER_JOINED = (
    "--param",
    "--sysroot",
    "--target",
    "-target",
    "-Xassembler",
    "-Xlinker",
    "-u",
    "-e",
)
"""Other flags start with these, such as `-undef`."""

_WITHOUT_EFFECT = re.compile(
    r"""
    # We have no other warnings to turn on or off, and messages have one form.
    -W[\w=+-]* | -pedantic(-errors)? | -pipe | -Qunused-arguments
  | -f(no-)?(diagnostics-[\w=-]+ | color-diagnostics | (message-length|max-errors|error-limit)=\d+)
    # This is what we do anyway.
  | -f(hosted | builtin | signed-bitfields | dollars-in-identifiers | openmp-simd)
  | -f(stack-clash-protection | (asynchronous-)?unwind-tables | no-delete-null-pointer-checks)
  | -fno-(stack-protector | stack-check | trapv | exceptions | openmp | ident)
  | -fno-(sanitize=[\w,-]+ | short-wchar)
  | -f(cf-protection(=\w+)? | excess-precision=(standard|fast) | (input|exec)-charset=(UTF|utf)-8)
    # These allow or tune, and no program's results depend on them.
  | -f(strict-overflow | delete-null-pointer-checks | lto=\w+ | merge-constants)
  | -fno-(stack-clash-protection | (asynchronous-)?unwind-tables)
  | -f(no-)?(lto | fat-lto-objects | plt | omit-frame-pointer | (tree-)?slp-vectorize | gcse
      | unroll(-all)?-loops | (peel|split|unswitch)-loops | inline(-functions)? | strength-reduce
      | align-(functions|loops|jumps|labels)(=[\d:]+)? | optimize-sibling-calls | schedule-insns2?
      | (tree|ipa)-[a-z-]+ | expensive-optimizations | prefetch-loop-arrays | rename-registers)
  | -f(vect-cost-model|inline-limit)=[\w-]+
    """,
    re.VERBOSE,
)
_REFUSED = {
    r"-fstack-protector.*|-fsanitize=.*|-ftrapv": "vdcc adds no run-time checks",
    r"-p|-pg|-{1,2}coverage|-f(profile-|test-coverage|instrument-).*": "vdcc adds no counters",
    r"-fopenmp(=.*)?": "vdcc starts no threads; `#pragma omp simd` needs no flag",
    r"-fshort-wchar|-fpack-struct.*|-funsigned-bitfields": "types have the platform's layout",
    r"-I-": "use -iquote",
}


def parse(words: Sequence[str]) -> Request:
    _read(request := Request(), list(_with_response_files(words)))
    return request


def _with_response_files(words: Sequence[str]) -> Iterator[str]:
    pending, opened = [*reversed(words)], 0
    while pending:
        if not (word := pending.pop()).startswith("@"):
            yield word
            continue
        if (opened := opened + 1) > _MOST_RESPONSE_FILES:
            raise CompileError(f"{word} passes the limit of {_MOST_RESPONSE_FILES} files of flags")
        try:
            pending += reversed(shlex.split(os.fsdecode(read_input(word[1:])[0])))
        except ValueError:
            raise CompileError(f"a quote in {word[1:]} is never closed") from None


def _read(request: Request, words: Sequence[str]) -> None:
    rest = iter(words)
    for word in rest:
        if "\0" in word:
            raise CompileError("a word of the command line holds a zero byte")
        if word == "-" or not word.startswith("-"):
            request.link_line.append(Input(word, request.language or _language_of(word)))
        elif reason := next((_REFUSED[it] for it in _REFUSED if re.fullmatch(it, word)), None):
            raise CompileError(f"{word} is not supported: {reason}")
        elif word in SWITCHES:
            SWITCHES[word](request, word)
        elif flag := _flag_with_value(word):
            is_separate = word == flag and not flag.endswith(("=", ",", "-"))
            if not (value := next(rest, "") if is_separate else word.removeprefix(flag)):
                raise CompileError(f"{flag} needs a value")
            WITH_A_VALUE[flag](request, value)
        elif word.startswith("-m"):
            _to_machine(request, word)
        elif not _WITHOUT_EFFECT.fullmatch(word):
            hint = suggestion(word, [*SWITCHES, *WITH_A_VALUE])
            raise CompileError(f"unknown flag {word}{hint}")


def _flag_with_value(word: str) -> str | None:
    joined = (it for it in WITH_A_VALUE if word.startswith(it) and it not in _NEVER_JOINED)
    return word if word in WITH_A_VALUE else max(joined, key=len, default=None)


def _language_of(path: str) -> str | None:
    suffix = os.path.splitext(path)[1]
    if suffix in _OTHER_LANGUAGES.split():
        raise CompileError(f"{path} is not C, MLIR or assembly")
    return _LANGUAGES.get(suffix)
