// RUN: vdc compile %s -t sve --stop-after import -o - | filecheck %s --check-prefix=IR
// RUN: vdc compile %s -t sve -o - | filecheck %s

// IR-LABEL: @last
// IR: vloop.call %f(%x) : i32
// A call that comes last is a jump, through the register that `bti c` accepts.
// CHECK-LABEL: last:
// CHECK: mov x16,
// CHECK-NEXT: br x16
int last(int (*f)(int), int x) { return f(x); }

// A call with other arguments than the definition takes is left to the machine.
// IR-LABEL: @misfit
// IR: %[[F:.*]] = vloop.address_of @last
// IR: vloop.call %[[F]]() : i32
// CHECK-LABEL: misfit:
// CHECK: blr x9
int misfit(void) { return ((int (*)(void))last)() + 1; }
