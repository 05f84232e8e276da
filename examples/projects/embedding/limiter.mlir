// Amplifies some samples, and keeps them in range. `dsp.clip` is vectorized with its loop.
func.func @limit(%samples: memref<?xf32>, %n: index, %gain: f32) {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %first to %n step %one {
    %sample = memref.load %samples[%i] : memref<?xf32>
    %loud = arith.mulf %sample, %gain : f32
    %kept = dsp.clip %loud to 1.0 : f32
    memref.store %kept, %samples[%i] : memref<?xf32>
  }
  return
}
