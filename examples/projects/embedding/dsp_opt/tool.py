"""`dsp-opt`: `xdsl-opt`, which finds vdialects by itself, with our dialect, pass and target."""

from xdsl.xdsl_opt_main import xDSLOptMain

from dsp_opt.dialect import DSP
from dsp_opt.lowering import LowerDsp
from dsp_opt.target import make_target
from vdialects.extending import register_target


class DspOpt(xDSLOptMain):
    def register_all_dialects(self) -> None:
        super().register_all_dialects()
        self.ctx.register_dialect(DSP.name, lambda: DSP)

    def register_all_passes(self) -> None:
        super().register_all_passes()
        self.register_pass(LowerDsp.name, lambda: LowerDsp)


def main() -> None:
    register_target("rvv-zbs", make_target)
    DspOpt().run()
