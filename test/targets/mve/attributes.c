// RUN: vdc compile %s -t mve | filecheck %s
// RUN: vdc compile %s -t mve -fshort-enums --flush-denormals --stop-after simplify | vdc compile - -t mve | filecheck %s --check-prefix=OTHER

// A linker can only warn of a mix if the object says what it assumes. Saved IR still knows.
// CHECK: Tag_ABI_FP_denormal, 1
// CHECK: Tag_ABI_enum_size, 2
// CHECK: Tag_ABI_PCS_wchar_t, 4
// OTHER: Tag_ABI_FP_denormal, 2
// OTHER: Tag_ABI_enum_size, 1
enum mode { OFF, ON };
int is_on(const enum mode *mode) { return *mode == ON; }
