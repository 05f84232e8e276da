// RUN: xdsl-opt %s -f 'c{target=avx2}' | filecheck %s --check-prefix=X86
// RUN: xdsl-opt %s -f 'c{target=sve}' | filecheck %s --check-prefix=A64
// RUN: xdsl-opt %s -f 'c{target=rvv}' | filecheck %s --check-prefix=RV
// RUN: xdsl-opt %s -f 'c{target=mve}' | filecheck %s --check-prefix=T32

// The same struct is cut into other parts by each convention.
// X86: @mixed(%{{.*}}: i64, %{{.*}}: f32) -> (i64, f32)
// X86-SAME: vd.aggregates = [array<i32: 0, 16, 8, 0, 8>]
// A64: @mixed(%{{.*}}: i64, %{{.*}}: i64) -> (i64, i64)
// RV: @mixed(%{{.*}}: i64, %{{.*}}: f32) -> (i64, f32)
// T32: @mixed(%{{.*}}: !vloop.ptr<32> {llvm.noalias}, %{{.*}}: i32, %{{.*}}: i32, %{{.*}}: i32, %{{.*}}: i32)
// T32-SAME: vd.result_address
struct mixed { long long count; float weight; };
struct mixed mixed(struct mixed m) { return m; }

// Three doubles go on the stack, in float registers, or by their address.
// X86: @triple(%{{.*}}: !vloop.ptr<64> {llvm.noalias}) {{.*}}vd.copied_arguments = array<i32: 0, 24, 8>
// A64: @triple(%{{.*}}: f64, %{{.*}}: f64, %{{.*}}: f64)
// RV: @triple(%{{.*}}: !vloop.ptr<64> {llvm.noalias}) -> f64 {
// T32: @triple(%{{.*}}: f64, %{{.*}}: f64, %{{.*}}: f64)
struct triple { double x[3]; };
double triple(struct triple t) { return t.x[2]; }
