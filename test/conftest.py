import gc

import pytest

from vdialects.transforms.targets import TARGET_NAMES

pytest.register_assert_rewrite("harness")
# As in `vdc`: with the default, collecting takes much of the time for a large module.
gc.set_threshold(100_000, 20, 20)


@pytest.fixture(params=TARGET_NAMES)
def target(request):
    """Runs a test once for each target."""
    return request.param
