import os
import shlex
import sys
from pathlib import Path

import lit.formats

root = Path(__file__).parent

config.name = "vdialects"
config.test_format = lit.formats.ShTest(preamble_commands=["echo > %t.reach"])
config.suffixes = [".mlir", ".c"]
config.excludes = ["kernels", "inputs"]
config.test_source_root = str(root)
config.test_exec_root = str(root / "build" / "lit")
config.environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
config.environment["PYTHONPATH"] = str(root)

# test/reach reads what each test's commands have reached.
record = shlex.join([sys.executable, str(root / "test" / "reach" / "record.py")])
for command in ("xdsl-opt", "xdsl-run", "vdc", "vdcc"):
    config.substitutions.append((rf"(?<!\S){command}(?!\S)", f"{record} %t.reach {command}"))
config.substitutions.append(("%script", f"{record} %t.reach"))
