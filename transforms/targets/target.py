from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    name: str
    pointer_bits: int
