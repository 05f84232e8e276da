// RUN: vdc compile %s -t avx2 -fvisibility=hidden -fcommon --stop-after import -o %t.mlir
// RUN: filecheck %s --check-prefix=IR < %t.mlir
// RUN: vdc compile %t.mlir -t avx2 -o - | filecheck %s

// The default visibility is for definitions only, and an attribute overrides it.
// IR: vloop.global "common" @tentative {{.*}}{vd.visibility = "hidden"}
// IR: vloop.global "external" @elsewhere {{.*}}i64{{$}}
// IR: vloop.global "public" @shown {{.*}}"01"{{$}}
// IR: vloop.global "public" @counter {{.*}}vd.thread_local
// IR: vloop.symbol "weak" @maybe
// IR: vloop.symbol "public" @twin = @shown
// CHECK: .comm tentative, 4, 4
// CHECK: .hidden tentative
// CHECK: .section .tbss,"awT"
// CHECK: .weak maybe
// CHECK: .set twin, shown
int tentative;
extern int elsewhere;
__attribute__((visibility("default"))) int shown = 1;
_Thread_local int counter;
extern int maybe __attribute__((weak, visibility("hidden")));
extern int twin __attribute__((alias("shown")));

// Only what cannot be replaced, and cannot be null, is reached without the GOT.
// IR-DAG: vloop.address_of @counter [thread_local]
// IR-DAG: vloop.address_of @twin [aliased]
// CHECK-LABEL: sum:
// CHECK-DAG: tentative(%rip)
// CHECK-DAG: elsewhere@GOTPCREL
// CHECK-DAG: shown@GOTPCREL
// CHECK-DAG: maybe@GOTPCREL
// CHECK-DAG: counter@GOTTPOFF
int sum(void) { return tentative + elsewhere + shown + counter + maybe + twin; }

// Macros put the attribute on types too.
typedef __attribute__((visibility("default"))) int (*callback)(void);
struct __attribute__((visibility("default"))) handler { callback run; } handler = {sum};
