"""What `make lint` cannot see of the rule that only `rewriting/` touches xDSL's internals."""

import ast
from pathlib import Path

import pytest

TRANSFORMS = Path(__file__).parent.parent / "transforms"
LINKS = {"results", "index", "regions", "parent", "first_use"}
"""Public attributes that xDSL keeps consistent with each other, unless they are set by hand."""


def lines_that_set_links(source):
    return [
        node.lineno
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute)
        and node.attr in LINKS
        and not isinstance(node.ctx, ast.Load)
        and ast.unparse(node.value) != "self"
    ]


@pytest.mark.parametrize("edit", ["op.results = ()", "value.index -= 1", "a, op.parent = 1, None"])
def test_an_edit_by_hand_is_found(edit):
    assert lines_that_set_links(f"self.index = op.results\n{edit}") == [2]


def test_only_rewriting_sets_the_links_of_the_ir():
    setters = {
        path.relative_to(TRANSFORMS).parts[0]
        for path in TRANSFORMS.rglob("*.py")
        if lines_that_set_links(path.read_text())
    }
    assert setters == {"rewriting"}
