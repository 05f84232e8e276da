"""AArch64 with the Scalable Vector Extension."""
