"""Random kernels whose IR another package edits between our stages."""

from dataclasses import replace

from fuzz import mixed_kernel
from harness import check_program, platform_of, reference_of

from vdialects import api


def check_edited(seed, target, edit):
    """`edit` takes each stage's name and module. The code must still give the source's results."""
    kernel = mixed_kernel(seed)
    relaxed = {"reassociate": True, "fp_contract": True} if kernel.fast_math else {}
    options = api.Options(target, vectorize="always", **relaxed)
    result = api.compile_source(kernel.source, kernel.file, options, edit)
    run_against_source(kernel, target, result.assembly)
    return result


def run_against_source(kernel, target, assembly):
    platform = platform_of(target)
    platform = replace(platform, runners=dict(list(platform.runners.items())[:2]))
    reference = reference_of(kernel.source, target, kernel.calls, kernel.file)
    check_program(platform, {"code.s": assembly}, reference)
