"""AArch64: the scalar code, frame and ABI that its vector extensions share."""
