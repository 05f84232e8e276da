"""The manual says what the product does. `make docs` brings it up to date."""

import re

import pytest
from commands import ROOT, tool, vdc_output
from harness import platform_of
from reference import GENERATED
from stubs import STUBS
from transcripts import PAGES, refreshed

from vdialects import api, extending
from vdialects.cli import main


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_print_what_the_page_shows(page):
    platform_of("sve"), platform_of("mve"), tool("llvm-mca")
    assert refreshed(page, keeps_figures=True) == page.read_text(), "run make docs"


@pytest.mark.parametrize("name", GENERATED)
def test_the_reference_is_up_to_date(name):
    assert GENERATED[name]() == (ROOT / "docs" / name).read_text(), "run make docs"


@pytest.mark.parametrize("name", STUBS)
def test_the_op_stubs_are_up_to_date(name):
    assert STUBS[name]() == (ROOT / name).read_text(), "run make docs"


def test_links_lead_somewhere_and_each_page_is_listed():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings]

    broken = []
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            path = page.parent / file if file else page
            if not path.exists() or (anchor and anchor not in anchors(path)):
                broken.append(f"{page.name}: {file}#{anchor}")
    readme = PAGES[0].read_text()
    unlisted = [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme]
    assert broken + unlisted == []


def test_each_flag_and_public_name_is_described():
    manual = "".join(page.read_text() for page in PAGES)
    usages = (vdc_output(name, "--help").partition("examples:")[0] for name in main._COMMANDS)
    flags = {flag for usage in usages for flag in re.findall(r"(?<= )--?[a-zA-Z][\w-]*", usage)}
    names = sorted({*flags, *api.__all__, *extending.__all__} - {"-h"})
    assert [name for name in names if not re.search(rf"[` ]{name}\b", manual)] == []
