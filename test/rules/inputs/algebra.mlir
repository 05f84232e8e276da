// What no single pattern grows into. Each function gets two arrays of 256 words, and n = 21.

func.func @dot_of_all_floats(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<4xi1>
  %words = svec.load %a : vector<4xi32>
  %x = svec.sitofp %words : vector<4xf16>
  %start = vloop.sitofp %n : f32
  %sum = svec.fdot %start, %x, %x mask %all : f32
  vloop.store %sum, %b
  func.return
}
