// RUN: vdc compile %s -t sve -fstrict-aliasing --stop-after simplify -o - | filecheck %s
// RUN: vdc compile %s -t sve -fstrict-aliasing -DEXCUSED --stop-after import -o - | filecheck %s --check-prefix EXCUSED

// A store of a float does not change an int.
// CHECK-LABEL: @other_type
// CHECK: vloop.store {{.*}} [typed]
// CHECK-NOT: vloop.load
int other_type(int *a, float *b) { *a = 1; *b = 2; return *a; }

// It may if the source goes through a union.
// CHECK-LABEL: @in_a_union
// CHECK: vloop.load
union both { int i; struct { float f[2]; } s; };
int in_a_union(int *a, union both *b) { *a = 1; b->s.f[1] = 2; return *a; }

// EXCUSED-NOT: typed
#ifdef EXCUSED
typedef float any_float __attribute__((may_alias));
#endif
