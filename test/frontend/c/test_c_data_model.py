"""C that `xdsl-opt` reads for no target compiles only for a target whose data model suits it."""

from io import BytesIO

import pytest
from xdsl.context import Context

from vdialects import api
from vdialects.diagnostics import CompileError
from vdialects.frontend.c.plugin import CFrontend

# A source, a target that it suits, one that it does not, and why.
# fmt: off
SOURCES = [
    ("int f(char *p) { return *p < 0; }", "sve", "avx2", "signed_char"),
    ("#include <limits.h>\nint f(void) { return CHAR_MAX; }", "rvv", "avx2", "signed_char"),
    ("int f(void) { return sizeof(long); }", "avx2", "mve", "pointer_bits"),
    ("struct s { char c; int : 3; } x;", "rvv", "sve", "unnamed_fields_align"),
    ("int f(void) { return L'a' - 98 < 0; }", "rvv", "sve", "signed_wchar"),
    ("_Float16 f(_Float16 x) { return x * x + x; }", "avx2", "sve", "computes_in_f16"),
    ("int f(void) { return __LDBL_MANT_DIG__; }", "rvv", "avx2", "long_double_digits"),
    ("int g(); int f(void) { return g(1.0); }", "rvv", "avx2", "unprototyped_as_variadic"),
    ("#include <math.h>\nint f(void) { return FP_ILOGB0; }", "sve", "avx2", "macro __x86_64__"),
    ("#if defined(__riscv)\nint f(void) { return 1; }\n#endif", "sve", "rvv", "macro __riscv"),
]
# fmt: on


def compiled(source, for_target, **options):
    module = CFrontend(**options).parse(Context(), BytesIO(source.encode()), "k.c")
    return api.compile_module(module, api.Options(for_target)).assembly


@pytest.mark.parametrize(("source", "suits", "other", "reason"), SOURCES)
def test_gives_the_code_of_vdc_or_is_refused(source, suits, other, reason):
    for target, options in ((suits, {}), (other, {"target": other})):
        expected = api.compile_source(source, "k.c", api.Options(target)).assembly
        assert compiled(source, target, **options) == expected
    with pytest.raises(CompileError, match=f"data model .* {other} in (the )?{reason};"):
        compiled(source, other)


def test_misaligned_accesses_need_a_target_that_has_them():
    source = "struct __attribute__((packed)) s { int x; }; int f(struct s *p) { return p->x; }"
    assert "movl (%rdi), %eax" in compiled(source, "avx2", unaligned_access=True)
    assert "lbu" in compiled(source, "rvv")
    with pytest.raises(CompileError, match="unaligned_access"):
        compiled(source, "rvv", unaligned_access=True)
