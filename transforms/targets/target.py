from dataclasses import dataclass

from vdialects.data_model import CDialect


@dataclass(frozen=True)
class Target:
    name: str
    c_dialect: CDialect
    vscale_bits: int

    @property
    def pointer_bits(self) -> int:
        return self.c_dialect.pointer_bits
