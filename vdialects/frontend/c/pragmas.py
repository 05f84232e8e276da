"""Follows the pragmas that outlive preprocessing, and tells each token which are in force."""

from __future__ import annotations

import re

from vdialects.diagnostics import CompileError
from vdialects.dialects.data import VISIBILITIES
from vdialects.frontend.c.float_pragmas import FloatPragmas, FloatRules
from vdialects.frontend.c.loop_pragmas import LoopHints, hints_of
from vdialects.frontend.c.tokens import PragmaState, Token

_REFUSED = re.compile(
    r"(clang section|clang attribute|redefine_extname|extern_prefix|scalar_storage_order|ms_struct"
    r"|options align|align|arm section|section|init|fini"
    r"|(data|code|bss|const)_seg|long_calls|GCC target(?=.*\b(no-?|general-regs-only)))(?!\w)"
)
_WITHOUT_EFFECT = re.compile(
    r"((GCC|clang) (diagnostic|system_header|warning|target)|warning|message|mark"
    r"|region|endregion|unused)(?!\w)"
)


class PragmaTracker:
    """An unknown pragma is no error, as C asks. It only puts the promises of loops in doubt."""

    def __init__(self, defaults: FloatRules) -> None:
        self.weak_names: dict[str, tuple[str | None, Token]] = {}
        """With what each is an alias of, and its pragma."""
        self.has_arm_sve = False
        """Whether `<arm_sve.h>` is included, so that its intrinsics can be called."""
        self._visibilities: list[str | None] = [None]
        self._floats = FloatPragmas(defaults)
        self._packing: int | None = None
        self._packs: list[int | None] = []
        self._state = PragmaState(None, defaults)
        self._hints: LoopHints | None = None

    def mark(self, token: Token) -> None:
        """Gives the next token what the pragmas before it say."""
        if self._state != (state := (self._packing, self._floats.rules, self._visibilities[-1])):
            self._state = PragmaState(*state)
        token.state, token.hints, self._hints = self._state, self._hints, None
        if token.type == "LBRACE":
            self._floats.enter_braces()
        elif token.type == "RBRACE":
            self._floats.leave_braces()

    def read(self, pragma: Token) -> None:
        try:
            self._read(pragma.value[1:], pragma)
        except CompileError as error:
            raise pragma.error(error.message) from None

    def _read(self, text: str, pragma: Token) -> None:
        if refused := _REFUSED.match(text):
            raise CompileError(f"#pragma {refused[1]} is not supported")
        match words := text.split():
            case ["pack", *_]:
                self._pack([word for word in words[1:] if word not in "(,)"])
            case ["weak", name]:
                self.weak_names.setdefault(name, (None, pragma))
            case ["weak", name, "=", target]:
                self.weak_names[name] = target, pragma
            case ["weak", *_]:
                raise CompileError("#pragma weak takes NAME, or NAME = TARGET")
            case ["GCC", "visibility", "push", "(", name, ")"] if name in VISIBILITIES:
                self._visibilities.append(name)
            case ["GCC", "visibility", "pop"] if len(self._visibilities) > 1:
                self._visibilities.pop()
            case ["GCC", "visibility", *_]:
                raise CompileError("#pragma GCC visibility takes push(VISIBILITY), and then pop")
            case ["vdc", "arm_sve"]:
                self.has_arm_sve = True
            case ["GCC", "error", *_]:
                raise CompileError(f"#pragma {text}")
            case _:
                if not (self._floats.read(words) or _WITHOUT_EFFECT.match(text)):
                    self._hints = (self._hints or LoopHints()).merged(hints_of(words))

    def _pack(self, words: list[str]) -> None:
        pack = self._packing
        if words[:1] == ["push"]:
            self._packs.append(pack)
            words = words[1:]
        elif words[:1] == ["pop"]:
            pack, words = self._packs.pop() if self._packs else pack, words[1:]
        elif not words:
            pack = None
        if words:
            if len(words) > 1 or words[0] not in ("1", "2", "4", "8", "16"):
                raise CompileError("#pragma pack takes push, pop and one of 1, 2, 4, 8 and 16")
            pack = int(words[0])
        self._packing = pack
