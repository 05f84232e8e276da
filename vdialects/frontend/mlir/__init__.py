"""Reads MLIR as upstream's tools print it. A module here is named after the dialect it reads."""

from vdialects.frontend.mlir.reader import read_mlir, verify

__all__ = ["read_mlir", "verify"]
