"""Reads MLIR text into a verified module whose ops know where they were written."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_right
from collections.abc import Callable
from importlib import import_module
from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import Builtin, FileLineColLoc, IntAttr, ModuleOp, StringAttr
from xdsl.ir import AttributeInvT, Dialect, Operation, SSAValue
from xdsl.parser import AttrParser, Parser, UnresolvedOperand
from xdsl.traits import NoTerminator
from xdsl.utils.exceptions import ParseError

from vdialects.diagnostics import CompileError, Location
from vdialects.dialects.dominance import UseBeforeDefinition, verify_dominance
from vdialects.dialects.kinds import kind_of_type
from vdialects.registry import DIALECTS

_UPSTREAM = {
    "affine": "xdsl.dialects.affine:Affine",
    "arith": "vdialects.frontend.mlir_arith:Arith",
    "func": "xdsl.dialects.func:Func",
    "linalg": "xdsl.dialects.linalg:Linalg",
    "math": "xdsl.dialects.math:Math",
    "memref": "vdialects.frontend.mlir_memref:MemRef",
    "scf": "xdsl.dialects.scf:Scf",
}
_ADVICE = {
    "cf": "; lift it to scf first, with mlir-opt --lift-cf-to-scf",
    "linalg": "; run mlir-opt --linalg-generalize-named-ops first",
    "tensor": "; bufferize first, with mlir-opt --one-shot-bufferize",
}


def read_mlir(data: bytes | str, name: str) -> ModuleOp:
    """Parses and verifies a module. `name` is the file's name in locations."""
    text = _decode(data, name) if isinstance(data, bytes) else data.removeprefix("\ufeff")
    module = _parse(re.sub(r"\r\n?", "\n", text), name)
    verify(module)
    return module


def verify(module: ModuleOp) -> None:
    """Runs every verifier and checks dominance. A failure is an error at the op that failed."""
    _reject_namesakes(module)
    for op in module.walk(region_first=True):
        try:
            op.verify(verify_nested_ops=False)
        except Exception as error:  # xDSL's verifiers also fail by assertion and by bare Exception.
            problem = _describe(error).removeprefix(f"{op.name}: ")
            raise CompileError(f"invalid {op.name}: {problem}", op) from None
        blocks = (block for region in op.regions for block in region.blocks)
        if any(block.is_empty for block in blocks) and not op.has_trait(NoTerminator):
            raise CompileError(f"invalid {op.name}: a block must end in a terminator", op)
    try:
        verify_dominance(module)
    except UseBeforeDefinition as error:
        raise CompileError(str(error), error.op) from None


def _reject_namesakes(module: ModuleOp) -> None:
    """xDSL would blame the module, not the second definition."""
    seen: set[str] = set()
    for op in module.ops:
        if isinstance(name := op.properties.get("sym_name"), StringAttr):
            if name.data in seen:
                raise CompileError(f"@{name.data} is already defined", op)
            seen.add(name.data)


def _decode(data: bytes, name: str) -> str:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if is_utf16 else "utf-8"
    data = data.removeprefix(codecs.BOM_UTF8)
    if data.startswith(b"ML\xefR"):
        raise CompileError(
            "this is MLIR bytecode; print it as text with mlir-opt", Location(name, 1, 1)
        )
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        lines = re.split(r"\r\n?|\n", data[: error.start].decode(encoding, "replace"))
        where = Location(name, len(lines), len(lines[-1]) + 1)
        message = f"the byte 0x{data[error.start]:02x} is not {encoding.upper()}; save it as UTF-8"
        raise CompileError(message, where) from None


def _parse(text: str, name: str) -> ModuleOp:
    lines = _Lines(text, name)
    parser = None
    try:
        parser = _LocatingParser(text, lines)
        return parser.parse_file()
    except CompileError:
        raise
    except ParseError as error:
        raise CompileError(_sentence(error.msg), lines.locate(error.span.start)) from None
    except RecursionError:
        where = lines.locate(parser.pos if parser else 0)
        raise CompileError("this is nested too deeply", where) from None
    except Exception as error:  # xDSL builds ops while it parses, and that fails in many ways.
        start = parser.op_starts[-1] if parser and parser.op_starts else parser.pos if parser else 0
        raise CompileError(f"cannot read this: {_describe(error)}", lines.locate(start)) from None


