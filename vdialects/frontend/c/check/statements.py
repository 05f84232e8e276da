"""Checks statements and spells their control flow with `If`, `Loop` and `Jump`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from vdialects.diagnostics import CompileWarning
from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import (
    cleanups,
    declarations,
    declarators,
    expressions,
    labels,
    old_style,
    switches,
    values,
)
from vdialects.frontend.c.check.chains import if_chain
from vdialects.frontend.c.check.scope import Case, FunctionContext, Scope, Switch
from vdialects.frontend.c.float_pragmas import FloatRules, rules_in_force, under, with_options
from vdialects.frontend.c.loop_pragmas import DOUBT, LoopHints
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Assign,
    Block,
    Body,
    Evaluate,
    Expression,
    Function,
    If,
    Jump,
    Label,
    Loop,
    OpenLabel,
    OpenRun,
    Run,
    Statement,
    Variable,
)
from vdialects.frontend.c.types import INT, VOID, Integer

_NEEDS_VALUE = "this function must return a value"


def function_body(file_scope: Scope, function: Function, node: Node) -> Body:
    type, scope = function.signature.result.unqualified, file_scope.inner()
    context = scope.function = FunctionContext(
        function, None if type == VOID else Variable(None, type)
    )
    if declarators.has_prototype(node.decl.type):
        parameters, start = declarators.parameters(scope, node.decl.type), []
    else:
        parameters, start = old_style.parameters(scope, node, function.signature)
    items: list[Statement] = [Evaluate(it) for it in (*start, *scope.take_lengths())]
    items += _compound(scope, scope.unit.parser.parse_body(node.body).block_items)
    if function.name == "main" and type == INT:
        items.append(_give(scope, values.constant(INT, 0)))
    block = _block(scope, [*items, *labels.finish(scope), context.end])
    if context.tangles:
        from vdialects.frontend.c.check.gotos import structure

        block = structure(block, scope, function.at, keeps_scalar=context.is_strict)
    doubt = scope.unit.parser.raises_doubt(node.body.start + 1, node.body.end + 1)
    return Body(
        parameters, context.result, block, context.size, context.callees, context.has_loop, doubt
    )


def statement_expression(outer: Scope, node: Node) -> Expression:
    if outer.function is None:
        raise token_of(node).error("a statement expression belongs in a function")
    scope, nodes = outer.inner(), list[Node](node.block_items or ())
    while nodes and isinstance(last := nodes[-1], c_ast.Label) and last.stmt:
        nodes[-1:] = c_ast.Label(last.name, None, last.coord), last.stmt
    has_value = bool(nodes) and expressions.is_expression(nodes[-1])
    context = outer.function
    earlier = context.tangles, context.open_runs
    items = _sequence(scope, nodes[:-1] if has_value else nodes)
    with under(_float_rules(scope, nodes[-1] if has_value else node)):
        result = expressions.value(scope, nodes[-1]) if has_value else values.nothing()
    if (type := replace(result.type.unqualified, placed=None)) == VOID:
        items.append(Evaluate(result))
        result = values.nothing()
    else:
        place = values.place_of(outer.new_variable(None, type), scope.model.pointer_bits)
        items.append(Evaluate(Assign(type, place, result)))
        result = place
    items = _lifted(scope, items, earlier[1], node)
    is_open = bool((block := _block(scope, items)).jumps) or context.tangles > earlier[0]
    context.open_runs += is_open
    return values.after([(OpenRun if is_open else Run)(VOID, block)], result)


def _lifted(scope: Scope, items: list[Statement], open_runs: int, node: Node) -> list[Statement]:
    """`open_runs` is the context's count from before the items were checked."""
    if (context := _context(scope)).open_runs == open_runs:
        return items
    from vdialects.frontend.c.check.open_runs import lift

    context.open_runs = open_runs
    return [lift(scope, item, token_of(node)) for item in items]


def _block(scope: Scope, items: Sequence[Statement]) -> Block:
    items = cleanups.placed(scope, items)
    return Block(items, scope.variables, grows_stack=scope.grows_stack and not scope.holds_alloca)


