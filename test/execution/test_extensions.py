"""Plain loops take the dot, matrix, byte and bf16 instructions of extensions, and stay right."""

import re
from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_execution, check_program, platform_of, reference_of

from vdialects import api
from vdialects.interpreter.arguments import BF16_BITS
from vdialects.toolchain import platforms

SOURCE = (Path(__file__).parent / "inputs" / "extensions.c").read_text()
RANDOM = np.random.default_rng(23)


def numbers(dtype, count=300):
    """With runs of both limits, whose products would saturate a narrow sum."""
    limits = np.iinfo(dtype)
    values = RANDOM.integers(limits.min, limits.max, count, dtype, endpoint=True)
    values[8:16], values[16:24] = limits.min, limits.max
    return values


def small_bf16(count=300):
    """Whole numbers, so that no order of additions rounds."""
    floats = RANDOM.integers(-9, 10, count).astype("f4")
    return (floats.view("u4") >> 16).astype("u2").view(BF16_BITS)


def arguments(name):
    """By the function's own parameters. Sizes follow the arrays."""
    declared = re.search(rf"\b{name}\((.*?)\)", SOURCE, re.S)[1].split(",")
    types = [each.replace("const", "").split()[0] for each in declared if "*" in each]
    makers = {"__bf16": small_bf16, "float": lambda: RANDOM.integers(-99, 99, 300).astype("f4")}
    arrays = [makers[t]() if t in makers else numbers(t.removesuffix("_t")) for t in types]
    sizes = [(5, 6, 37), (4, 4, 16)] if name.startswith("matrix") else [(5,), (141,)]
    return [Call(name, *arrays, *each) for each in sizes]


FAST, FUSED = {"fast_math": True}, {"reassociate": True, "fp_contract": True}
VNNI = {
    "mixed_dot": "vpdpbusd",
    "signed_dot": "vpdpbusd",
    "unsigned_dot": "vpdpbusd",
    "word_dot": "vpdpwssd",
}
I8MM = {"mixed_dot": "usdot", "matrix_signed": "smmla", "matrix_mixed": "usmmla"}
ZVBB = {"and_not": "vandn.vv", "rotate": "vrol.vv", "swap_bytes": "vrev8.v", "count": "vcpop.v"}
CASES = {
    "avx512vnni": ("avx512", VNNI, {}),
    "avxvnni": ("avx2", VNNI, {}),
    "avx512vbmi": ("avx512", {"reverse": "vpermb", "third": "vpermb"}, {}),
    "avx512vbmi2": ("avx512", {"keep": "vpcompressb", "funnel": "vpshldd"}, {}),
    "avx512bf16": ("avx512", {"bf16_dot": "vdpbf16ps"}, FAST),
    "i8mm": ("sve", I8MM, {}),
    "bf16": ("sve", {"bf16_dot": "bfdot", "matrix_bf16": "bfmmla", "to_bf16": "bfcvt"}, FAST),
    "bf16 exact": ("sve", {"bf16_dot": "bfmlalt"}, FUSED),
    "i8mm neon": ("neon", I8MM, {}),
    "bf16 neon": (
        "neon",
        {"bf16_dot": "bfdot", "matrix_bf16": "bfmmla", "to_bf16": "bfcvtn"},
        FAST,
    ),
    "zvbb": ("rvv", ZVBB, {}),
    "zvfbfwma": ("rvv", {"bf16_dot": "vfwmaccbf16.vv", "to_bf16": "vfncvtbf16.f.f.w"}, FUSED),
}


def only(names):
    functions = re.split(r"\n\n", SOURCE)
    return "\n".join(it for it in functions if "#" in it or any(f" {n}(" in it for n in names))


def check(case):
    target, expected, options = CASES[case]
    calls = [call for name in expected for call in arguments(name)]
    options = {**options, "features": case.split()[:1], "vectorize": "always"}
    assembly = check_execution(only(expected), target, calls, file="x.c", **options).assembly
    for name, instruction in expected.items():
        assert f"{instruction} " in re.search(rf"^{name}:.*?\.size", assembly, re.M | re.S)[0], name


@pytest.mark.parametrize("case", CASES)
def test_instructions_and_results(case):
    check(case)


