// What no single pattern grows into. Each function gets two arrays of 256 words, and n = 21.

func.func @dots_of_few_floats(%a: !vloop.ptr, %b: !vloop.ptr, %n: i32) {
  %zero = vloop.const 0 : i32
  %none = svec.lane_mask %zero, %zero : vector<32xi1>
  %words = svec.load %a : vector<32xi32>
  %x = svec.sitofp %words : vector<32xf16>
  %start = vloop.sitofp %n : f32
  %sum = svec.fdot %start, %x, %x mask %none : f32
  %word = vloop.load %a : i32
  %one = vloop.sitofp %word : f16
  %more = vloop.fdot %sum, %one, %one : f32
  vloop.store %more, %b
  func.return
}
