"""`vdc run`."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter

import numpy as np
from xdsl.dialects.builtin import ModuleOp, StringAttr

from vdialects import api
from vdialects.cli.compile import add_c_arguments
from vdialects.cli.files import read_input, write_output
from vdialects.cli.run_values import parse_arguments, show_array, show_results
from vdialects.dialects.functions import TARGET, definitions
from vdialects.interpreter import Interpreter
from vdialects.transforms.targets import NATIVE, load_target

_LAST_GENERIC_STAGE = "select-banks"
_SHORTEST_VECTOR, _LONGEST_VECTOR = 128, 65536
_EPILOG = """\
An ARGUMENT is a number, true, false, or a list such as '[[1, 2], [3, 4]]' for a
memref or a pointer. A list for a pointer may name its element type: 'u8:[1, 2]'.

example: vdc run saxpy.mlir 2.5 '[1, 2, 3]' '[10, 20, 30]' --target sve"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EPILOG, RawDescriptionHelpFormatter
    parser.usage = "%(prog)s FILE [ARGUMENT ...] [options]"
    # Otherwise argparse takes -1e5, -0x10 and -inf for options.
    vars(parser)["_negative_number_matcher"] = re.compile(r"-(\.?\d|inf|nan)")
    add = parser.add_argument
    add("file", metavar="FILE", help="the source, or - for MLIR on standard input")
    # With nargs="*", arguments could not follow an option.
    values = add("values", metavar="ARGUMENT", nargs="+", default=[], help="one per parameter")
    values.required = False
    add("--function", metavar="NAME", help="default: the only public function")
    targets = (*api.TARGET_NAMES, NATIVE)
    add("-t", "--target", choices=targets, help="run the code as vectorized for it")
    add(
        "--vector-bits",
        metavar="N",
        type=_vector_bits,
        default=_SHORTEST_VECTOR,
        help="the length of a scalable vector register (default: %(default)s)",
    )
    add_c_arguments(parser)


def _vector_bits(text: str) -> int:
    bits = int(text) if re.fullmatch(r"[0-9]{1,9}", text) else 0
    if bits.bit_count() != 1 or not _SHORTEST_VECTOR <= bits <= _LONGEST_VECTOR:
        raise ArgumentTypeError(f"not a power of two from {_SHORTEST_VECTOR} to {_LONGEST_VECTOR}")
    return bits


def run(arguments: Namespace) -> int:
    source, file = read_input(arguments.file)
    target_name = arguments.target or api.TARGET_NAMES[0]
    reading = api.Options(
        target_name,
        function=arguments.function,
        include_dirs=arguments.include_dirs,
        defines=arguments.defines,
        short_enums=arguments.short_enums,
    )
    module = api.read_source(source, file, reading)
    if arguments.target is None and isinstance(saved := module.attributes.get(TARGET), StringAttr):
        target_name = saved.data
    target = load_target(target_name)
    api.compile_module(module, api.Options(target_name, stop_after="import"))

    name = arguments.function or _only_function(module, file)
    # The scalar code tells more about its parameters than the code that is made from it.
    function = Interpreter(module, pointer_bits=target.pointer_bits).function(name).clone()
    named = parse_arguments(function, arguments.values, target.pointer_bits)
    arrays = [(label, x, x.tobytes()) for label, x in named if isinstance(x, np.ndarray)]
    if arguments.target is not None:
        api.compile_module(module, api.Options(target_name, stop_after=_LAST_GENERIC_STAGE))

    vscale = max(arguments.vector_bits // target.vscale_bits, 1)
    interpreter = Interpreter(module, vscale=vscale, pointer_bits=target.pointer_bits)
    lines = show_results(function, interpreter.call(name, *(value for _, value in named)))
    lines += [f"{label} = {show_array(x)}" for label, x, before in arrays if x.tobytes() != before]
    write_output("-", "".join(f"{line}\n" for line in lines))
    return 0


def _only_function(module: ModuleOp, file: str) -> str:
    functions = list(definitions(module))
    public = [f for f in functions if not f.sym_visibility or f.sym_visibility.data != "private"]
    names = [function.sym_name.data for function in public or functions]
    if not names:
        raise api.CompileError(f"{file} defines no function")
    if len(names) > 1:
        raise api.CompileError(f"choose a function with --function: {', '.join(names)}")
    return names[0]