def _sequence(scope: Scope, nodes: Sequence[Node] | None) -> list[Statement]:
    return [item for node in nodes or () for item in _statement(scope, node)]


def _compound(scope: Scope, nodes: Sequence[Node] | None) -> list[Statement]:
    """A goto back to a label above a variable-length array frees it, so a block starts there."""
    context, parts = _context(scope), [list[Statement]()]
    labels_before, grows_stack = len(context.defined), scope.grows_stack
    for node in nodes or ():
        scope.grows_stack = False
        items = _statement(scope, node)
        if scope.grows_stack and len(context.defined) > labels_before:
            parts[-1] += takewhile(lambda item: isinstance(item, Label), items)
            parts.append([item for item in items if not isinstance(item, Label)])
        else:
            parts[-1] += items
            grows_stack |= scope.grows_stack
    scope.grows_stack, frees = grows_stack, not scope.holds_alloca
    items = cleanups.placed(scope, parts.pop())
    for part in reversed(parts):
        items = cleanups.placed(scope, [*part, Block(items, grows_stack=frees)])
    return items


def _nested(outer: Scope, node: Node) -> Block:
    scope = outer.inner()
    return _block(
        scope, _compound(scope, node.block_items if isinstance(node, c_ast.Compound) else [node])
    )


def _statement(scope: Scope, node: Node) -> list[Statement]:
    if node is None:
        return []
    open_runs = _context(scope).open_runs
    with under(_float_rules(scope, node)):
        return _lifted(scope, _translate(scope, node), open_runs, node)


def _float_rules(scope: Scope, node: Node) -> FloatRules:
    return with_options(token_of(node).state.floats, _context(scope).function.float_options)


def _translate(scope: Scope, node: Node) -> list[Statement]:
    match node:
        case c_ast.Decl() | c_ast.Typedef() | c_ast.StaticAssert():
            effects = map(Evaluate, declarations.declare(scope, node))
            return [*effects, *cleanups.of_declaration(scope, node)]
        case c_ast.DeclList():
            return _sequence(scope, node.decls)
        case c_ast.EmptyStatement():
            return []
        case c_ast.Compound():
            return [_nested(scope, node)]
        case c_ast.If():
            return [_if(scope, node)]
        case c_ast.For() | c_ast.While() | c_ast.DoWhile():
            return [_loop(scope.inner(), node)]
        case c_ast.Switch():
            return [_switch(scope.inner(), node)]
        case c_ast.Case() | c_ast.Default():
            return [_case(scope, node), *_sequence(scope, node.stmts)]
        case c_ast.Label():
            return [labels.define(scope, node.name, token_of(node)), *_statement(scope, node.stmt)]
        case c_ast.Goto():
            return [labels.goto(scope, node.name, token_of(node))]
        case c_ast.ComputedGoto():
            return labels.computed_goto(scope, expressions.value(scope, node.expr), token_of(node))
        case c_ast.LabelDeclaration():
            for name in node.names:
                labels.declare_local(scope, name.name, token_of(name))
            return []
        case c_ast.Asm():
            from vdialects.frontend.c.check import assembly

            return assembly.statement(scope, node)
        case c_ast.Break():
            return [_jump(scope.break_to, node, "break belongs in a loop or a switch")]
        case c_ast.Continue():
            return [_jump(scope.continue_to, node, "continue belongs in a loop")]
        case c_ast.Return():
            return [*_return_value(scope, node), Jump(_context(scope).end)]
        case _:
            return [Evaluate(expressions.value(scope, node))]


def _context(scope: Scope) -> FunctionContext:
    assert scope.function is not None
    return scope.function


def _jump(label: Label | None, node: Node, misplaced: str) -> Jump:
    if label is None:
        raise token_of(node).error(misplaced)
    return Jump(label)


def _return_value(scope: Scope, node: Node) -> list[Statement]:
    result = _context(scope).result
    if result is not None:
        if node.expr is None:
            if not scope.unit.options.takes_old_habits:
                raise token_of(node).error(_NEEDS_VALUE)
            scope.unit.warnings.append(
                CompileWarning(_NEEDS_VALUE, token_of(node).location, "return-type")
            )
            return []
        return [_give(scope, expressions.converted(scope, node.expr, result.type))]
    if node.expr is None:
        return []
    if (value := expressions.value(scope, node.expr)).type != VOID:
        raise token_of(node).error("a void function cannot return a value")
    return [Evaluate(value)]


