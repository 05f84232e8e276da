"""A random loop nest over arrays of up to three dimensions, and its calls, from a seed.

Arithmetic is unsigned or on floats, so only the subscripts could make it undefined.
"""

from random import Random

import numpy as np
from c_tree import F32, F64, U8, U16, U32, U64, Code, statement
from random_kernels import Kernel
from random_memory import partly_tiny

from vdialects.interpreter import Pointer

_SIZES = {"i": "m", "j": "n", "k": "p"}


def random_nest(seed):
    return _Nest(seed).kernel()


class _Nest:
    def __init__(self, seed):
        self.seed, self.dice = seed, (dice := Random(seed))
        self.type = dice.choice([F32, F32, F32, U32, U32, F64, U8, U16, U64])
        self.work = self.type if self.type.is_float or self.type.bits > 32 else U32
        self.counter = dice.choice(["int", "int", "size_t", "ptrdiff_t"])
        self.indices = dice.sample(list(_SIZES), dice.choice([2, 2, 3]))
        self.restricted = dice.random() < 0.6
        self.pitch = dice.choice(["", "", "pitch"])
        self.shapes, self.subscripts, self.ends, self.variables = {}, {}, {}, []
        written = dice.sample(self.indices, dice.choice([1, 2, 2, len(self.indices)]))
        self.shapes["out"] = [[index] for index in written]

    def chance(self, probability):
        return self.dice.random() < probability

    def element(self, name, indices, shifts):
        """Each dimension is a sum of indices. One that is not in scope counts as zero."""
        dice, shape = self.dice, self.shapes[name]
        if self.chance(0.04):
            shape = dice.sample(shape, len(shape))
        text = ""
        for terms, declared in zip(shape, self.shapes[name]):
            parts = [index for index in terms if index in indices] or ["0"]
            parts += [str(dice.choice([1, 1, 2]))] if self.chance(shifts) else []
            width = self.pitch or " + ".join(_SIZES[index] for index in declared)
            text = (f"({text}) * ({width}) + " if text else "") + " + ".join(parts)
        self.subscripts.setdefault(name, []).append(text)
        return f"{name}[{text}]"

    def load(self, indices):
        dice = self.dice
        if self.chance(0.12):
            return self.element("out", indices, 0.4)
        name = dice.choice(["a", "b", "c"])
        if name not in self.shapes:
            chosen = dice.sample(self.indices, dice.choice([1, 2, 2]))
            slides = len(chosen) == 2 and self.chance(0.25)
            self.shapes[name] = [chosen] if slides else [[index] for index in chosen]
        return self.element(name, indices, 0.25)

    def value(self, indices, depth=2):
        dice = self.dice
        if depth and self.chance(0.7):
            left, right = self.value(indices, depth - 1), self.value(indices, depth - 1)
            if self.chance(0.1):
                return f"({left} < {right} ? {left} : {right})"
            return f"({left} {dice.choice('**++-')} {right})"
        leaves = [lambda: self.load(indices)] * 8
        leaves += [
            lambda: dice.choice([*indices, "2", "3"]),
            lambda: dice.choice(self.variables or "1"),
        ]
        return f"({self.work}){dice.choice(leaves)()}"

    def condition(self, indices):
        if self.chance(0.3):
            return f"{self.dice.choice(indices)} {self.dice.choice(['>', '!=', '<'])} 2"
        return f"{self.value(indices, 0)} < {self.value(indices, 1)}"

    def store(self, indices):
        value = self.value(indices)
        if self.variables and self.chance(0.8):
            value = f"{self.dice.choice(self.variables)} + {value}"
        place, operator = self.element("out", indices, 0.15), self.dice.choice(["=", "+=", "+="])
        return self.guarded(indices, statement(f"{place} {operator} {value};"))

    def guarded(self, indices, code):
        return statement(f"if ({self.condition(indices)}) $0", code) if self.chance(0.12) else code

    def header(self, index, outer):
        size, other = _SIZES[index], self.dice.choice(outer or ["0"])
        forms = [
            (f"= 0; {index} < {size}; {index}++", 14),
            (f"= 1; {index} < {size}; {index}++", 2),
        ]
        forms += [(f"= {size}; {index}-- > 0;", 1), (f"= 0; {index} < {size}; {index} += 2", 0.5)]
        forms += [(f"= 0; {index} < 7; {index}++", 1)]
        if outer:
            forms += [(f"= {other}; {index} < {size}; {index}++", 1)]
            forms += [(f"= 0; {index} <= {other}; {index}++", 1)]
        (form,) = self.dice.choices(*zip(*forms))
        ends = {"< 7": "6", "<=": other}
        end = next((end for sign, end in ends.items() if sign in form), f"{size} - 1")
        self.ends.setdefault(index, []).append(end)
        return f"for ({self.counter} {index} {form})"

    def loop(self, depth):
        dice, indices = self.dice, self.indices[: depth + 1]
        body, variables = [], list(self.variables)
        if depth + 1 == len(self.indices):
            for variable in variables:
                update = dice.choice([f"{variable} +", f"{variable} +", f"{variable} * 2 -"])
                body.append(
                    self.guarded(
                        indices, statement(f"{variable} = {update} {self.value(indices)};")
                    )
                )
            body += [self.store(indices)] if not variables or self.chance(0.15) else []
            body += [statement(f"total += {self.value(indices)};")] if self.chance(0.08) else []
            if self.chance(0.2):
                body.insert(
                    dice.choice([0, len(body)]), statement(f"if ({self.condition(indices)}) break;")
                )
        else:
            is_complete = all(index in indices for (index,) in self.shapes["out"])
            for _ in range(dice.choice([0, 1, 1, 2]) if is_complete else 0):
                name = f"s{len(self.variables)}"
                body.append(Code((f"{self.work} {name} = {self.value(indices, 0)};\n",)))
                self.variables.append(name)
            body += [self.store(indices)] if self.chance(0.15) else []
            body += [self.guarded(indices, self.loop(depth + 1))]
            body += [self.loop(depth + 1)] if self.chance(0.08) else []
            if self.variables != variables:
                body.append(self.store(indices))
                body += [statement(f"total += {self.variables[-1]};")] if self.chance(0.15) else []
        self.variables = variables
        return statement(self.header(indices[-1], indices[:-1]) + " {\n$0}", Code(tuple(body)))

    def kernel(self):
        nest = self.loop(0)
        body = (f"{self.work} total = 0;\n", nest, statement("*result = total;"))
        qualifier = "restrict " if self.restricted else ""
        parameters = {name: f"{self.type} *{qualifier}{name}" for name in self.shapes}
        parameters |= {name: f"{self.counter} {name}" for name in (*_SIZES.values(), "pitch")}
        parameters |= {"result": f"{self.work} *restrict result"}
        longest = 150 if self.type.bits < 32 else 75
        calls = [self.arguments(None, 0), self.arguments(None, 0)]
        for index in self.indices:
            calls += [
                self.arguments(index, self.dice.randint(*ends)) for ends in ((7, 32), (33, longest))
            ]
        return Kernel(f"k{self.seed}", (), parameters, Code(body), tuple(calls), False)

    def arguments(self, long_index, length):
        dice = self.dice
        sizes = {
            size: dice.choice([1, 2, 4, 5, 6] + [0] * (not length)) for size in _SIZES.values()
        }
        sizes |= {_SIZES[long_index]: length} if long_index else {}
        widest = max(sizes.values())
        sizes["pitch"] = dice.choice(
            [widest + 2, widest + 2, widest, dice.choice([*sizes.values()])]
        )
        last = self.last_values(sizes)
        lengths = {
            name: 1 + max(eval(text, sizes | last) for text in texts)
            for name, texts in self.subscripts.items()
        }
        random = np.random.default_rng(dice.getrandbits(32))

        def data(count):
            if self.type.is_float:
                return partly_tiny(random, random.integers(-3, 4, count).astype(self.type.dtype))
            return random.integers(0, self.type.limits[1], count, self.type.dtype, endpoint=True)

        arrays = {name: data(lengths.get(name, 1)) for name in self.shapes}
        if not self.restricted and self.chance(0.4):
            other = dice.choice(list(self.shapes))
            shift = dice.choice([0, 1, 2, len(arrays["out"]) - 1, len(arrays["out"])])
            first, second = dice.sample(["out", other], 2)
            shared = data(max(len(arrays[first]), shift + len(arrays[second])))
            arrays[first] = Pointer(shared, 0)
            arrays[second] = Pointer(shared, shift * shared.itemsize)
        return sizes | arrays | {"result": np.zeros(1, self.work.dtype)}

    def last_values(self, sizes):
        """No index gets beyond these."""
        last = {}
        for index in self.indices:
            ends = (eval(end, sizes | last) for end in self.ends[index])
            last[index] = max(0, *ends)
        return last
