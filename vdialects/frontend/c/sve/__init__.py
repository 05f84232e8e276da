"""The intrinsics of `<arm_sve.h>`: a row for each, and what it means in `svec` ops."""
