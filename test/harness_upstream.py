"""Runs upstream's MLIR tools."""

import io
import subprocess
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import lacks, platform_of
from xdsl.dialects.builtin import StringAttr
from xdsl.dialects.func import FuncOp, ReturnOp

from vdialects import api
from vdialects.dialects.builder import Builder
from vdialects.dialects.functions import MEMREF, definitions
from vdialects.dialects.kinds import kind_of_type, pointer
from vdialects.interpreter import Interpreter
from vdialects.toolchain.driver import Address, Buffer, Driver, Invocation, Passed
from vdialects.toolchain.platforms import PLATFORMS
from vdialects.toolchain.tools import MissingTool, find_tool
from vdialects.transforms.exporting.exporter import export_mlir

CUSTOM, GENERIC = "--mlir-print-debuginfo", "--mlir-print-op-generic"
TO_LLVM = """--convert-linalg-to-loops --scf-forall-to-for --memref-expand --lower-vector-mask
    --lower-vector-multi-reduction --convert-vector-to-scf=full-unroll --expand-strided-metadata
    --lower-affine --convert-vector-to-llvm --convert-scf-to-cf"""


def _tool(name):
    try:
        return find_tool(name)
    except MissingTool as missing:
        lacks(missing.message)


def _run(tool, arguments, text):
    done = subprocess.run([_tool(tool), *arguments], input=text, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@cache
def mlir_opt(text, *options):
    return _run("mlir-opt", options, text)


def compiled_by_llvm(text, target, *, bare_pointers=False):
    """Assembly from upstream's own lowering and clang."""
    functions = f"--convert-func-to-llvm=use-bare-ptr-memref-call-conv={bare_pointers:d}"
    last = ("--convert-to-llvm", "--reconcile-unrealized-casts")
    ir = _run(
        "mlir-translate", ["--mlir-to-llvmir"], mlir_opt(text, *TO_LLVM.split(), functions, *last)
    )
    machine = [f"--target={PLATFORMS[target].triple}", *PLATFORMS[target].flags]
    return _run("clang", [*machine, "-O1", "-w", "-S", "-x", "ir", "-", "-o", "-"], ir)


def printed_by_upstream(text):
    """What `@entry` prints under mlir-runner."""
    first = ("--expand-realloc", "--test-vector-scan-lowering", "--convert-complex-to-standard")
    last = ("--convert-to-llvm", "--reconcile-unrealized-casts")
    folder = Path(_tool("mlir-runner")).resolve().parents[1] / "lib"
    libraries = [f"--shared-libs={it}" for it in folder.glob("libmlir_*runner_utils.so.*")]
    options = ["-e", "entry", "--entry-point-result=void", "-O0", *libraries]
    return _run("mlir-runner", options, mlir_opt(text, *first, *TO_LLVM.split(), *last))


def printed_by_interpreter(text):
    module = api.compile_source(text, "test.mlir", api.Options("sve", stop_after="import")).module
    with redirect_stdout(io.StringIO()) as output:
        Interpreter(module).call("entry")
    return output.getvalue()


def run_in_place(target, sources, calls):
    """For each machine, the arrays of each call afterwards. A call is a name and its arrays."""
    platform = platform_of(target)
    address = Passed(pointer(platform.pointer_bits))
    invocations = [
        Invocation(
            name,
            (address,) * len(arrays),
            (),
            tuple(Address(k, 0) for k in range(len(arrays))),
            tuple(Buffer(array.tobytes()) for array in arrays),
        )
        for name, *arrays in calls
    ]
    with TemporaryDirectory() as folder:
        driver = Driver(platform, sources, invocations, Path(folder))
        for runner in platform.runners:
            outcomes = [*driver.outcomes(runner)]
            assert all(outcome.margins_intact for outcome in outcomes)
            yield [
                [
                    np.frombuffer(data, old.dtype).reshape(old.shape)
                    for data, old in zip(new.buffers, arrays)
                ]
                for new, (_, *arrays) in zip(outcomes, calls)
            ]


def with_our_convention(module):
    """The exported module, in which each public function takes its memrefs as `vdc` passes them."""
    callers = []
    for function in list(definitions(module)):
        if function.sym_visibility is None and MEMREF in str(function.arg_attrs):
            name, signature = function.sym_name.data, function.function_type
            caller = FuncOp(name, signature, res_attrs=function.res_attrs)
            function.sym_name, b = StringAttr(f"{name}.inner"), Builder(caller.body.block)
            function.sym_visibility = StringAttr("private")
            call = b.call(f"{name}.inner", caller.args, *map(kind_of_type, signature.outputs))
            b.insert(ReturnOp(*call.results))
            callers.append(caller)
    module.body.block.add_ops(callers)
    return export_mlir(module)
