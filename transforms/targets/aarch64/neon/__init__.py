"""AArch64 with Advanced SIMD."""
