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
C_INTERFACE, C_PREFIX = "llvm.emit_c_interface", "_mlir_ciface_"
"""On a function: it has a twin, with this before its name, that takes descriptors for memrefs."""
WRAPPER = "vd.wrapper"
"""On the one of those two that only calls the other."""
FREEING = ".freeing"
"""Ends the name of a function that takes each memref with the address to free after it."""
EXTERNAL = "vd.external"
"""On a `memref.global`: it is defined elsewhere, which xDSL's op cannot say."""
