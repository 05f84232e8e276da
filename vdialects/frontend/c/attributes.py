"""Which attributes are honored and which change nothing. All others are refused."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from vdialects.frontend.c.tokens import Token

_HONORED_TABLE = """
    alias aligned always_inline cleanup common constructor destructor gnu_inline no_builtin nocommon
    noinline noipa noreturn optimize optnone packed returns_twice section tls_model
    transparent_union used visibility weak weakref
"""
HONORED = frozenset(_HONORED_TABLE.split())
KEEPING = frozenset({"alias", "constructor", "destructor", "ifunc", "retain", "used"})
"""What has one of these is emitted even if no code uses it."""
ANYWHERE = ("noreturn",)
"""Promises that are used on a function, and may be left unused on anything else."""
TYPE_CHANGING = ("vector_size", "ext_vector_type", "neon_vector_type", "mode", "address_space")
TYPE_CHANGING += ("vdc_sizeless",)
_HARMLESS_TABLE = """
    access alloc_align alloc_size artificial assume assume_aligned availability cdecl cold const
    counted_by deprecated designated_init diagnose_if enum_extensibility error externally_visible
    fallthrough fastcall fd_arg fd_arg_read fd_arg_write flag_enum flatten format format_arg
    gcc_struct hot leaf likely malloc may_alias maybe_unused minsize no_icf no_instrument_function
    no_profile_instrument_function no_reorder no_sanitize no_sanitize_address no_sanitize_memory
    no_sanitize_thread no_sanitize_undefined no_split_stack no_stack_protector noclone
    nodebug nodiscard noescape nomerge nonnull nonstring noplt not_tail_called nothrow
    null_terminated_string_arg pure regparm reproducible returns_nonnull sentinel simd stdcall
    sysv_abi target_clones unavailable uninitialized unlikely unsequenced unused warn_unused_result
    warning
"""
_HARMLESS = frozenset(_HARMLESS_TABLE.split())


@dataclass(eq=False)
class Attribute:
    """An item of `__attribute__((...))` or `[[...]]`, or "asm" for an assembler name."""

    name: str
    at: Token
    arguments: list[Token]
    expression: Any = None
    """The arguments, if they parse as an expression. Several make an `ExprList`."""

    @property
    def refusal(self) -> str:
        if self.name == "asm":
            return "an assembler name is not supported here"
        return f"the attribute '{self.name}' is not supported{' here' * (self.name in HONORED)}"


def is_known(name: str) -> bool:
    return name.strip("_") in HONORED or name.strip("_") in _HARMLESS


def is_significant(attribute: Attribute) -> bool:
    if attribute.name == "target":  # The code is for the file's target, which only `no-` forbids.
        return any(re.search(r"\b(no|general-regs-only)", it.value) for it in attribute.arguments)
    return attribute.name not in _HARMLESS
