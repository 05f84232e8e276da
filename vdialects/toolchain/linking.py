"""The installed toolchain, as `vdcc` uses it: to assemble and to link, and never to compile C."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

from vdialects.frontend.c.options import COptions
from vdialects.toolchain.platforms import platform_of
from vdialects.toolchain.program import assemble, is_clang
from vdialects.toolchain.tools import MissingTool, ToolError, find_any, find_tool


class Toolchain(NamedTuple):
    target: str
    triple: str
    features: Sequence[str]
    sysroot: str | None
    assembler_flags: Sequence[str]
    linker_flags: Sequence[str]
    verbose: bool

    def assemble(self, assembly: str, *, debug: bool = False) -> bytes:
        # It runs elsewhere, and `.include` and `.incbin` start from the current folder.
        flags = [f"-I{os.getcwd()}", *self.assembler_flags]
        return assemble(platform_of(self.target, self.features), assembly, flags, debug=debug)

    def preprocess_assembly(self, path: str, data: bytes, options: COptions) -> str:
        """It gets our macros and headers, so that it agrees with the C beside it."""
        from vdialects.frontend.c.preprocess.predefined import macros_of
        from vdialects.toolchain.c_flags import header_flags

        flags = [f"-D{it}" for it in macros_of(options) if not it.startswith("__STDC")]
        flags += [*(f"-U{it}" for it in options.undefines), *(f"-D{it}" for it in options.defines)]
        flags += header_flags(options, standard=True)
        reading = ("-E", "-w", "-undef", *flags, "-x", "assembler-with-cpp", path)
        return self._run([*self._driver(), *reading], data).decode(errors="surrogateescape")

    def as_input(self, path: str) -> list[str]:
        """Whatever its name, the file must go to the linker and to no compiler."""
        if not os.path.exists(path):
            raise ToolError(f"cannot find {path}")
        return [path] if path.endswith((".o", ".a", ".so")) else ["-Xlinker", path]

    def link(self, words: Sequence[str], output: str) -> None:
        command = [*self._driver(), *self.linker_flags]
        if is_clang(command) and not any(word.startswith("-fuse-ld=") for word in words):
            command += self._choice_of_linker()
        command += [*["-v"] * self.verbose, *words, "-o", output]
        if self.verbose:
            print(shlex.join(command), file=sys.stderr, flush=True)
        sys.stdout.buffer.write(self._run(command))

    def _choice_of_linker(self) -> list[str]:
        """Build files expect GNU's, which is laxer than lld about version scripts."""
        linker = find_any(*platform_of(self.target).gnu_names("ld"), "ld.lld")
        is_lld = "lld" in os.path.basename(linker)
        return [f"--ld-path={linker}", *["-Wl,--undefined-version"] * is_lld]

    def ask(self, query: str) -> str:
        driver = self._driver()
        if query == "-print-multi-os-directory" and is_clang(driver):
            return "."  # Only GCC knows this flag.
        return os.fsdecode(self._run([*driver, query])).rstrip("\n")

    def _driver(self) -> list[str]:
        """The target's GCC knows its libraries best. Clang can find them too."""
        platform = platform_of(self.target)
        sysroot = [f"--sysroot={self.sysroot}"] if self.sysroot else []
        # On bare metal the processor chooses among the libraries.
        is_bare = "linux" not in platform.triple
        names = [it for it in platform.gnu_names("gcc") if is_bare or "-elf-" not in it]
        for name in (f"{self.triple}-gcc", *names):
            if path := shutil.which(name):
                return [path, *(platform.flags if is_bare else ()), *sysroot]
        try:
            find_tool("clang")
        except MissingTool:
            raise MissingTool(f"neither {self.triple}-gcc nor clang is installed") from None
        return [*platform.clang(), "-Qunused-arguments", *sysroot]

    def _run(self, command: Sequence[str], input: bytes = b"") -> bytes:
        """Its messages go straight to the user."""
        try:
            done = subprocess.run(command, input=input, stdout=subprocess.PIPE)
        except OSError as error:
            raise ToolError(f"cannot run {command[0]}: {error.strerror}") from None
        if done.returncode:
            raise ToolError(f"{os.path.basename(command[0])} failed with status {done.returncode}")
        return done.stdout
