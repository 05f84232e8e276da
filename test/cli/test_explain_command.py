"""`vdc explain`, as text, as JSON and as a page in a browser."""

import json
import os
import re

import pytest
from commands import EXAMPLES, tool, vdc, vdc_output
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

HOSTILE = """\
// </script><script>document.title = "run"</script><img src=x onerror="document.title='run'">
void scale(float *restrict y, const float *restrict x, long n) {
  for (long i = 0; i < n; i++)  // <!-- $data \x1b[2J
    y[i] = 3 * x[i];
}
#line 1 "secret.txt"
int other(int x) { return x + 1; }
"""
NAME = "<b onclick=x>&amp;.c"


def test_a_vector_loop_shows_its_plans_and_checks():
    text = vdc_output("explain", EXAMPLES / "gain.c", "-t", "sve")
    assert re.match(r".*gain.c:8:3\n +for \(size_t i = 0; i < n; i\+\+\) \{\n", text)
    assert "the accesses at 'in' and 'out' are far enough apart" in text and "modelled" in text
    rows = re.findall(
        r"^  ([* ]) +(\d+\.\d\d)(?: +\d+){5}  vectorize.*\)  +(.*)$", text, re.MULTILINE
    )
    [(_, cycles, plan)] = [row for row in rows if row[0] == "*"]
    [scalar] = [float(row[1]) for row in rows if row[2] == "scalar code"]
    assert f"Vectorized: {plan}\n" in text and float(cycles) < scalar


def test_a_scalar_loop_shows_its_cause_and_what_would_help():
    text = vdc_output("explain", EXAMPLES / "smooth.c", "-t", "rvv")
    assert re.search(r"Stays scalar: .*'level'.*\n  What would help: \w", text)


def test_json_is_the_same_from_both_commands_and_changes_no_code(scratch):
    flags = (scratch(NAME, HOSTILE), "-t", "mve")
    compiled = vdc("compile", *flags, "--remarks=json")
    assert compiled.errors == vdc_output("explain", *flags, "--remarks=json")
    assert compiled.output == vdc_output("compile", *flags)
    remark = json.loads(compiled.errors.splitlines()[0])
    assert remark["location"] == {"file": NAME, "line": 3, "column": 3}
    assert sum(plan["chosen"] for plan in remark["decision"]["plans"]) == 1
    assert "\x1b" not in vdc_output("explain", *flags)


@pytest.fixture
def browser(tmp_path):
    options = webdriver.ChromeOptions()
    options.binary_location = tool("chromium", "chromium-browser", "google-chrome")
    quiet = "no-first-run disable-background-networking disable-component-update disable-sync"
    flags = ["headless", "disable-gpu", "window-size=1400,1000", *quiet.split()]
    for flag in [*flags, f"user-data-dir={tmp_path / 'profile'}"] + ["no-sandbox"] * (
        os.geteuid() == 0
    ):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(tool("chromedriver"))) as driver:
        yield driver


def test_the_page_links_its_panes_draws_lanes_and_keeps_text_as_text(browser, scratch, tmp_path):
    def texts(selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(it => it.textContent)"
        return browser.execute_script(script, selector)

    def find(selector):
        return browser.find_element(By.CSS_SELECTOR, selector)

    scratch("secret.txt", "not for the page")
    vdc_output("explain", scratch(NAME, HOSTILE), "-t", "sve", "--optimize=size", "--html=p.html")
    assert "not for the page" not in (tmp_path / "p.html").read_text()
    browser.get((tmp_path / "p.html").as_uri())
    assert browser.title == f"{NAME} for sve" and texts("img, b") == []
    assert texts("#source .line") == HOSTILE.split("\n")

    find('#source [data-number="4"]').click()
    assert any("fmul" in line for line in texts("#assembly .current"))
    assert any("svec.fmul" in line for line in texts("#ir .current"))
    assert not any("whilelo" in line for line in texts("#assembly .current"))
    Select(find("#stage")).select_by_value("select")
    assert any("sve.fmul" in line for line in texts("#ir .current"))
    find("#earlier").click()
    assert any("gmir.fmul" in line for line in texts("#ir .current"))
    browser.find_element(By.XPATH, '//*[@id="assembly"]/*[contains(., "whilelo")]').click()
    assert texts("#source .current") == [HOSTILE.split("\n")[2]]
    find("#source").send_keys(Keys.ARROW_DOWN)
    assert texts("#source .current") == [HOSTILE.split("\n")[3]]

    assert texts("#source .type")[0] == "void" and "whilelo" in texts("#assembly .op")
    Select(find("#stage")).select_by_value("fold-tail")
    assert "svec.fmul" in texts("#ir .op") and texts("#ir .removed") == []
    assert "vloop.loop" in texts("#ir .added .op") and "svec.fmul" not in texts("#ir .added .op")
    find("#removed").send_keys(Keys.SPACE)
    assert "vloop.vector" in texts("#ir .removed .op")
    Select(find("#stage")).select_by_value("check-allocation")
    assert texts("#ir .line") and texts("#ir .added, #ir .removed") == []

    find("input[type=range]").send_keys(Keys.HOME, *[Keys.ARROW_RIGHT] * 10)
    for bits, trips, idle in (("128", 3, 2), ("512", 1, 6)):
        Select(find(".controls select")).select_by_value(bits)
        assert texts(".lane.active") == [*map(str, range(10))]
        assert (len(texts(".trip")), len(texts(".lane.idle"))) == (trips, idle)
    find("input[type=radio]").click()
    assert (len(texts(".trip")), texts(".lane.idle")) == (10, [])

    vdc_output("explain", EXAMPLES / "fir.c", "-t", "mve", "--html=nest.html")
    browser.get((tmp_path / "nest.html").as_uri())
    assert any("the innermost loop alone" in text for text in texts("td")) and texts(".lane")
    assert browser.get_log("browser") == []