def _give(scope: Scope, value: Expression) -> Statement:
    result = _context(scope).result
    assert result is not None
    place = values.place_of(result, scope.model.pointer_bits)
    return Evaluate(Assign(result.type, place, value, at=value.at))


def _if(scope: Scope, node: Node) -> Statement:
    arms: list[tuple[Expression, Statement, Token]] = []
    while isinstance(node, c_ast.If):
        arms.append(
            (expressions.condition(scope, node.cond), _nested(scope, node.iftrue), token_of(node))
        )
        node = node.iffalse
    return if_chain(arms, _nested(scope, node))


def _leave_unless(scope: Scope, node: Node, end: Label) -> list[If]:
    """Each side of an `&&` gets its own exit, so that a counter's test stands alone."""
    if node is None:
        return []
    if isinstance(node, c_ast.BinaryOp) and node.op == "&&":
        return _leave_unless(scope, node.left, end) + _leave_unless(scope, node.right, end)
    return [If(expressions.condition(scope, node), Block(), Jump(end), token_of(node))]


def _loop(outer: Scope, node: Node) -> Statement:
    start = _statement(outer, getattr(node, "init", None))
    scope, end, next_round, hints = outer.inner(), Label(), Label(), token_of(node).hints
    private = [outer.lookup(name) for name in hints.private] if hints else []
    if hints:
        scope.reductions |= {outer.lookup(name) for name in hints.reductions}
        if not all(isinstance(it, Variable | None) for it in private):
            hints = hints.merged(DOUBT)
    if rules_in_force().is_strict:  # Vector code may use floats for integers, too.
        hints = LoopHints(scalar=True)
    tests_first = not isinstance(node, c_ast.DoWhile)
    tests = _leave_unless(scope, node.cond, end) if tests_first else []
    items: list[Statement] = [*tests]
    body_scope = scope.inner()
    body_scope.break_to, body_scope.continue_to = end, next_round
    items += [_nested(body_scope, node.stmt), next_round]
    if tests_first:
        items += _statement(scope, getattr(node, "next", None))
    elif isinstance(node.cond, c_ast.Constant) and token_of(node.cond).value in ("0", "0U", "0u"):
        return _block(scope, [*items, end])
    else:
        items += (tests := _leave_unless(scope, node.cond, end))
    _context(scope).has_loop = True
    variables = [it for it in private if isinstance(it, Variable)]
    # C lets us assume that a loop ends only if its controlling expression is no constant.
    is_constant = all(values.is_constant(test.condition) for test in tests)
    loop = Loop(_block(scope, items), token_of(node), hints, variables, may_not_end=is_constant)
    return _block(outer, [*start, loop, end])


def _switch(scope: Scope, node: Node) -> Statement:
    value, context = expressions.value(scope, node.cond), _context(scope)
    if not isinstance(value.type, Integer):
        raise token_of(node.cond).error(f"a switch needs an integer, not '{value.type}'")
    value = values.promote(value)
    scope.switch, scope.break_to = switch, end = Switch(value.type, token_of(node)), Label()
    tangles = context.tangles
    body = _nested(scope, node.stmt)
    items, has_dispatch = switches.switch_statements(
        scope, value, switch, body, end, has_labels=context.tangles > tangles
    )
    context.tangles += has_dispatch
    return _block(scope, [*items, end])


def _case(scope: Scope, node: Node) -> Label:
    if (switch := scope.switch) is None:
        raise token_of(node).error("this label belongs in a switch")
    switch.labels.append(label := OpenLabel(token_of(node)))
    if isinstance(node, c_ast.Case):
        numbers = (expressions.integer_constant(scope, it) for it in (node.expr, node.last) if it)
        ends = [int(values.constant(switch.type, number).value) for number in numbers]
        switch.cases += [Case(ends[0], ends[-1], label)] * (ends[0] <= ends[-1])
    elif switch.default is None:
        switch.default = label
    else:
        raise token_of(node).error("this switch has this case twice")
    return label
