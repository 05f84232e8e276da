"""Writes the op stubs, the reference pages, and the output of the commands in the manual."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))
from reference import GENERATED
from stubs import STUBS
from transcripts import PAGES, ROOT, refreshed

for name, make in STUBS.items():
    (ROOT / name).write_text(make())
for name, make in GENERATED.items():
    (ROOT / "docs" / name).write_text(make())
for page in [Path(name).resolve() for name in sys.argv[1:]] or PAGES:
    page.write_text(refreshed(page, keeps_figures=False))
