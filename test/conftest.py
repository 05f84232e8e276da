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


def pytest_configure(config):
    config.addinivalue_line("markers", "scalar: tests only what Neon shares with SVE")


def pytest_collection_modifyitems(items):
    """Neon has SVE's scalar code, so what tests only that runs once for both."""

    def repeats(item):
        is_neon = hasattr(item, "callspec") and item.callspec.params.get("target") == "neon"
        return is_neon and item.get_closest_marker("scalar")

    items[:] = [item for item in items if not repeats(item)]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Runs a test in an empty folder. Calling it writes a file there, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return name

    return write
