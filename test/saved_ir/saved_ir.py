"""IR that a release saved after each stage, with the results that it gave.

Each folder of inputs/ is a format: some sources, and an archive for each. Never make an archive
again. When a release changes what is saved, add a folder with sources, and run that release on it:

    PYTHONPATH=test python test/saved_ir/saved_ir.py test/saved_ir/inputs/format2
"""

import json
import lzma
import sys
from pathlib import Path

import numpy as np
from harness import Call, check_execution, reference_of

from vdialects import api
from vdialects.interpreter import Pointer
from vdialects.toolchain.driver import Outcome

_BYTES = (np.arange(150) * 37 % 251).astype(np.uint8)
_FLOATS = np.sin(np.arange(70, dtype=np.float32)).round(2)
CALLS = {
    "loops.c": [
        *(Call("dot", n, _BYTES.view(np.int8), _BYTES[::-1].copy()) for n in (0, 5, 150)),
        *(Call("find", _BYTES, 150, wanted) for wanted in (0, int(_BYTES[77]), 255)),
        *(Call("gain", n, np.zeros(70, np.float32), _FLOATS, 1.5) for n in (3, 70)),
        Call("gain", 60, Pointer(_FLOATS, 4), _FLOATS, 1.5),
        *(Call("mixed", n, 2.5, -(7 << 40)) for n in (9, 102)),
    ],
    "kinds.c": [
        *(Call("gray", n, _BYTES, np.zeros(50, np.uint8)) for n in (3, 50)),
        *(Call("look_up", n, _BYTES, _FLOATS, np.zeros(70, np.float32)) for n in (3, 70)),
        *(Call("rotate", n, _FLOATS, _FLOATS[::-1].copy()) for n in (1, 35)),
        *(Call("keep", n, _BYTES.astype(np.int32), np.zeros(70, np.int32)) for n in (3, 70)),
        Call("staged", 20, 1017),
    ],
    "nest.mlir": [
        Call("column_sums", np.arange(60, dtype=np.int32).reshape(3, 20), np.zeros(20, np.int32)),
        *(Call("largest", _FLOATS[:n].copy()) for n in (1, 70)),
        Call("mirror", np.array([2, -3, 5, 7], np.int32)),
    ],
}


def load(archive, target):
    """The IR by its stage, and what each of `CALLS` gave."""
    saved = json.loads(lzma.decompress(archive.read_bytes()))[target]
    outcomes = [
        Outcome(tuple(results), tuple(map(bytes.fromhex, buffers)))
        for results, buffers in saved["outcomes"]
    ]
    return saved["stages"], outcomes


def _saved(source, target):
    text, calls, first_stages = source.read_text(), CALLS[source.name], {}
    check_execution(text, target, calls, file=source.name)
    api.compile_source(
        text,
        source.name,
        api.Options(target),
        lambda stage, module: first_stages.setdefault(api.print_module(module), stage),
    )
    return {
        "stages": {stage: ir for ir, stage in first_stages.items()},
        "outcomes": [
            (outcome.results, [buffer.hex() for buffer in outcome.buffers])
            for outcome in reference_of(text, target, calls, source.name).expected
        ],
    }


if __name__ == "__main__":
    for source in sorted(Path(sys.argv[1]).iterdir()):
        saved = {target: _saved(source, target) for target in api.TARGET_NAMES}
        Path(f"{source}.json.xz").write_bytes(lzma.compress(json.dumps(saved).encode()))
