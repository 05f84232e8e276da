// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve}' | filecheck %s

// A global without a value is defined elsewhere, in either form.
// CHECK:      vloop.global "external" @custom size 16
// CHECK-NEXT: vloop.global "external" @generic size 2
// CHECK-NEXT: vloop.global "public" @zeros size 4
memref.global "private" @custom : memref<4xf32>
"memref.global"() <{sym_name = "generic", type = memref<i16>}> : () -> ()
memref.global @zeros : memref<f32> = uninitialized
