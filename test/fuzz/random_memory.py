"""A kernel's parameters and variables, and the data that it is called with."""

from dataclasses import dataclass, field

import numpy as np
from c_tree import CType

from vdialects.interpreter import Pointer

SMALL = 100
"""The magnitude of tame data."""
_GAPS = (0, 0, 1, 1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 128)
"""Distances between overlapping pointers, around those at which a vector loop turns unsafe."""


@dataclass(eq=False)
class Array:
    name: str
    fields: dict
    """The type of each member of a struct, or of an element under the name ""."""
    restrict: bool
    tame: bool
    """Read only, with small whole numbers."""
    written: bool = False
    reaches: list = field(default_factory=list)
    """For each access, a function from the scalar arguments to its extreme indices."""

    @property
    def dtype(self):
        if "" in self.fields:
            return self.fields[""].dtype
        return np.dtype([(name, type.dtype) for name, type in self.fields.items()], align=True)

    @property
    def element(self):
        return str(self.fields.get("") or f"struct {self.name}_fields")

    @property
    def declaration(self):
        const, restrict = "const " * (not self.written), "restrict " * self.restrict
        return f"{const}{self.element} *{restrict}{self.name}"

    @property
    def definition(self):
        members = "".join(f"{type} {name}; " for name, type in self.fields.items())
        return "" if "" in self.fields else f"{self.element} {{ {members}}};\n"

    def span(self, arguments):
        """From the first element that is accessed until after the last, and around element 0."""
        indices = [index for reach in self.reaches for index in reach(arguments)]
        return min([0, *indices]), max([-1, *indices]) + 1


@dataclass(frozen=True)
class Scalar:
    name: str
    type: CType
    tame: bool


def random_data(random, type, count, tame=False):
    """Drawn so that equal values, extremes and both outcomes of a comparison are all common."""
    if tame:
        return random.integers(-SMALL * type.is_signed, SMALL + 1, count).astype(type.dtype)
    few = random.integers(-3, 9, count).astype(type.dtype)
    if type.is_float:
        anything = random.uniform(0.5, 8, count) * random.choice([-1, 1], count)
        edges = [0.0, -0.0, 1.0, -1.0, 2.5, -0.5]
        edges += [np.nan, np.inf, -np.inf] if random.random() < 0.25 else []
    else:
        low, high = type.limits
        anything = random.integers(low, high, count, type.dtype, endpoint=True)
        edges = [low, low + 1, high, high - 1, high // 2, high // 2 + 1, 0, 1]
    sources = [few, anything.astype(type.dtype), random.choice(np.array(edges, type.dtype), count)]
    weights = random.dirichlet([0.6, 1.2, 0.4])
    data = np.choose(random.choice(3, count, p=weights), sources)
    return partly_tiny(random, data) if type.is_float else data


def partly_tiny(random, data):
    """Often with denormals, and with numbers whose differences or products are denormal."""
    least = np.finfo(data.dtype).tiny
    scales = np.array([least / 64, least, np.sqrt(least) / 8], data.dtype)
    is_tiny = random.random(len(data)) < random.choice([0, 0, 0.05, 0.3, 1])
    return np.where(is_tiny, data * random.choice(scales, len(data)), data)


def place_arrays(random, arrays, arguments):
    """A pointer for each array, into memory that is no larger than it needs. Some overlap."""
    groups = {}
    for array in arrays:
        shares = not (array.restrict or array.tame) and random.random() < 0.6
        groups.setdefault(array.element if shares else array, []).append(array)
    pointers = {}
    for group in groups.values():
        places = {a: int(random.choice(_GAPS)) if len(group) > 1 else 0 for a in group}
        ends = [places[array] + end for array in group for end in array.span(arguments)]
        memory = np.zeros(max(ends) - min(ends), group[0].dtype)
        for name, type in group[0].fields.items():
            (memory[name] if name else memory)[:] = random_data(
                random, type, len(memory), group[0].tame
            )
        for array, place in places.items():
            pointers[array.name] = Pointer(memory, (place - min(ends)) * memory.itemsize)
    return pointers
