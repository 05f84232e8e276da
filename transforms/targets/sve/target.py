from vdialects.transforms.targets.target import Target

SVE = Target("sve", 64)
