// What no single pattern grows into. Each function gets two arrays of 256 words, and n = 21.

func.func @unset_on_one_path(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %unset = vloop.undef : i64
  %zero = vloop.const 0 : i32
  %has = vloop.slt %zero, %n : i1
  %long = vloop.if %has : i64 {
    %read = vloop.load %a [volatile] : i64
    vloop.yield %read
  } else {
    vloop.store %n, %a
    vloop.yield %unset
  }
  vloop.store %long, %b
  func.return
}
