"""Stands in for `vdc compile` in the conformance checks, with our vectorizer and LLVM's back end.

VDC="python test/upstream/through_llvm.py" $CONFORMANCE/check.py mlir -t sve
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from harness_upstream import compiled_by_llvm, with_our_convention

from vdialects.cli.main import main
from vdialects.frontend.mlir import read_mlir

if __name__ == "__main__":
    arguments = sys.argv[1:]
    output, target = (arguments[arguments.index(flag) + 1] for flag in ("-o", "--target"))
    if status := main([*arguments, "--stop-after", "simplify-vectors"]):
        sys.exit(status)
    module = read_mlir(Path(output).read_text(), output)
    Path(output).write_text(compiled_by_llvm(with_our_convention(module), target))
