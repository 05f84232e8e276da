"""A wrong use of `<arm_sve.h>` gets an error that says so, at the place that `@` marks."""

import pytest

from vdialects import api
from vdialects.diagnostics import CompileError, Location

HEAD = "#include <arm_sve.h>\nvoid f(svbool_t p, svint32_t v, svint32_t *q, int n) {\n"
IN_A_FUNCTION = [
    ("@svhistcnt_z(p, v, v);", "the intrinsic 'svhistcnt_z' is not supported"),
    ("@svadd_s128_x(p, v, v);", "the intrinsic 'svadd_s128_x' is not supported"),
    ("@svadd_x(p, v);", "svadd_x takes 3 arguments, not 2"),
    ("@svsqrt_x(p, v);", "no form of svsqrt_x takes (svbool_t, svint32_t)"),
    ("@svadd_u32_x(p, v, v);", "no form of svadd_u32_x takes (svbool_t, svint32_t, svint32_t)"),
    ("@svld1(p, (void *)q);", "no form of svld1 takes (svbool_t, void *)"),
    ("@svwhilelt_b8(n, 9L);", "no form of svwhilelt_b8 takes (int, long)"),
    ("svdup_s32(@q);", "needs a cast"),
    ("svasrd_x(p, v, @n);", "svasrd_x needs a constant from 1 to 32 here"),
    ("svget2(svundef2_s8(), @2);", "svget2 needs a constant from 0 to 1 here"),
    ("svcntw_pat(@14);", "svcntw_pat needs one of the constants 0, 1, 2"),
    ("@svldff1(p, &n);", "svldff1 needs an earlier svsetffr or svwrffr in the same function"),
    ("n = @sizeof v;", "the type 'svint32_t' has no size"),
    ("n = @_Alignof(svbool_t);", "the type 'svbool_t' has no size"),
    ("@q++;", "the type 'svint32_t' has no size"),
    ("@v + v;", "'+' does not work on 'svint32_t' and 'svint32_t'"),
    ("if (@p) n = 1;", "expected a number or a pointer, not 'svbool_t'"),
    ("svuint32_t u = @v;", "cannot convert 'svint32_t' to 'svuint32_t'"),
    ("svint32_t @w = {1, 2};", "'svint32_t' takes a single value"),
    ("svint32_t @a[2];", "an array cannot hold 'svint32_t'"),
    ("static svint8x2_t @s;", "static storage cannot have the sizeless type 'svint8x2_t'"),
    ("struct { svfloat16_t m; } @s;", "the type 'svfloat16_t' has no size"),
    ("_Atomic svint32_t @a;", "'svint32_t' cannot be atomic"),
    ('__asm__("" : : "w"(@svundef2_s8()));', "the type 'svint8x2_t' has no size"),
    ('@__asm__("" : : "w"(p));', "operand 0 does not fit the constraint 'w'"),
    ('@__asm__("" : : "Upa"(v));', "operand 0 does not fit the constraint 'Upa'"),
    ('_Pragma("STDC FENV_ACCESS ON") @svcvt_f32_x(p, v);', "not supported under FENV_ACCESS"),
]


@pytest.mark.parametrize(("marked", "message"), IN_A_FUNCTION)
def test_error(marked, message):
    with pytest.raises(CompileError) as caught:
        api.compile_source(f"{HEAD}{marked.replace('@', '')}}}", "test.c", api.Options("sve"))
    assert message in caught.value.message
    assert caught.value.location == Location("test.c", 3, marked.index("@") + 1)


@pytest.mark.parametrize("head", ["", "#include <arm_sve.h>\n"])
def test_a_function_of_the_program_keeps_its_name(head):
    source = f"{head}long svcntb(int); long f(void) {{ return svcntb(1); }}"
    assert "b svcntb" in api.compile_source(source, "test.c", api.Options("sve")).assembly
