from vdialects.data_model import CDialect
from vdialects.transforms.targets.target import Target

RVV = Target("rvv", CDialect(64, False, ("__riscv",)), 64)
