// Loops, switches and jumps. `a` is from 0 to 12, and `b` from -300 to 200.
#include <stdbool.h>

static int trace;
static int note(int x) { return trace = (trace * 3 + x) % 10007; }

int do_while_continue(int a, int b) {
  int sum = 0;
  do {
    if (a & 1) continue;
    sum += a * b;
  } while (a-- > 0);
  return sum + a;
}

int do_once(int a, int b) {
  do {
    if (a == 1) break;
    if (a == 2) continue;
    b += 100;
  } while (0);
  return b;
}

int break_with_work(int a, int b) {
  int i, table[16] = {0};
  for (i = 0; i < 12; i++) {
    int twice = 2 * i;
    if (i == a) {
      table[i] = twice + note(b);
      b = table[i];
      break;
    }
    if (twice == b) {
      note(i);
      if (a > 3) return -7;
      break;
    }
  }
  return i + b + table[a];
}

int leave_three_loops(int a, int b) {
  int count = 0;
  for (int i = 0; i < 4; i++) {
    for (int j = 0; j < 4; j++) {
      for (int k = 0;; k++) {
        if (k > j) break;
        if (++count == a + 9) goto done;
        if (count == b) return -1;
        if (k == a) goto next_row;
      }
    }
    count += 100;
  next_row:;
  }
  count = -count;
done:
  return count;
}

int fall_through(int a, int b) {
  switch (a) {
    int unset;
  case 0: b += 1;
  default: b *= 2;
  case 2: b -= 3; break;
  case 3:
  case 7: unset = 5; if (b > 0) break; b = unset;
  case 12: return b + 1000;
  }
  return b;
}

int switch_in_loop(int a, int b) {
  for (int i = 0; i < a; i++) {
    switch ((unsigned char)(i + b) % 5) {
    case 0: continue;
    case 1: b += 2; break;
    case 2: if (i > 4) return b; else break;
    case 3: switch (i) { case 1: b = 9; } __attribute__((fallthrough));
    default: b--;
    }
    b ^= 1;
  }
  return b;
}

int switch_on_wide_values(int a, int b) {
  switch (b * 0x100000000LL) {
  case 0: return 1;
  case -0x100000000LL: return 2;
  }
  switch ((unsigned)b) case -300: return 3;
  switch (a) default: b++;
  switch (a) {}
  return b;
}

int duffs_device(int a, int b) {
  int rounds = a / 4 + 1;
  switch (a % 4) {
  case 0: do { b += 1;
  case 3:      b *= 2;
  case 2:      b -= 7;
  case 1:      b ^= 5;
          } while (--rounds > 0);
  }
  return b;
}

int goto_between_cases(int a, int b) {
  switch (a) {
  default: if (b > 0) goto shared; return 1;
  case 1: b += 5; break;
  case 2: b *= 3;
  shared: b -= 1;
  }
  return b;
}

int goto_into_blocks(int a, int b) {
  int i = 3;
  if (a == 1) goto in_else;
  if (a == 2) goto in_loop;
  if (b > 0) {
    b += 10;
    if (a == 3) goto in_else;
  } else {
    b -= 20;
  in_else:
    b *= 2;
  }
  for (i = 0; i < 5; i++) {
    if (i == a) goto in_loop;
    b += i;
  in_loop:
    b ^= 3;
  }
  return b;
}

int short_circuits(int a, int b) {
  trace = 0;
  bool first = a && note(1), second = b > 0 || note(2);
  a > 2 ? note(3) : (void)0;
  while (a > 0 && note(a) % 4 && b) a--;
  return trace + first + 2 * second + (a++ && b--) + a + b;
}

static int first_multiple(int of, int from) {
  for (;; from++)
    if (from % of == 0) return from;
}

int inlined_loop_in_loop(int a, int b) {
  int sum = 0;
  for (int i = 1; first_multiple(i, 3) < a + 3; i++) sum += first_multiple(i, first_multiple(2, b));
  return sum;
}

static int is_odd(int n);
static int is_even(int n) { return n == 0 || is_odd(n - 1); }
static int is_odd(int n) { return n != 0 && is_even(n - 1); }
static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
int recursion(int a, int b) { return fibonacci(a % 8) + is_even(a) * b; }

int swap_in_loop(int a, int b) {
  int other = 1, set_late;
  for (int i = 0; i < a; i++) {
    int kept = b;
    b = other;
    other = i ? kept + set_late : kept;
    set_late = i;
  }
  return b - 2 * other;
}

int long_chains(int a, int b) {
  if (a == 0) b += 1; else if (a == 1) b += 2; else if (a == 2) return 5; else if (a == 3) b = 0;
  else if (a == 4) b += 3; else if (a == 5) b += 4; else if (a == 6) b += 5; else if (a == 7) b *= 6;
  else if (a == 8) b += 7; else if (a == 9) b += 8; else b = -b;
  return a == 0 ? b : a == 1 ? 2 : a == 2 ? 3 : a == 3 ? b + 4 : a == 4 ? 5 : a == 5 ? 6
       : a == 6 ? 7 : a == 7 ? b - 8 : a == 8 ? 9 : a == 9 ? 10 : b * 2;
}

#define LARGER(x, y) ({ __typeof__(x) x_ = (x), y_ = (y); x_ > y_ ? x_ : y_; })
int statement_expressions(int a, int b) {
  int larger = LARGER(a++, b);
  return larger + a + ({ int sum = 0; for (int i = 0; i < 3; i++) { if (i == a) break; sum += i; } sum; });
}