def _describe(error: Exception) -> str:
    if isinstance(error, AssertionError | LookupError | TypeError | AttributeError):
        return "its operands, attributes or regions do not have the form that it needs"
    return _sentence(str(error) or type(error).__name__)


def _sentence(message: str) -> str:
    """One of xDSL's messages in the style of ours."""
    message = " ".join(message.split()).rstrip(".!")
    return message[:1].lower() + message[1:] if message[1:2].islower() else message


class _Lines:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.starts = [0, *(newline.end() for newline in re.finditer("\n", text))]

    def locate(self, position: int) -> Location:
        line = bisect_right(self.starts, position)
        return Location(self.name, line, position - self.starts[line - 1] + 1)


def _upstream_loader(name: str) -> Callable[[], Dialect]:
    module, variable = _UPSTREAM[name].split(":")
    return lambda: getattr(import_module(module), variable)


def _context() -> Context:
    context = Context()
    context.load_dialect(Builtin)
    for name, loader in ({name: _upstream_loader(name) for name in _UPSTREAM} | DIALECTS).items():
        context.register_dialect(name, loader)
    return context


class _HexadecimalElement(Parser._TensorLiteralElement):
    """Among floats, `dense<0xFF800000>` is a bit pattern. xDSL takes it for a number."""

    def to_type(self, parser: AttrParser, type: Any) -> Any:
        kind = kind_of_type(type)
        if kind is None or not kind.is_float:
            return super().to_type(parser, type)
        if (pattern := self.to_int(parser)) != kind.unsigned(pattern):
            parser.raise_error(f"this bit pattern does not fit {kind}", self.span)
        return kind.decode(pattern)


class _LocatingParser(Parser):
    def __init__(self, text: str, lines: _Lines) -> None:
        super().__init__(_context(), text, lines.name)
        self.lines, self.file = lines, StringAttr(lines.name)
        self.op_starts: list[int] = []
        """Where each op that is being parsed starts, the innermost last."""
        self.first_uses: dict[str, int] = {}

    def parse_file(self) -> ModuleOp:
        if self.pos >= len(self.lexer.input):
            return ModuleOp([])
        try:
            return self.parse_module()
        except ParseError as error:
            if error.msg.startswith("values used but not defined"):
                name = next(iter(self.forward_ssa_references))
                self.raise_error(f"%{name} is not defined", self.first_uses[name])
            if error.msg.startswith("Could not parse entire input"):
                self.raise_error("expected an operation", error.span.start)
            raise

    def parse_operation(self) -> Operation:
        self.op_starts.append(self.pos)
        op = super().parse_operation()
        where = self.lines.locate(self.op_starts.pop())
        if not isinstance(op.location, FileLineColLoc):
            op.location = FileLineColLoc(self.file, IntAttr(where.line), IntAttr(where.column))
        return op

    def resolve_operand(
        self, operand: UnresolvedOperand, type: AttributeInvT
    ) -> SSAValue[AttributeInvT]:
        if (
            operand.operand_name not in self.ssa_values
            and operand.operand_name not in self.forward_ssa_references
        ):
            self.first_uses[operand.operand_name] = operand.span.start
        return super().resolve_operand(operand, type)

    def _parse_tensor_literal_element(self) -> Parser._TensorLiteralElement:
        element = super()._parse_tensor_literal_element()
        if element.span.text.startswith("0x"):
            return _HexadecimalElement(element.is_negative, element.value, element.span)
        return element

    def _get_op_by_name(self, name: str) -> type[Operation]:
        try:
            return super()._get_op_by_name(name)
        except ParseError:
            position = self.lexer.input.content.find(name, self.op_starts[-1])
            advice = _ADVICE.get(name.partition(".")[0], "")
            self.raise_error(
                f"the op {name} is not supported{advice}", max(position, self.op_starts[-1])
            )
