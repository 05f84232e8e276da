"""The arrays of a composed kernel: how each element is spelled, and how far the loop gets."""

from dataclasses import dataclass, field

import numpy as np
from c_tree import CType, expression
from random_memory import random_data

from vdialects.interpreter import Pointer

_FIELDS = "xyzw"


@dataclass(eq=False)
class Records:
    """An array of records whose fields have one type. A scalar is a record of one field."""

    name: str
    type: CType
    fields: int
    tag: str
    """Of its struct. Without one, the fields are spelled as scalars."""
    restrict: bool
    written: bool
    walks: bool
    """The outer loop steps a pointer through it."""
    reaches: list = field(default_factory=list)
    """The highest subscript of each access, in Python, and whether it comes after the exit."""

    @property
    def pointer_type(self):
        element = f"struct {self.tag}" if self.tag else self.type
        return f"{'const ' * (not self.written)}{element} *"

    @property
    def declaration(self):
        return f"{self.pointer_type}{'restrict ' * self.restrict}{self.name}"

    @property
    def definition(self):
        members = ", ".join(_FIELDS[: self.fields])
        return f"struct {self.tag} {{ {self.type} {members}; }};\n" if self.tag else ""

    def advance(self):
        return f"{self.name} += {1 if self.tag else self.fields};\n"

    def element(self, subscript, number):
        if self.walks:
            subscript = subscript.replace("i + ", "") if "i + " in subscript else f"{subscript} - i"
            subscript = subscript.replace("i - i", "0")
        if self.tag:
            return expression(self.type, f"{self.name}[{subscript}].{_FIELDS[number]}")
        flat = f"{self.fields} * ({subscript}) + {number}" if self.fields > 1 else subscript
        return expression(self.type, f"{self.name}[{flat}]")

    def length(self, names, last, last_after_exit):
        """In scalars, given the last value of `i` on either side of the exit."""
        ends = ((text, last_after_exit if is_late else last) for text, is_late in self.reaches)
        reached = [eval(text, names | {"i": i}) for text, i in ends if i >= 0]
        return self.fields * (1 + max([-1, *reached]))


def _data(random, type, count):
    """Floats are whole, so that none of their sums or products is denormal."""
    if not type.is_float:
        return random_data(random, type, count, tame=random.random() < 0.3)
    rare = random.choice([0.0, -0.0, 1e7 + 1, -3e8, np.inf, np.nan], 3)
    data = random.integers(-9, 10, count).astype(type.dtype)
    return np.where(
        random.random(count) < random.choice([0, 0.02, 0.1]), random.choice(rare, count), data
    ).astype(type.dtype)


def lay_out(random, lengths):
    """For each array its memory, and where in that it starts. Some share their memory."""
    groups, overlaps = {}, random.random() < 0.35
    for array in lengths:
        shares = overlaps and not array.restrict and random.random() < 0.8
        groups.setdefault(array.type if shares else array, []).append(array)
    places = {}
    for group in groups.values():
        starts = {a: int(random.choice([0, 0, 1, 2, 5, 16, 33])) * (len(group) > 1) for a in group}
        memory = _data(random, group[0].type, max(starts[a] + lengths[a] for a in group))
        places |= {array: (memory, starts[array]) for array in group}
    return places


def pointers_to_copies(places, lengths):
    """Each copy ends with the last element of the arrays in it."""
    ends = {}
    for array, (memory, start) in places.items():
        ends[id(memory)] = max(ends.get(id(memory), 0), start + lengths[array])
    copies = {id(memory): memory[: ends[id(memory)]].copy() for memory, _ in places.values()}
    return {
        array.name: Pointer(copies[id(memory)], start * memory.itemsize)
        for array, (memory, start) in places.items()
    }
