"""Runs the commands that a page shows, and gives the page with what they print.

```console            Each line after `$ ` is a command, followed by what it prints.
```console figures    The same, but numbers may change: costs, registers and SSA names.
```console excerpt    The same, but only from the first line that it shows to the last.
```LANGUAGE file=X    Is saved as X, for later commands.
```sh                 Its commands of `vdc` and `xdsl-opt` on examples/ must succeed.
"""

import contextlib
import re
import shlex
import shutil
import subprocess
import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import EXAMPLES, ROOT, environment, vdc

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*/*.md"))]
_BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def _execute(command):
    """Its status and all that it prints. A `vdc` at its start runs in this process, for speed."""
    status, errors, piped = 0, "", ""
    if command.startswith("vdc ") and not re.search(r"[<>]|&&", command.partition(" | ")[0]):
        first, _, command = command.partition(" | ")
        status, piped, errors = vdc(*shlex.split(first, comments=True)[1:])
        if not command:
            return status, errors + piped
    streams = {"input": piped, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["bash", "-c", command], env=environment(), text=True, **streams)
    return status or done.returncode, errors + done.stdout


def _without_figures(text):
    return re.sub(r"\d+(\.\d+)?", "0", text).split()


def _excerpt(printed, shown):
    lines, (first, *_, last) = printed.splitlines(keepends=True), shown.splitlines()
    found = [n for n, line in enumerate(lines) if _without_figures(line) == _without_figures(first)]
    assert found, f"no line is like {first!r} in\n{printed}"
    for end in range(found[0] + 2, len(lines) + 1):
        excerpt = textwrap.dedent("".join(lines[found[0] : end]))
        if re.sub(r"\d+", "0", excerpt.splitlines()[-1]) == re.sub(r"\d+", "0", last):
            return excerpt
    raise AssertionError(f"no line is like {last!r} in\n{printed}")


def _refreshed(block, keeps_figures):
    words, body = block[1].split(), block[2]
    for name in (word.removeprefix("file=") for word in words if word.startswith("file=")):
        Path(name).write_text(body)
    if words == ["sh"]:
        for command in re.findall(r"^(?:vdc|xdsl-opt) .*examples/.*", body, re.MULTILINE):
            status, printed = _execute(command)
            assert status == 0, f"{command}\n{printed}"
    if words[:1] != ["console"]:
        return block[0]
    fresh = ""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
        status, printed = _execute(command)
        assert status == 0 or (status == 1 and "error: " in body), f"{command}\n{printed}"
        printed = printed.expandtabs(4)
        fresh += f"$ {command}\n{_excerpt(printed, shown) if 'excerpt' in words else printed}"
    may_vary = keeps_figures and ("figures" in words or "excerpt" in words)
    if may_vary and _without_figures(fresh) == _without_figures(body):
        return block[0]
    return f"```{block[1]}\n{fresh}```"


def refreshed(page, *, keeps_figures):
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(EXAMPLES, "examples")
        return _BLOCK.sub(lambda block: _refreshed(block, keeps_figures), page.read_text())
