// Scales one channel's samples, and marks the channel as ready.
func.func @process(%samples: !vloop.ptr<64>, %n: i64, %gain: f32, %ready: i64, %channel: i64) -> i64 {
  dsp.scale %samples, %n, %gain
  %now = dsp.mark %ready, %channel
  return %now : i64
}
