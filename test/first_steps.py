"""What a new user does with each example. test_packaging.py runs it where only vdc is installed."""

import re
import shlex
import shutil
from pathlib import Path

from vdialects import api
from vdialects.cli.main import main
from vdialects.dialects.opcodes import FAdd, FSub
from vdialects.extending import Builder
from vdialects.transforms.vectorize.folding.fold_tail import FoldTail

assert not any(map(shutil.which, ("clang", "clang-22", "gcc", "qemu-aarch64")))
examples = sorted(path for path in Path("examples").iterdir() if path.is_file())
for number, example in enumerate(examples):
    file, target = str(example), ("--target", api.TARGET_NAMES[number % len(api.TARGET_NAMES)])
    call = shlex.split(re.search(r"vdc (run .*)", example.read_text())[1])
    assert main(["compile", file, *target, "-o", "out.s"]) == 0
    assert main(call) == main([*call, *target]) == 0
    assert main(["check", file, *target, "--trips", "0,3,37"]) == 0
    assert main(["explain", file, *target, "--html", "out.html"]) == 0


def fold_and_subtract(self, function, target, fold=FoldTail.run):
    fold(self, function, target)
    for op in [op for op in function.walk() if getattr(op, "opcode", None) is FAdd]:
        op.result.replace_all_uses_with(Builder.before(op)(FSub(*op.inputs, mask=op.mask)))


FoldTail.run = fold_and_subtract
assert main(["check", "examples/saxpy.mlir", "--target", "sve"]) == 1
