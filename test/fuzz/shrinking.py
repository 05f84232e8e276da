"""Makes a failing kernel smaller for as long as it fails in the same way."""

from dataclasses import replace

from c_tree import Code, cast, literal


def shrink(kernel, fails):
    """`fails` takes a kernel. It must reject one that is not valid C or not defined."""
    for arguments in kernel.arguments:
        if fails(smaller := replace(kernel, arguments=(arguments,))):
            kernel = smaller
            break
    tried, position = set(), 0
    while position < len(paths := list(_paths(kernel.body))):
        for body in _edits(kernel.body, paths[position]):
            text = str(body)
            if len(text) < len(str(kernel.body)) and text not in tried:
                tried.add(text)
                if fails(smaller := replace(kernel, body=body)):
                    kernel = smaller
                    break
        else:
            position += 1
    unused = [part for part in kernel.body.parts if _is_unused_declaration(part, kernel.body)]
    tidy = replace(kernel, body=Code(tuple(p for p in kernel.body.parts if p not in unused)))
    return tidy if unused and fails(tidy) else kernel


def _is_unused_declaration(statement, body):
    declared = str(statement).split(" = ")[0].replace("*", "").split()
    return len(declared) == 2 and str(body).count(declared[1]) == 1


def _paths(code, path=()):
    yield path
    for position, part in enumerate(code.parts):
        if isinstance(part, Code):
            yield from _paths(part, (*path, position))


def _edits(code, path):
    """`code` with each replacement for what is at `path`."""
    if not path:
        yield from _replacements(code)
        return
    position, parts = path[0], code.parts
    for edited in _edits(parts[position], path[1:]):
        yield replace(code, parts=(*parts[:position], edited, *parts[position + 1 :]))


def _replacements(code):
    children = [part for part in code.parts if isinstance(part, Code)]
    if code.optional:
        yield Code(())
        yield from (child for child in children if child.type is None)
    elif code.type:
        yield literal(1, code.type)
        yield from (cast(code.type, child) for child in children if child.type)
