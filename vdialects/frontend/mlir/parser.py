"""xDSL's parser, made to record source positions and to fail only with located errors."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from importlib import import_module
from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import (
    Builtin,
    DenseIntOrFPElementsAttr,
    FileLineColLoc,
    IntAttr,
    IntegerType,
    LocationAttr,
    ModuleOp,
    ShapedType,
    StringAttr,
    UnregisteredOp,
)
from xdsl.ir import AttributeInvT, Dialect, Operation, SSAValue
from xdsl.ir.affine import AffineMap, AffineSet
from xdsl.irdl import IRDLOperation
from xdsl.parser import ParserState, UnresolvedOperand
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Input
from xdsl.utils.mlir_lexer import MLIRLexer, MLIRTokenKind

from vdialects import limits, xdsl_corrections  # noqa: F401
from vdialects.diagnostics import CompileError, Location
from vdialects.dialects.upstream import BUFFERIZE
from vdialects.frontend.mlir.affine_maps import SemiAffineParser, Subscripts
from vdialects.frontend.mlir.locations import LocationParser
from vdialects.frontend.mlir.resources import parse_resource
from vdialects.registry import DIALECTS

_HERE = "affine arith bufferization complex func linalg llvm math memref scf vector"
_UPSTREAM = {name: f"{__package__}.{name}:DIALECT" for name in _HERE.split()} | {
    "cf": "xdsl.dialects.cf:Cf",
    "ub": "xdsl.dialects.ub:UB",
}
_ADVICE = {
    "bufferization.dealloc": "; run mlir-opt --bufferization-lower-deallocations first",
    "bufferization": f"; {BUFFERIZE}",
    "tensor": f"; {BUFFERIZE}",
}
_HINTS = frozenset({"alignment", "arg_attrs", "no_inline", "res_attrs"})
"""Properties that change no meaning here, and that some of xDSL's ops lack."""
_OPENING, _CLOSING = "({[", ")}]"


def parse(text: str, name: str) -> ModuleOp:
    """Takes text whose lines end in a line feed. Does not verify."""
    lines = _Lines(text, name)
    parser = None
    try:
        parser = _LocatingParser(text, lines)
        return parser.parse_file()
    except CompileError:
        raise
    except ParseError as error:
        message = _sentence(error.msg)
        if BUFFERIZE not in message and parser and parser.is_at_tensors():
            message = f"this op works on tensors; {BUFFERIZE}"
        elif message.startswith("unexpected character"):
            character = text[error.span.start]
            message = f"unexpected character {character!r} (U+{ord(character):04X})"
        elif message.startswith("end of file reached before closing string"):
            message = "this string is not closed on its line, or has an unknown escape"
        raise CompileError(message, lines.locate(error.span.start)) from None
    except RecursionError:
        where = lines.locate(parser.pos if parser else 0)
        raise CompileError(
            "this is nested past the limit of some thousands of levels", where
        ) from None
    except Exception as error:  # xDSL builds ops while it parses, and that fails in many ways.
        start = parser.op_starts[-1] if parser and parser.op_starts else parser.pos if parser else 0
        raise CompileError(f"cannot read this: {describe(error)}", lines.locate(start)) from None


def describe(error: Exception) -> str:
    """What an exception from xDSL means to the author of the input."""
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
    context = Context(allow_unregistered=True)
    context.load_dialect(Builtin)
    for name, loader in ({name: _upstream_loader(name) for name in _UPSTREAM} | DIALECTS).items():
        context.register_dialect(name, loader)
    return context


class _Lexer(MLIRLexer):
    # xDSL's pattern backtracks, for a time exponential in the length of an unclosed string.
    _unescaped_characters_regex = re.compile(r'"(?:[^"\\\n\v\f]++|\\(?:["nt\\]|[0-9A-Fa-f]{2}))*+"')


