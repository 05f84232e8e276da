// Jumps that the random programs do not make.

int duffs_device(int a, int b) {
  int from[40], to[40] = {0}, *source = from, *target = to, count = (a & 31) + 1, sum = 0;
  for (int i = 0; i < 40; i++) from[i] = i * (b & 15);
  int rounds = (count + 7) / 8;
  switch (count % 8) {
  case 0: do { *target++ = *source++;
  case 7:      *target++ = *source++;
  case 6:      *target++ = *source++;
  case 5:      *target++ = *source++;
  case 4:      *target++ = *source++;
  case 3:      *target++ = *source++;
  case 2:      *target++ = *source++;
  case 1:      *target++ = *source++;
          } while (--rounds > 0);
  }
  for (int i = 0; i < 40; i++) sum += to[i] ^ i;
  return sum;
}

int differences_of_labels(int a, int b) {
  static const int offsets[] = {&&twice - &&start, &&start - &&start, &&stop - &&start};
  void *back = &&stop;
  b &= 255;
  goto *(&&start + offsets[(unsigned)a % 3]);
start:
  b += 5;
  back = b & 1 ? &&twice : back;
  goto *back;
twice:
  b *= 2;
stop:
  return b;
}

#define FIRST_MULTIPLE(of, from) \
  ({ __label__ again, found; int n = from; again: if (n % of == 0) goto found; n++; goto again; found: n; })

int local_labels(int a, int b) {
  int sum = FIRST_MULTIPLE(7, a & 63) + FIRST_MULTIPLE(5, b & 63);
  if (a & 1) goto found;
  sum++;
found:
  return sum;
}

#define CHECKED(x) ({ int value = x; if (value < 0) return -1; if (value == 3) break; value; })

int out_of_expressions(int a, int b) {
  int memory[4] = {1, 2, 3, 4}, *p = memory;
  for (int i = 0; i < 4; i++) {
    *p++ += CHECKED(a % 5 + i);
    if (CHECKED(b % 3 + i) > 1 && CHECKED(i - 1)) continue;
    memory[0] += i ? i : b > 2 ? CHECKED(a % 7) : ({ goto out; 0; });
  }
  memory[1] = 0;
out:
  return memory[0] + 3 * memory[1] + 5 * memory[2] + 7 * memory[3];
}

int above_an_array(int a, int b) {
  int round = 0, sum = 0;
again:;
  char bytes[(a & 7) + 1];
  bytes[a & 7] = round + (b & 7);
  sum += bytes[a & 7];
  if (++round < 4) goto again;
  return sum;
}

int wide_ranges(int a, int b) {
  long long wide = (long long)a * 0x40000000;
  switch (wide) {
  case -0x7fffffffffffffff - 1 ... -1: return 1;
  case 5 ... 4: return 2;
  case 1 ... 0x80000000: return 3;
  }
  switch ((unsigned)b) {
  case 0x7ffffff0 ... 0xfffffffe: return 4;
  case 0 ... 2: return 5;
  }
  return 6;
}
