import gc

import pytest

from vdialects.transforms.target.registry import TARGET_NAMES

pytest.register_assert_rewrite("commands", "harness")
# As in `vdc`: with the default, collecting takes much of the time for a large module.
gc.set_threshold(100_000, 20, 20)


@pytest.fixture(params=TARGET_NAMES)
def target(request):
    """Runs a test once for each target."""
    return request.param


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Runs a test in an empty folder. Calling it writes a file there, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return name

    return write
