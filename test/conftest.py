import pytest

from vdialects.transforms.targets import TARGET_NAMES

pytest.register_assert_rewrite("harness")


@pytest.fixture(params=TARGET_NAMES)
def target(request):
    """Runs a test once for each target."""
    return request.param
