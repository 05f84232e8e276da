from vdialects.transforms.targets.target import Target

RVV = Target("rvv", 64)
