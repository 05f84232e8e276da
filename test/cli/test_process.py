"""What `vdc` does to its own process, to start sooner, changes no result."""

import sys

from commands import EXAMPLES, run, vdc_output

DATACLASSES = """
from vdialects.cli.process import set_up_process
set_up_process()
from dataclasses import KW_ONLY, FrozenInstanceError, dataclass, field, replace

@dataclass(frozen=True, order=True)
class Base:
    self: int
    items: tuple = field(default_factory=tuple)
    _: KW_ONLY
    name: str = "a:b"

class Derived(Base):
    pass

@dataclass(slots=True)
class Slotted:
    x: int = 1

for _ in range(2):
    made = Derived(self=1)
    print(made, made == Derived(1), made < Derived(2), len({made, replace(made)}), Slotted())
    try:
        made.name = ""
    except FrozenInstanceError as error:
        print(error)
"""


def test_dataclasses_work_at_the_first_call_and_later():
    once = "Derived(self=1, items=(), name='a:b') True True 1 Slotted(x=1)\n"
    once += "cannot assign to field 'name'\n"
    assert run(sys.executable, "-c", DATACLASSES) == 2 * once


def test_a_module_that_changed_is_not_taken_from_its_old_bytecode(tmp_path):
    script = f"""
import sys, vdialects
from vdialects.cli.importing import import_directly
import_directly()
vdialects.__path__, sys.dont_write_bytecode = [{str(tmp_path)!r}], False
from vdialects import probe
print(probe.value, type(probe.__loader__).__module__)"""
    for value in (1, 1, 22):
        if value > 1 or not (tmp_path / "probe.py").exists():
            (tmp_path / "probe.py").write_text(f"value = {value}")
        assert run(sys.executable, "-c", script) == f"{value} vdialects.cli.importing\n"


def test_the_program_gives_what_the_library_does():
    for words in (("gain.c", "avx512"), ("saxpy.mlir", "mve")):
        command = "compile", EXAMPLES / words[0], "--target", words[1]
        assert run(sys.executable, "-m", "vdialects.cli", *command) == vdc_output(*command)
