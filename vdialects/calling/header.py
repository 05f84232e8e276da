"""A C header that declares a file's public functions."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator

from xdsl.dialects.builtin import IndexType
from xdsl.dialects.func import FuncOp
from xdsl.ir import Attribute

from vdialects.calling.signatures import Imported, Parameter, Signature, is_public
from vdialects.dialects.functions import SIZE, argument_attribute, definitions
from vdialects.dialects.kinds import Kind
from vdialects.interpreter.arguments import MemRef
from vdialects.interpreter.results import source_results
from vdialects.toolchain.driver import label
from vdialects.transforms.importing.values.types import is_complex, is_unranked

_KEYWORDS = """
alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept
const constexpr continue decltype default delete do double else enum explicit export extern false
float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator
or or_eq private protected public register requires restrict return short signed sizeof static
struct switch template this throw true try typedef typeid typename typeof union unsigned using
virtual void volatile while xor xor_eq NULL linux unix offsetof
"""
_RESERVED = re.compile(rf"{'|'.join(_KEYWORDS.split())}|\w+_t|_[_A-Z]\w*")
"""What C, C++ or the included headers may give another meaning."""
_TEMPLATE = """\
/* Made by vdc for the target {target}. */
#ifndef {guard}
#define {guard}

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif

{declarations}
#ifdef __cplusplus
}}
#endif

#endif
"""


def header_of(imported: Imported) -> str:
    sources = {function.sym_name.data: function for function in definitions(imported.file.module)}
    functions = imported.origins.functions
    signatures = [imported.signature(name) for name in functions if is_public(functions[name])]
    tags = (tag for each in signatures if each.prototype for tag in each.prototype.tags)
    lines = [f"{tag};" for tag in dict.fromkeys(tags)]
    for signature in signatures:
        if restricted := [it.label for it in signature.parameters if it.is_restrict]:
            names = ", ".join(re.sub(r"[^\w ]", "_", name) for name in restricted)
            lines.append(f"/* Must not overlap another array that is written: {names}. */")
        if signature.prototype and signature.prototype.declaration and not signature.has_vectors:
            lines.append(_from_c(signature))
        elif signature.obstacle:
            lines.append(f"/* {_identifier(signature.name)} {signature.obstacle}. */")
        else:
            lines += _from_ir(signature, sources.get(signature.name, signature.function))
    declarations = "".join(f"{line}\n" for line in lines)
    return _TEMPLATE.format(
        target=re.sub(r"[^\w-]", "_", imported.target.name),
        guard=_guard(declarations),
        declarations=declarations,
    )


def _guard(text: str) -> str:
    """A macro that only the same text shares, whichever files and functions it comes from."""
    digest = hashlib.sha256(text.encode("utf-8", "surrogateescape")).hexdigest()
    return f"VDC_{digest[:16].upper()}"


def _from_c(signature: Signature) -> str:
    """A parameter may be named like a keyword of C++."""
    assert signature.prototype is not None and signature.prototype.declaration
    text = signature.prototype.declaration
    names = (it.name for it in signature.prototype.parameters if it.name)
    for name in filter(_RESERVED.fullmatch, names):
        text = re.sub(rf"(?<=[ *]){re.escape(name)}(?=[,)])", f"{name}_", text)
    return f"{text};"


def _identifier(name: str) -> str:
    plain = re.sub(r"\W", "_", name, flags=re.ASCII)
    return f"vd_{plain}" if not plain or plain[0].isdigit() or _RESERVED.fullmatch(plain) else plain


def _from_ir(signature: Signature, source: FuncOp) -> Iterator[str]:
    """`source` is the function before import, where `index` can still be told from `i64`."""
    name, taken = _identifier(signature.name), {"results"}
    inputs, outputs = (
        [it for type in side for it in _are_indices(type)]
        + [False] * (len(signature.parameters) + len(signature.results))
        for side in (source.function_type.inputs, source.function_type.outputs)
    )

    def declare(type: str, hint: str | None) -> str:
        wanted = _identifier(hint) if hint and hint != "arg" else f"argument{len(taken)}"
        while wanted in taken:
            wanted += "_"
        taken.add(wanted)
        return _joined(type, wanted)

    parameters = [
        declare(type, value.name_hint)
        for parameter in signature.parameters
        for type, value in zip(_types(parameter, inputs[parameter.position]), parameter.values)
    ]
    results: list[str] = []
    for is_index, (first, memref) in zip(outputs, source_results(signature.function)):
        result = signature.results[first]
        plain = _type(result.kind, result.extension == "unsigned", is_index)
        results.append(_descriptor(memref) if memref else plain)
    returns_one = len(signature.results) == 1
    if results and not returns_one:
        fields = "".join(f"  {_joined(type, f'result{k}')};\n" for k, type in enumerate(results))
        # Another header of this source may define it too.
        guard = _guard(definition := f"struct {name}_results {{\n{fields}}};")
        yield f"#ifndef {guard}\n#define {guard}\n{definition}\n#endif"
        parameters.insert(0, f"struct {name}_results *results")
    declaration = f"{name}({', '.join(parameters) or 'void'})"
    renamed = "" if name == signature.name else f" {label(signature.name)}"
    yield f"{_joined(results[0] if returns_one else 'void', declaration)}{renamed};"


def _are_indices(type: Attribute) -> list[bool]:
    """For each parameter or result that stands for one of this type."""
    if is_complex(type) or is_unranked(type):
        return [is_unranked(type), False]
    return [isinstance(type, IndexType)]


def _descriptor(memref: MemRef) -> str:
    rank, element = len(memref.shape), _type(memref.element, False, memref.element.portable)
    arrays = f", sizes[{rank}], strides[{rank}]" if rank else ""
    return f"struct {{ {element} *allocated, *aligned; intptr_t offset{arrays}; }}"


def _joined(type: str, declarator: str) -> str:
    return type + declarator if type.endswith("*") else f"{type} {declarator}"


def _types(parameter: Parameter, is_index: bool) -> list[str]:
    if not parameter.is_array:
        return [_type(parameter.kind, parameter.is_unsigned, is_index)]
    element = parameter.memref and parameter.memref.element
    pointer = f"{_type(element, False, element.portable) if element else 'void'} *"
    sizes = (argument_attribute(value, SIZE) for value in parameter.values[1:])
    rest = ("ptrdiff_t" if size is None else "size_t" for size in sizes)
    return [pointer if parameter.is_written else f"const {pointer}", *rest]


def _type(kind: Kind, unsigned: bool, is_index: bool) -> str:
    if kind.is_pointer:
        return "void *"
    if kind.is_float:
        return {"f16": "_Float16", "bf16": "__bf16", "f32": "float", "f64": "double"}[str(kind)]
    if is_index or kind.bits == 1:
        return "intptr_t" if is_index else "bool"
    return f"{'u' * unsigned}int{kind.bits}_t"
