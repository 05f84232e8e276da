"""The pragmas that outlive preprocessing: loop hints, packing, floating-point freedom, linkage."""

from __future__ import annotations

import re
from typing import NamedTuple

from vdialects.frontend.c.tokens import Token

_REFUSED = re.compile(
    r"(clang section|clang attribute|redefine_extname|scalar_storage_order|ms_struct|options align"
    r"|GCC visibility push \( (?!default)\w+ \)|arm section|section"
    r"|(data|code|bss|const)_seg)(?!\w)"
)
_CLAUSE = re.compile(r"(\w+) \( ((?:[^()]|\([^()]*\))*) \)")


class PragmaState(NamedTuple):
    pack: int | None = None
    """The largest alignment of a struct's members."""
    float_flags: frozenset[str] = frozenset()


class LoopHints(NamedTuple):
    independent: bool = False
    safe_lanes: int | None = None
    scalar: bool = False
    reductions: tuple[str, ...] = ()
    private: tuple[str, ...] = ()
    """The variables of which each iteration has its own copy, reductions among them."""


class PragmaTracker:
    """Follows the pragmas through a translation unit. Unknown ones are ignored, as C asks."""

    def __init__(self) -> None:
        self.weak_names: set[str] = set()
        self._state = PragmaState()
        self._hints: LoopHints | None = None
        self._packs: list[int | None] = []
        self._outer_flags: list[frozenset[str]] = []

    def mark(self, token: Token) -> None:
        """Gives the next token what the pragmas before it say."""
        token.state, token.hints, self._hints = self._state, self._hints, None
        if token.type == "LBRACE":
            self._outer_flags.append(self._state.float_flags)
        elif token.type == "RBRACE" and self._outer_flags:
            self._state = PragmaState(self._state.pack, self._outer_flags.pop())

    def read(self, pragma: Token) -> None:
        text = pragma.value[1:]
        words, clauses = text.split(), _CLAUSE.findall(text)
        if refused := _REFUSED.match(text):
            raise pragma.error(f"#pragma {refused[1]} is not supported")
        match words:
            case ["pack", *_]:
                self._pack(pragma, [word for word in words[1:] if word not in "(,)"])
            case ["weak", name]:
                self.weak_names.add(name)
            case ["weak", *_]:
                raise pragma.error("#pragma weak with an alias is not supported")
            case ["clang", "fp", *_]:
                for name, value in clauses:
                    flag = {"reassociate": "reassoc", "contract": "contract"}.get(name)
                    if flag:
                        self._allow(flag, value == ("on" if flag == "reassoc" else "fast"))
            case ["omp", *_] if "simd" in words and "declare" not in words:
                self._simd(clauses)
            case ["GCC", "ivdep"] | ["ivdep"]:
                self._hint(independent=True)
            case ["GCC", "novector"] | ["novector"]:
                self._hint(scalar=True)
            case ["clang", "loop", *_]:
                if ("vectorize", "assume_safety") in clauses:
                    self._hint(independent=True)
                if ("vectorize", "disable") in clauses or ("vectorize_width", "1") in clauses:
                    self._hint(scalar=True)
            case _:
                pass

    def _hint(self, **hints: object) -> None:
        self._hints = (self._hints or LoopHints())._replace(**hints)

    def _allow(self, flag: str, allowed: bool) -> None:
        flags = self._state.float_flags
        self._state = PragmaState(self._state.pack, flags | {flag} if allowed else flags - {flag})

    def _simd(self, clauses: list[tuple[str, str]]) -> None:
        def names(*kinds: str) -> tuple[str, ...]:
            lists = (text for kind, text in clauses if kind in kinds)
            return tuple(name for text in lists for name in re.findall(r"[A-Za-z_]\w*", text))

        operators = ("min", "max")
        reductions = tuple(name for name in names("reduction") if name not in operators)
        private = (*reductions, *names("private", "lastprivate", "linear"))
        self._hint(reductions=reductions, private=private)
        limit = dict(clauses).get("safelen", "").strip("( )uUlL")
        if re.fullmatch(r"[1-9][0-9]{0,8}", limit):
            self._hint(safe_lanes=int(limit))
        elif not limit and "if" not in dict(clauses):
            self._hint(independent=True)

    def _pack(self, pragma: Token, words: list[str]) -> None:
        pack = self._state.pack
        if words[:1] == ["push"]:
            self._packs.append(pack)
            words = words[1:]
        elif words[:1] == ["pop"]:
            pack, words = self._packs.pop() if self._packs else pack, words[1:]
        elif not words:
            pack = None
        if words:
            if len(words) > 1 or words[0] not in ("1", "2", "4", "8", "16"):
                raise pragma.error("#pragma pack takes push, pop and one of 1, 2, 4, 8 and 16")
            pack = int(words[0])
        self._state = PragmaState(pack, self._state.float_flags)
