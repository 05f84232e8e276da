"""Builds one file of SVE intrinsics with clang for SVE, and with `vdc` for any target."""

from harness import platform_of

from vdialects import api
from vdialects.toolchain.program import build
from vdialects.toolchain.tools import run_tool

LENGTHS = {"sve": (128, 512, 2048), "rvv": (128, 256, 1024)}
LENGTHS |= {"avx2": (256,), "avx512": (512,), "neon": (128,)}
_CLANG = ("-O1", "-ffreestanding", "-fno-strict-aliasing", "-ffp-contract=off", "-c")


class Programs:
    """Each gives what it prints at a vector length. The `support` has `vd_main`."""

    def __init__(self, source, support, folder):
        self._source, self._support, self._folder = source, support, folder
        self._built, self._printed = {}, {}

    def clangs(self, bits):
        return self._output("clang", "sve", bits, self._by_clang)

    def ours(self, target, bits):
        def by_vdc(folder):
            made = api.compile_source(self._source, "ours.c", api.Options(target))
            return {"ours.s": made.assembly}

        return self._output(target, target, bits, by_vdc)

    def _by_clang(self, folder):
        (folder / "theirs.c").write_text(self._source)
        run_tool(
            [*platform_of("sve", ("sve2", "i8mm", "bf16")).clang(), *_CLANG, "theirs.c"], folder
        )
        return {"theirs.o": (folder / "theirs.o").read_bytes()}

    def _output(self, name, target, bits, compile):
        if name not in self._built:
            (folder := self._folder / name).mkdir()
            sources = {**compile(folder), **self._support}
            self._built[name] = build(platform_of(target), sources, folder)
        if (name, bits) not in self._printed:
            run = self._built[name].run(f"{bits} bits")
            assert run.failure is None, f"{name} at {bits} bits: {run.failure}"
            self._printed[name, bits] = run.output
        return self._printed[name, bits]
