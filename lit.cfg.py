import os
import sys
from pathlib import Path

import lit.formats

root = Path(__file__).parent

config.name = "vdialects"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".c"]
config.excludes = ["kernels", "inputs"]
config.test_source_root = str(root)
config.test_exec_root = str(root / "build" / "lit")
config.environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
config.environment["PYTHONPATH"] = str(root)