@pytest.mark.parametrize("case", ["avx512vnni", "avx512vbmi", "avx512vbmi2"])
def test_bochs_stands_in_for_a_processor_without_the_extension(case, monkeypatch):
    monkeypatch.setattr(platforms, "implied_features", lambda target, cpu: ())
    assert platforms.platform_of("avx512", [case]).needs_bochs
    check(case)


@pytest.mark.parametrize(
    "options", [{}, FUSED, {**FAST, "keep_denormals": True}, {**FAST, "trapping_math": True}]
)
@pytest.mark.parametrize(("target", "feature"), [("sve", "bf16"), ("avx512", "avx512bf16")])
def test_a_coarse_dot_product_needs_all_of_fast_math(target, feature, options):
    chosen = api.Options(target, features=[feature], **options)
    assembly = api.compile_source(only(["bf16_dot"]), "x.c", chosen).assembly
    assert not re.search(r"bfdot|vdpbf16ps", assembly)


def contraction(name, element, extensions, maps, sizes):
    """On whole memrefs. `maps` has the dimensions of both factors and of the sum."""
    wide = "f32" if element == "bf16" else "i32"
    shapes = ["x".join(str(sizes[d]) for d in own) for own in maps.split()]
    elements = (element, element, wide)
    memrefs = [f"memref<{shape}x{each}>" for shape, each in zip(shapes, elements)]
    vectors = [each.replace("memref", "vector") for each in memrefs]
    lines = ["%0 = arith.constant 0 : index"]
    for at, types in enumerate(zip(memrefs, vectors)):
        lines.append(f"%v{at} = vector.load %m{at}[%0, %0] : {', '.join(types)}")
    values, types = ["%v0", "%v1", "%v2"], list(vectors)
    for at, extension in enumerate(extensions):
        values[at], types[at] = f"%w{at}", f"vector<{shapes[at]}x{wide}>"
        lines.append(f"%w{at} = arith.{extension} %v{at} : {vectors[at]} to {types[at]}")
    picks = ", ".join(f"affine_map<(m, n, k) -> ({', '.join(own)})>" for own in maps.split())
    trait = f'{{indexing_maps = [{picks}], iterator_types = ["parallel", "parallel", "reduction"]}}'
    lines.append(
        f"%r = vector.contract {trait} {', '.join(values)} : {', '.join(types[:2])} into {types[2]}"
    )
    lines += [f"vector.store %r, %m2[%0, %0] : {memrefs[2]}, {vectors[2]}", "return"]
    parameters = ", ".join(f"%m{at}: {each}" for at, each in enumerate(memrefs))
    makers = {"i8": lambda: numbers("i1"), "bf16": small_bf16}
    start = RANDOM.integers(-99, 99, 300).astype("i4" if wide == "i32" else "f4")
    arrays = zip((makers[element](), makers[element](), start), maps.split())
    shaped = (a[: sizes[x] * sizes[y]].reshape(sizes[x], sizes[y]) for a, (x, y) in arrays)
    return f"func.func @{name}({parameters}) {{\n" + "\n".join(lines) + "\n}\n", Call(name, *shaped)


@pytest.mark.parametrize("target", ["sve", "neon"])
def test_contractions_give_what_they_do_without_matrix_ops(target):
    cases = {
        "smmla": ("i8", (), "mk nk mn", {"m": 2, "n": 4, "k": 16}),
        "ummla": ("i8", ("extui", "extui"), "mk kn nm", {"m": 6, "n": 2, "k": 8}),
        "usmmla": ("i8", ("extsi", "extui"), "mk nk mn", {"m": 4, "n": 2, "k": 8}),
        "bfmmla": ("bf16", ("extf", "extf"), "mk nk mn", {"m": 2, "n": 2, "k": 8}),
    }
    texts, calls = zip(*(contraction(f"by_{name}", *each) for name, each in cases.items()))
    options = api.Options(target, features=["i8mm", "bf16"], fast_math=True)
    assembly = api.compile_source("".join(texts), "x.mlir", options).assembly
    assert [name for name in cases if f"\t{name} " not in assembly] == []
    reference = reference_of("".join(texts), target, calls)
    check_program(platform_of(target), {"code.s": assembly}, reference)
