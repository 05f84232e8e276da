"""What `xdsl-opt` finds through the `xdsl.universe` entry point."""

from xdsl.universe import Universe

from vdialects import xdsl_corrections  # noqa: F401
from vdialects.registry import DIALECTS, FRONTENDS, OUTPUTS, PASSES

UNIVERSE = Universe(
    all_dialects=DIALECTS, all_passes=PASSES, all_targets=OUTPUTS, all_frontends=FRONTENDS
)