class _LocatingParser(LocationParser):
    def __init__(self, text: str, lines: _Lines) -> None:
        # The first token is read at once, so the text must wait until our lexer is in place.
        super().__init__(_context(), "", lines.name)
        self._resume_from(ParserState(_Lexer(Input(text, lines.name))))
        self.lines, self.file = lines, StringAttr(lines.name)
        self.op_starts: list[int] = []
        """Where each op that is being parsed starts, the innermost last."""
        self.first_uses: dict[str, int] = {}
        self._alias_sizes: dict[str, int] = {}
        self._dense_elements = 0

    def parse_file(self) -> ModuleOp:
        if self.pos >= len(self.lexer.input):
            return ModuleOp([])
        try:
            return _without_schedules(self.parse_module())
        except ParseError as error:
            if error.msg.startswith("values used but not defined"):
                name = next(iter(self.forward_ssa_references))
                self.raise_error(f"%{name} is not defined", self.first_uses[name])
            if error.msg.startswith("Could not parse entire input"):
                self.raise_error("expected an operation", error.span.start)
            raise

    def is_at_tensors(self) -> bool:
        """Whether the line being read names a tensor, other than as a constant's type."""
        text = self.lexer.input.content
        line = text[text.rfind("\n", 0, self.pos) + 1 :].partition("\n")[0]
        return "tensor<" in line and "dense" not in line

    def parse_optional_operation(self) -> Operation | None:
        if self._current_token.text.lstrip('"').startswith("transform."):
            self._skip_operation()
            return ModuleOp([])
        return super().parse_optional_operation()

    def _skip_operation(self) -> None:
        """Moves to the first token that starts a line outside of all brackets."""
        depth, text = 0, self.lexer.input.content
        while (token := self._consume_token()).kind is not MLIRTokenKind.EOF:
            depth += (token.text in _OPENING) - (token.text in _CLOSING)
            ends = "\n" in text[token.span.end : self.pos] or self._current_token.text == "}"
            if depth == 0 and ends:
                return

    def parse_operation(self) -> Operation:
        self.op_starts.append(self.pos)
        if len(self.op_starts) > limits.REGION_DEPTH:
            self.raise_error(f"regions are nested past the limit of {limits.REGION_DEPTH:,} levels")
        op = super().parse_operation()
        where = self.lines.locate(self.op_starts.pop())
        if not isinstance(op.location, FileLineColLoc):
            op.location = FileLineColLoc(self.file, IntAttr(where.line), IntAttr(where.column))
        return op

    def _parse_alias_def(self) -> None:
        """Aliases of aliases can double at each line, and printing or comparing one expands it."""
        name, start = self._current_token.text, self.pos
        super()._parse_alias_def()
        used = re.findall(r"[#!][\w$.-]+", self.lexer.input.content[start : self.pos])
        if (added := sum(self._alias_sizes.get(each, 0) for each in used)) > limits.ALIAS_BYTES:
            self.raise_error(
                f"this expands past the limit of {limits.ALIAS_BYTES >> 20} MiB", start
            )
        is_location = isinstance(self.attribute_aliases[name], LocationAttr)
        self._alias_sizes[name] = 0 if is_location else added + self.pos - start

    def _parse_optional_integer_or_float_type(self) -> Any:
        start, type = self.pos, super()._parse_optional_integer_or_float_type()
        if isinstance(type, IntegerType) and type.width.data > limits.INTEGER_BITS:
            self.raise_error(f"this type is over the limit of {limits.INTEGER_BITS} bits", start)
        return type

    def _parse_vector_attrs(self) -> Any:
        start, type = self.pos, super()._parse_vector_attrs()
        if type.element_count() > limits.VECTOR_LANES:
            self.raise_error(f"this type is over the limit of {limits.VECTOR_LANES:,} lanes", start)
        return type

    def _parse_generic_operation(self, op_type: type[Operation]) -> Operation:
        op = super()._parse_generic_operation(op_type)
        if isinstance(op, IRDLOperation):
            for name in _HINTS & op.properties.keys() - op.get_irdl_definition().properties.keys():
                op.attributes[name] = op.properties.pop(name)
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

    def parse_optional_argument(self, expect_type: bool = True) -> Any:
        argument = super().parse_optional_argument(expect_type)
        if argument is not None and not expect_type:
            self.parse_optional_location()
        return argument

    def parse_affine_map(self) -> AffineMap:
        return SemiAffineParser(self._parser_state).parse_affine_map()

    def parse_affine_set(self) -> AffineSet:
        return SemiAffineParser(self._parser_state).parse_affine_set()

    def parse_affine_map_of_ssa_ids(self) -> tuple[AffineMap, Any]:
        subscripts = Subscripts(self)
        self.parse_comma_separated_list(self.Delimiter.SQUARE, subscripts.parse_one)
        self.parse_optional_attr_dict()
        return subscripts.map, subscripts.operands

    def _parse_builtin_dense_resource_attr(self) -> Any:
        return parse_resource(self)

    def _parse_file_metadata_dictionary(self) -> None:
        """Each resource has been read where it is used."""
        while self._consume_token().kind not in (
            MLIRTokenKind.FILE_METADATA_END,
            MLIRTokenKind.EOF,
        ):
            pass

    def _parse_dense_literal_type(self) -> Any:
        return self._limited(super()._parse_dense_literal_type())

    def parse_dense_int_or_fp_elements_attr(self, type: Any) -> DenseIntOrFPElementsAttr:
        return super().parse_dense_int_or_fp_elements_attr(type and self._limited(type))

    def _limited(self, type: ShapedType) -> Any:
        """xDSL stores every element, even of a splat."""
        self._dense_elements += max(type.element_count(), 0)
        if self._dense_elements > limits.DENSE_ELEMENTS:
            limit = (
                f"this constant is over the limit of {limits.DENSE_ELEMENTS:,} elements in a file"
            )
            self.raise_error(limit, self.op_starts[-1] if self.op_starts else None)
        return type

    def _get_op_by_name(self, name: str) -> type[Operation]:
        if not issubclass(found := super()._get_op_by_name(name), UnregisteredOp):
            return found
        dialect = name.partition(".")[0]
        if dialect == "linalg":
            from vdialects.frontend.mlir.linalg import named_op

            return named_op(name)
        position = max(self.lexer.input.content.find(name, self.op_starts[-1]), self.op_starts[-1])
        advice = _ADVICE.get(name) or _ADVICE.get(dialect, "")
        self.raise_error(f"the op {name} is not supported{advice}", position)


def _without_schedules(module: ModuleOp) -> ModuleOp:
    """Drops the empty modules that stand for `transform` ops, and those that held nothing else."""
    for op in list(module.ops):
        if isinstance(op, ModuleOp) and not _without_schedules(op).ops:
            module.body.block.erase_op(op)
    if len(module.ops) == 1 and isinstance(inner := module.ops.first, ModuleOp):
        inner.detach()
        module.body.block.add_ops([inner.body.block.detach_op(op) for op in list(inner.ops)])
        module.attributes |= inner.attributes
    return module
