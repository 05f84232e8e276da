"""Reads C, and compares what the interpreter makes of it with what clang does."""

from dataclasses import replace

from harness import check_program, platform_of
from harness_calls import Reference
from harness_ir import printed, verify

from vdialects.data_model import CDialect
from vdialects.frontend.c.reader import COptions, read_c_file
from vdialects.interpreter import Interpreter

# One platform for each data model.
DIALECTS = {
    "avx2": CDialect(64, True, (), unaligned_access=True),
    "sve": CDialect(64, False, (), unnamed_fields_align=True),
    "mve": CDialect(32, False, (), unnamed_fields_align=True),
}
_CLANG_FLAGS = ("-fno-math-errno", "-fcx-limited-range", "-meabi", "gnu")


def read(source, platform="sve", name="test.c", **options):
    data = source if isinstance(source, bytes) else source.encode()
    module = read_c_file(data, str(name), COptions(DIALECTS[platform], **options)).module
    verify(module)
    return module


def text_of(source, platform="sve", **options):
    return printed(read(source, platform, **options))


def run(source, *arguments, platform="sve", **options):
    """The result of the function `f`."""
    return Interpreter(read(source, platform, **options)).call("f", *arguments)[0]


def check_against_clang(source, platform, calls):
    runs_on = platform_of(platform)
    first_runner = dict([next(iter(runs_on.runners.items()))])
    one_machine = replace(runs_on, runners=first_runner, flags=runs_on.flags + _CLANG_FLAGS)
    module = read(source, platform, cx_limited_range=True)
    reference = Reference(module, calls, DIALECTS[platform].pointer_bits)
    check_program(one_machine, {"source.c": source}, reference)
