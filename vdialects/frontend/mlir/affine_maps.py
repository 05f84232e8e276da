"""xDSL's parser of affine expressions, with products of variables and upstream's subscripts."""

from __future__ import annotations

from xdsl.dialects.builtin import IndexType
from xdsl.ir import SSAValue
from xdsl.ir.affine import AffineBinaryOpExpr, AffineBinaryOpKind, AffineExpr, AffineMap
from xdsl.parser import AffineParser, Parser
from xdsl.utils.mlir_lexer import MLIRToken


class SemiAffineParser(AffineParser):
    def _create_binop_expr(self, lhs: AffineExpr, rhs: AffineExpr, binop: MLIRToken) -> AffineExpr:
        try:
            return super()._create_binop_expr(lhs, rhs, binop)
        except NotImplementedError:
            kind = next(kind for kind in AffineBinaryOpKind if kind.get_token() == binop.text)
            return AffineBinaryOpExpr(kind, lhs, rhs)


class Subscripts:
    """Reads expressions such as `%i + symbol(%n)`, which together make one map."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.dims: list[SSAValue] = []
        self.symbols: list[SSAValue] = []
        self.results: list[AffineExpr] = []

    def parse_one(self) -> None:
        expressions = SemiAffineParser(self.parser._parser_state)
        self.results.append(expressions._parse_affine_expr(self._parse_optional_variable))

    def _parse_optional_variable(self) -> AffineExpr | None:
        if self.parser.parse_optional_keyword("symbol"):
            with self.parser.in_parens():
                value = self.parser.parse_operand(IndexType())
            return AffineExpr.symbol(_place_of(value, self.symbols))
        value = self.parser.parse_optional_operand(IndexType())
        return None if value is None else AffineExpr.dimension(_place_of(value, self.dims))

    @property
    def map(self) -> AffineMap:
        return AffineMap(len(self.dims), len(self.symbols), tuple(self.results))

    @property
    def operands(self) -> list[SSAValue]:
        return self.dims + self.symbols


def _place_of(value: SSAValue, values: list[SSAValue]) -> int:
    if value not in values:
        values.append(value)
    return values.index(value)
