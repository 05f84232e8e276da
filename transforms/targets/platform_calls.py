"""How each platform's C convention passes structs, and what its `va_list` holds."""

from vdialects.data_model import CallRules, SavedFile

SYSTEM_V = CallRules(
    float_parts="eightbytes",
    large="copied",
    integer_registers=6,
    float_registers=8,
    most_alignment=1 << 28,
    va_list=("gp_offset", "fp_offset", "overflow_arg_area", "reg_save_area"),
    va_list_is_array=True,
    next_in_memory="overflow_arg_area",
    saved_integers=SavedFile("reg_save_area", "gp_offset", end=48),
    saved_floats=SavedFile("reg_save_area", "fp_offset", end=176),
)
AAPCS64 = CallRules(
    float_parts="homogeneous",
    large="by reference",
    integer_registers=8,
    float_registers=8,
    aligns_as_members=True,
    even_pairs="all",
    closes_registers=True,
    va_list=("__stack", "__gr_top", "__vr_top", "__gr_offs", "__vr_offs"),
    next_in_memory="__stack",
    saved_integers=SavedFile("__gr_top", "__gr_offs", end=0),
    saved_floats=SavedFile("__vr_top", "__vr_offs", end=0),
)
LP64D = CallRules(
    float_parts="flattened",
    large="by reference",
    integer_registers=8,
    float_registers=8,
    even_pairs="variadic",
    splits=True,
    floats_in_variadic_calls="named",
)
AAPCS32 = CallRules(
    float_parts="homogeneous",
    large="split",
    integer_registers=4,
    float_registers=16,
    result_words=1,
    least_float_bytes=4,
    most_alignment=8,
    aligns_as_members=True,
    even_pairs="all",
    splits=True,
    closes_registers=True,
    floats_in_variadic_calls="none",
    va_list=("__ap",),
    next_in_memory="__ap",
)
