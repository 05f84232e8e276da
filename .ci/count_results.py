"""Totals JUnit reports as "N passed, N failed". A missing or empty report is one failure."""

import sys
from pathlib import Path
from xml.etree import ElementTree

passed = failed = 0
for report in map(Path, sys.argv[1:]):
    cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    failed += not cases
    for case in cases:
        outcomes = {child.tag for child in case}
        failed += bool(outcomes & {"failure", "error"})
        passed += not outcomes & {"failure", "error", "skipped"}
print(f"{passed} passed, {failed} failed")
