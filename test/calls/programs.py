"""Links our code with a peer that clang compiles, and runs it.

`test` gives 0, or the number of the line at which it failed.
"""

from pathlib import Path

from harness import platform_of

from vdialects import api
from vdialects.toolchain.program import build

INPUTS = Path(__file__).parent / "inputs"
_MAIN = """
int test(void);
void vd_write(const char *, __SIZE_TYPE__);
int vd_main(void) {
  int failure = test();
  vd_write((char *)&failure, sizeof failure);
  return 0;
}
"""


def assembly_of(source, target, **options):
    return api.compile_source(source, "ours.c", api.Options(target, **options)).assembly


def failure_of(ours, peer, target, folder, **options):
    """What `test`, which either side defines, returns."""
    platform = platform_of(target)
    sources = {"ours.s": assembly_of(ours, target, **options), "peer.c": peer + _MAIN}
    run = build(platform, sources, folder).run(next(iter(platform.runners)))
    assert run.failure is None
    return int.from_bytes(run.output, "little")
