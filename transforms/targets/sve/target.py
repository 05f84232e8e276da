from vdialects.data_model import CDialect
from vdialects.transforms.targets.target import Target

SVE = Target("sve", CDialect(64, False, ("__aarch64__",)), 128)
