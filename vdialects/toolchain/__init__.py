"""Assembles, links and runs generated code, natively or under QEMU. All of it is internal."""
