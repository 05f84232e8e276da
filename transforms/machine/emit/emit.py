"""Prints final IR as GNU-syntax assembly."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, ModuleOp, StringAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Block, Operation
from xdsl.utils.hints import isa
from xdsl.utils.target import Target as Output

from vdialects.diagnostics import CompileError
from vdialects.dialects import gmir
from vdialects.dialects.assembly import FILE_ASSEMBLY
from vdialects.dialects.data import THREAD_LOCAL, GlobalOp, SymbolOp, is_definition, visibility_of
from vdialects.dialects.functions import ALIGN, SECTION, WEAK, Form, definitions, form_of
from vdialects.dialects.isa.inline import InlineOp
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.rows import TABLE
from vdialects.dialects.opcodes import Effect
from vdialects.transforms.analysis.flow import Flow
from vdialects.transforms.forms import check_form, require_form
from vdialects.transforms.machine.emit.branch_protection import addresses_taken, is_resumed_by_jump
from vdialects.transforms.machine.emit.inline_assembly import inline_text
from vdialects.transforms.machine.emit.line_tables import LineTables
from vdialects.transforms.passes import target_of
from vdialects.transforms.target.convention import VECTOR_CALL, VECTOR_CALLEES
from vdialects.transforms.target.target import Target

_SHORT_LOOP, _INSTRUCTION_BYTES = 9, 4


@dataclass(frozen=True)
class AssemblyOutput(Output):
    """Prints final functions and the globals as assembly."""

    name = "vd-asm"

    debug: bool = False
    function_sections: bool = False
    data_sections: bool = False

    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        for function in definitions(module):
            require_form(function, Form.FINAL, self.name)
            check_form(function, target_of(module))
        output.write(emit_assembly(module, self))


def emit_assembly(module: ModuleOp, output: AssemblyOutput | None = None) -> str:
    target, output = target_of(module), output or AssemblyOutput()
    tables = LineTables(target.pointer_bits) if output.debug else None
    lines = [f"\t{line}" for line in (*target.syntax.header, *target.syntax.attributes(module))]
    protection = target.syntax.protection
    if isinstance(text := module.attributes.get(FILE_ASSEMBLY), StringAttr):
        lines += ["\t.text", text.data]
    taken = addresses_taken(module) if protection else set[str]()
    for number, op in enumerate(module.ops):
        if isinstance(op, FuncOp) and op.body.blocks:
            lines.append(_code_section(op, target, output.function_sections))
            body = _body(op, prefix := f".L{number}_", target, tables, output.function_sections)
            lines += _function(op, prefix, body, target, tables, op.sym_name.data in taken)
        elif isinstance(op, GlobalOp) and is_definition(op):
            lines.append(_data_section(op, target, output.data_sections))
            lines += _global(op, target)
        elif isinstance(op, FuncOp | GlobalOp | SymbolOp):
            lines += _without_contents(op, target)
        if (visibility := visibility_of(op)) != "default":
            assert isinstance(op, FuncOp | GlobalOp | SymbolOp)
            lines.append(f"\t.{visibility} {_name(op.sym_name.data, op, target)}")
    lines += _routines("\n".join(lines), target) if target.syntax.routines else ()
    lines += tables.sections() if tables else ()
    # Functions that are written in assembly may lack their landing pads.
    lines += protection.note() if protection and text is None else ()
    lines += ['\n\t.section .note.GNU-stack,"",%progbits'] * target.syntax.notes_stack
    return "\n".join([*lines, ""])


def _routines(assembly: str, target: Target) -> Iterator[str]:
    for name in sorted(target.syntax.routines.keys() & re.findall(r"__\w+", assembly)):
        if f"\n{name}:" not in assembly:
            yield "\n\t.text"
            yield from _symbol_start(name, "function", "private", target.syntax.function_alignment)
            body = (".cfi_startproc", *target.syntax.routines[name], ".cfi_endproc")
            yield from (f"\t{line}" for line in (*body, f".size {name}, .-{name}"))


def _is_plain(name: str) -> bool:
    return bool(re.fullmatch(r"\.?[A-Za-z_][\w.]*", name, re.ASCII)) and not name.startswith(".L")


def _name(name: str, user: Operation, target: Target) -> str:
    """A symbol or section name, quoted if need be so that it stays one name."""
    if _is_plain(name):
        return f'"{name}"' if target.syntax.is_reserved(name) else name
    if not name.isprintable() or re.search(r'["\\@]|^\.L|^\.?$', name):
        raise CompileError(f"the name {name!r} cannot be written in assembly", user)
    return f'"{name}"'


def _symbol_start(name: str, kind: str, linkage: str, alignment: int) -> Iterator[str]:
    if linkage != "private":
        yield f"\t.{'weak' if linkage == 'weak' else 'globl'} {name}"
    yield from (f"\t.p2align {alignment}", f"\t.type {name}, %{kind}", f"{name}:")


def _without_contents(op: FuncOp | GlobalOp | SymbolOp, target: Target) -> Iterator[str]:
    linkage = "weak" * (WEAK in op.attributes) if isinstance(op, FuncOp) else op.linkage.data
    if linkage in ("", "external"):
        return
    name = _name(op.sym_name.data, op, target)
    if linkage in ("weak", "public"):
        yield f"\t.{'weak' if linkage == 'weak' else 'globl'} {name}"
    if isinstance(op, GlobalOp):
        yield f"\t.comm {name}, {op.size.value.data}, {op.align.value.data}"
    elif isinstance(op, SymbolOp) and op.target:
        other = _name(op.target.root_reference.data, op, target)
        yield f"\t.set {name}, {other}"


def _code_section(function: FuncOp, target: Target, own: bool) -> str:
    if isinstance(section := function.attributes.get(SECTION), StringAttr):
        name = section.data
    elif own:
        name = f".text.{function.sym_name.data}"
    else:
        return "\n\t.text"
    return f'\n\t.section {_name(name, function, target)},"ax",%progbits'


def _data_section(op: GlobalOp, target: Target, own: bool) -> str:
    is_thread_local = THREAD_LOCAL in op.attributes
    read_only = op.constant is not None and not op.relocations
    if op.section is not None:
        name = op.section.data
    elif is_thread_local:
        name = ".tdata" if op.data or op.relocations else ".tbss"
    elif op.constant is not None:
        name = ".rodata" if read_only else ".data.rel.ro"
    else:
        name = ".data" if op.data or op.relocations else ".bss"
    if own and op.section is None:
        name += f".{op.sym_name.data}"
    flags = "" if name in (".rodata", ".data", ".bss") else ',"a"' if read_only else ',"aw"'
    flags = ',"awT"' if is_thread_local else flags
    return f"\n\t.section {_name(name, op, target)}{flags}"


def _function(
    function: FuncOp,
    prefix: str,
    body: Iterator[str],
    target: Target,
    tables: LineTables | None,
    is_pointed_to: bool,
) -> Iterator[str]:
    if form_of(function) is not Form.FINAL:
        raise CompileError("this function is not compiled yet; run vd-compile first", function)
    syntax, name = target.syntax, _name(function.sym_name.data, function, target)
    is_private = function.sym_visibility and function.sym_visibility.data != "public"
    linkage = "weak" if WEAK in function.attributes else "private" if is_private else "public"
    callees = function.attributes.get(VECTOR_CALLEES)
    marked = [function.sym_name] * (VECTOR_CALL in function.attributes)
    for symbol in (*marked, *(callees if isa(callees, ArrayAttr[StringAttr]) else ())):
        yield f"\t{target.convention.vectors.directive} {_name(symbol.data, function, target)}"
    asked = function.attributes.get(ALIGN)
    alignment = asked.value.data.bit_length() - 1 if isa(asked, IntegerAttr) else 0
    yield from _symbol_start(name, "function", linkage, max(alignment, syntax.function_alignment))
    yield from tables.start_function(function, prefix) if tables else ()
    yield from (f"\t{line}" for line in (*syntax.function_start, ".cfi_startproc"))
    if syntax.protection and (linkage != "private" or is_pointed_to):
        yield f"\t{syntax.protection.call_pad}"
    yield from body
    yield from tables.end_function() if tables else ()
    yield from (f"\t{line}" for line in (".cfi_endproc", *syntax.function_end))
    yield f"\t.size {name}, .-{name}"


def _body(
    function: FuncOp, prefix: str, target: Target, tables: LineTables | None, own_section: bool
) -> Iterator[str]:
    aliases: dict[str, str] = {}
    unique = (f"{int(prefix.strip('.L_')) + 1}{number:05}" for number in itertools.count())

    def symbol(name: str) -> str:
        return _name(name, function, target)

    def callee(name: str) -> str:
        """LLVM takes no quotes in a RISC-V call."""
        if _is_plain(name):
            return symbol(name)
        return aliases.setdefault(symbol(name), f"{prefix}callee{len(aliases)}")

    blocks = list(function.body.blocks)
    ends = [end for block in blocks if isinstance(end := block.last_op, MachineOp)]
    switches = {end: f"{prefix}table{n}" for n, end in enumerate(ends) if TABLE in end.row.traits}
    jump_tables = target.frame_code.jump_tables
    targets = {b for end in ends for b in end.successors[: None if end in switches else 1]}
    landings = {b for e in switches if jump_tables and jump_tables.needs_pads for b in e.successors}
    labels = {
        b: f"{prefix}{n}" for n, b in enumerate(block for block in blocks if block in targets)
    }
    paddings = _paddings(function) if target.syntax.fetch_window else {}
    for block in blocks:
        if block in paddings:
            yield f"\t.p2align {target.syntax.fetch_window},,{paddings[block]}"
        if block in labels:
            yield f"{labels[block]}:"
        if block in landings and target.syntax.protection:
            yield f"\t{target.syntax.protection.jump_pad}"
        for op in block.ops:
            if isinstance(op, InlineOp):
                yield from tables.before(op) if tables else ()
                yield from filter(str.strip, ["\t" + inline_text(op, next(unique), target)])
            elif jump_tables and isinstance(op, MachineOp) and op in switches:
                yield from tables.before(op) if tables else ()
                section = symbol(f".rodata.{function.sym_name.data}") if own_section else ".rodata"
                yield "\t" + op.assembly(lambda _, label=switches[op]: label, symbol)
                entries = [labels[each] for each in op.successors]
                yield from jump_tables.text(switches[op], entries, section)
            elif isinstance(op, MachineOp):
                yield from tables.before(op) if tables else ()
                spell = callee if op.row.effect is Effect.UNKNOWN else symbol
                yield "\t" + op.assembly(labels.__getitem__, spell)
                if target.syntax.protection and is_resumed_by_jump(op):
                    yield f"\t{target.syntax.protection.jump_pad}"
            elif isinstance(op, gmir.UnwindOp):
                yield f"\t.cfi_{op.directive.data}"
            elif not (isinstance(op, gmir.JumpOp) and op.destination is block.next_block):
                raise CompileError(f"{op.name} is no instruction", op)
    yield from (f"\t.set {alias}, {name}" for name, alias in aliases.items())


def _paddings(function: FuncOp) -> dict[Block, int]:
    """For the top of each short innermost loop, about how many bytes it takes."""
    position = {block: number for number, block in enumerate(function.body.blocks)}
    paddings: dict[Block, int] = {}
    for loop in Flow(function.body).loops:
        count = sum(isinstance(op, MachineOp) for block in loop.blocks for op in block.ops)
        if loop.is_innermost and count <= _SHORT_LOOP:
            paddings[min(loop.blocks, key=position.__getitem__)] = count * _INSTRUCTION_BYTES
    return paddings


def _global(op: GlobalOp, target: Target) -> Iterator[str]:
    name, size, relocations = (
        _name(op.sym_name.data, op, target),
        op.size.value.data,
        op.relocations,
    )
    yield from _symbol_start(name, "object", op.linkage.data, op.align.value.data.bit_length() - 1)
    data, position, width = op.data, 0, target.pointer_bits // 8
    for offset, symbol, addend in relocations:
        yield from _bytes(data[position:offset], offset - position)
        yield f"\t.{width}byte {_name(symbol, op, target)}" + (f"{addend:+}" if addend else "")
        position = offset + width
    yield from _bytes(data[position:], size - position)
    yield f"\t.size {name}, {size}"


def _bytes(data: bytes, size: int) -> Iterator[str]:
    data = data.rstrip(b"\0")
    for position, run in enumerate(re.split(b"(\0{256,})", data)):
        if position % 2:
            yield f"\t.zero {len(run)}"
            continue
        for start in range(0, len(run), 16):
            yield "\t.byte " + ", ".join(map(str, run[start : start + 16]))
    if size > len(data):
        yield f"\t.zero {size - len(data)}"
