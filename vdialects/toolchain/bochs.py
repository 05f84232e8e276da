"""Runs a static x86-64 Linux program on the AVX-512 processor that Bochs emulates.

The program may call write, mprotect with PROT_NONE, and exit. `bochs_boot.S` is its kernel.
"""

from __future__ import annotations

import signal
import struct
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from vdialects.toolchain.tools import ToolError, execute, find_tool, run_tool

_MIB, _SECTOR = 1 << 20, 512
_CYLINDER = 16 * 63 * _SECTOR
_EXIT = 256
_LAYOUT = {
    "IMAGE_BASE": 2 * _MIB,
    "IMAGE_LIMIT": 64 * _MIB,
    "STACK_BOTTOM": 68 * _MIB,
    "STACK_TOP": 76 * _MIB,
    "MEMORY_SIZE": 128 * _MIB,
    "SHIM_SECTORS": 8,
    "EVENT_EXIT": _EXIT,
    "EVENT_UNSUPPORTED": 257,
}
"""The macros that `bochs_boot.S` describes."""

_SIGNALS = {0: signal.SIGFPE, 6: signal.SIGILL, 13: signal.SIGSEGV, 14: signal.SIGSEGV}
"""What Linux sends for an exception."""

_CONFIGURATION = f"""\
cpu: model={{model}}, reset_on_triple_fault=0
megs: {_LAYOUT["MEMORY_SIZE"] // _MIB}
romimage: file=$BXSHARE/BIOS-bochs-latest, options=fastboot
vgaromimage: file=$BXSHARE/VGABIOS-lgpl-latest
display_library: term, options="hideIPS"
plugin_ctrl: speaker=0
sound: driver=dummy
ata0-master: type=disk, path=disk, mode=flat, heads=16, spt=63
boot: disk
parport1: enabled=1, file=output
parport2: enabled=1, file=report
panic: action=fatal
error: action=ignore
info: action=ignore
"""


def run_in_bochs(
    program: Path, timeout: float, *, extended: bool = False
) -> CompletedProcess[bytes]:
    """Gives the output and the status that a native run would. `extended` adds VNNI and VBMI."""
    image = program.read_bytes()
    if len(image) > _LAYOUT["MEMORY_SIZE"] - _LAYOUT["STACK_TOP"]:
        raise ToolError(f"{program.name} is too large for the emulated machine")
    with TemporaryDirectory() as name:
        folder = Path(name)
        disk = _boot_sectors(folder, len(image)) + image
        (folder / "disk").write_bytes(disk + bytes(-len(disk) % _CYLINDER))
        settings = _CONFIGURATION.format(
            model="corei7_" + ("icelake_u" if extended else "skylake_x")
        )
        files = {"bochsrc": settings, "debugger": "c\nq\n", "output": "", "report": ""}
        for file, text in files.items():
            (folder / file).write_text(text)
        command = ["env", "TERM=dumb", find_tool("bochs"), "-q", "-f", "bochsrc", "-rc", "debugger"]
        done = execute(command, folder, timeout)
        output, report = ((folder / file).read_bytes() for file in ("output", "report"))
    if done.returncode == -1:
        return CompletedProcess(command, -1, output, done.stderr)
    if len(report) != 32:
        said = (done.stdout + done.stderr).decode(errors="replace").strip()
        raise ToolError(f"bochs stopped before the program ended: {said[-500:]}")
    event, address, status, _ = struct.unpack("<4Q", report)
    if event == _EXIT:
        return CompletedProcess(command, status, output, b"")
    ending = _SIGNALS.get(event, signal.SIGABRT)
    return CompletedProcess(command, -ending, output, f"at {address:#x}".encode())


def _boot_sectors(folder: Path, program_size: int) -> bytes:
    macros = {**_LAYOUT, "ELF_SECTORS": -(-program_size // _SECTOR)}
    source = Path(__file__).with_name("bochs_boot.S")
    defines = (f"-D{name}={value}" for name, value in macros.items())
    assemble = [find_tool("clang"), "--target=x86_64-linux-gnu", *defines, "-c", source]
    run_tool([*assemble, "-o", "boot.o"], folder)
    flat = ("--image-base=0", "-Ttext=0x7c00", "--oformat=binary")
    run_tool([find_tool("ld.lld"), *flat, "boot.o", "-o", "boot"], folder)
    return (folder / "boot").read_bytes()
