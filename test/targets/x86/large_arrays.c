// RUN: vdc compile %s -t avx512 --stop-after import | filecheck %s

// Large variables start a cache line, unless the linker lays them beside others.
// CHECK-DAG: @large size 1024{{.*}} align 64
// CHECK-DAG: @small size 1020{{.*}} align 16
// CHECK-DAG: @placed size 1024{{.*}} align 16
// CHECK-DAG: vloop.alloca {{.*}}align(64)
float large[256], small[255];
__attribute__((section("tables"))) float placed[256];
void use(float *);
void local(void) {
  float row[256];
  use(row);
}
