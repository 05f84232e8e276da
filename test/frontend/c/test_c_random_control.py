"""Random nests of loops, switches and jumps compute what clang's code does."""

import random

import pytest
from c_support import check_against_clang
from harness import Call

PLACES = ("a", "b", "c", "s.x", "s.y", "*p", "memory[a & 3]")


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.open_labels = []
        """Those that a goto has named and that are still to be placed."""

    def value(self):
        pick = self.random.choice
        return f"({pick(PLACES)} {pick('+-^*')} {pick((*PLACES, '1', '3', '7'))})"

    def condition(self):
        pick = self.random.choice
        plain = pick((f"{self.value()} & {pick('123')}", f"{self.value()} % 5 < {pick('123')}"))
        return pick((plain, plain, plain, f"{plain} {pick(('&&', '||'))} ++c & 1", pick("01")))

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def jump(self, jumps):
        jump = self.random.choice((*jumps, *jumps, "return", "goto"))
        if jump != "goto":
            return f"return {self.value()};" if jump == "return" else f"{jump};"
        if not self.open_labels or self.random.random() < 0.5:
            self.open_labels.append(self.name("label"))
        return f"goto {self.random.choice(self.open_labels)};"

    def block(self, depth, jumps):
        items = [self.statement(depth, jumps) for _ in range(self.random.randint(0, 3))]
        ending = self.jump(jumps) if self.random.random() < 0.3 else ""
        return f"{{ {' '.join(items)} {ending} }}"

    def statement(self, depth, jumps):
        pick = self.random.choice
        if self.open_labels and self.random.random() < 0.2:
            return f"{self.open_labels.pop(pick((0, -1)))}:;"
        match pick(("set", "jump", "if", "if", "loop", "switch") if depth else ("set", "jump")):
            case "set":
                return f"{pick(PLACES)} {pick(('=', '+=', '^='))} {self.value()};"
            case "jump":
                return f"if ({self.condition()}) {self.jump(jumps)}"
            case "if":
                text = f"if ({self.condition()}) {self.block(depth - 1, jumps)}"
                return text + (f" else {self.block(depth - 1, jumps)}" if pick((0, 1)) else "")
            case "loop":
                before, after = pick(
                    (
                        ("for (; fuel++ % 4 < 3 && fuel < 20; b++)", ""),
                        ("while (++fuel % 3 && fuel < 20)", ""),
                        ("do", "while (++fuel % 3 > fuel / 9);"),
                    )
                )
                return f"{before} {self.block(depth - 1, ('break', 'continue'))} {after}"
            case _:
                return self.switch(depth, jumps)

    def switch(self, depth, jumps):
        labels = self.random.sample(("case 0", "case 1", "case 2", "case 3", "default"), 3)
        cases = [f"{it}: {self.block(depth - 1, (*jumps, 'break'))}" for it in labels]
        return f"switch ({self.value()} & 3) {{ {' '.join(cases)} }}"

    def function(self, name):
        """The body is inlined into a loop, and reaches a local of its caller through `p`."""
        body = " ".join(self.statement(3, ()) for _ in range(4))
        labels, self.open_labels = "".join(f"{it}: c++; " for it in self.open_labels), []
        return f"""
            static inline __attribute__((always_inline))
            unsigned inner_{name}(unsigned a, unsigned b, unsigned *p, unsigned *memory) {{
              unsigned c = 1, fuel = 0;
              struct {{ unsigned x, y; }} s = {{2, 3}};
              {body} {labels}
              return a + 3 * b + 5 * c + 7 * s.x + 11 * s.y;
            }}
            unsigned {name}(unsigned a, unsigned b) {{
              unsigned local = 4, memory[4] = {{5, 6, 7, 8}};
              for (int i = 0; i < 2; i++) b += inner_{name}(a + i, b, &local, memory);
              return b + 3 * local + 5 * memory[0] + 7 * memory[1] + 9 * memory[2] + memory[3];
            }}"""


@pytest.mark.parametrize("seed", range(2))
def test_random_control_flow(seed):
    generator, names = Generator(seed), [f"f{number}" for number in range(25)]
    source = "".join(map(generator.function, names))
    calls = [Call(name, a, a * a + seed) for name in names for a in range(10)]
    check_against_clang(source, "sve", calls)
