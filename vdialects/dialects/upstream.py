"""What the reader and the importer of upstream's dialects both know about them."""

BUFFERIZE = (
    "bufferize first, with mlir-opt --one-shot-bufferize='bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map' --buffer-deallocation-pipeline"
)
ATOMIC_KINDS = (
    *("addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu"),
    *("minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori"),
)
"""The reductions of `affine.parallel`, in the order of their numbers."""
