// Each function does in assembly what it does in C under PLAIN.
#ifdef PLAIN
#define EITHER(plain, ...) plain
#else
#define EITHER(plain, ...) __VA_ARGS__
#endif

#if __x86_64__
#define ON(x86, a64, rv, t32) x86
#elif __aarch64__
#define ON(x86, a64, rv, t32) a64
#elif __riscv
#define ON(x86, a64, rv, t32) rv
#else
#define ON(x86, a64, rv, t32) t32
#endif

#ifdef NEON
#define ON_ARM64(sve, neon) neon
#else
#define ON_ARM64(sve, neon) sve
#endif

// These work on an int.
#define ADD(to, x) ON("addl %" x ", %" to, "add %w" to ", %w" to ", %w" x, \
                      "addw %" to ", %" to ", %" x, "add %" to ", %" to ", %" x) "\n\t"
#define MOVE(to, x) ON("movl %" x ", %" to, "mov %w" to ", %w" x, "mv %" to ", %" x, "mov %" to ", %" x) "\n\t"
#define LOAD(to, x) ON("movl %" x ", %" to, "ldr %w" to ", %" x, "lw %" to ", %" x, "ldr %" to ", %" x) "\n\t"
#define STORE(x, to) ON("movl %" x ", %" to, "str %w" x ", %" to, "sw %" x ", %" to, "str %" x ", %" to) "\n\t"
#define IF_ZERO(x, label) ON("testl %" x ", %" x "; jz ", "cbz %w" x ", ", "beqz %" x ", ", "cmp %" x ", #0; beq ") label "\n\t"
#define FLOAT ON("x", "w", "f", "w")

int in_place(int a, int b) {
  EITHER(a += b, asm(ADD("0", "1") : "+r"(a) : "r"(b)));
  return a;
}

int named_and_matching(int a, int b) {
  int sum;
  EITHER(sum = 2 * a, asm(ADD("[sum]", "[x]") : [sum] "=r"(sum) : "[sum]"(a), [x] "r"(a)));
  return sum + a + b;
}

// The result is written while both inputs are still needed.
int early_clobber(int a, int b) {
  int sum;
  EITHER(sum = 2 * a + b, asm(MOVE("0", "1") ADD("0", "2") ADD("0", "1") : "=&r"(sum) : "r"(a), "r"(b)));
  return sum;
}

int same_value_twice(int a, int b) {
  int other = a;
  EITHER(a *= 3, asm(ADD("0", "1") ADD("0", "1") : "+&r"(a) : "r"(other)));
  return a + b;
}

static inline __attribute__((always_inline)) int add_constant(int x, int constant) {
  EITHER(x += constant, asm(ON("addl %1, %0", "add %w0, %w0, %1", "addiw %0, %0, %1", "add %0, %0, %1") : "+r"(x) : "i"(constant)));
  return x;
}

int immediates(int a, int b) {
  EITHER(b -= 7, asm(ON("subl $%n1, %0", "sub %w0, %w0, %n1", "addiw %0, %0, %c1", "sub %0, %0, #%n1") : "+r"(b) : "n"(-7)));
  EITHER(b += 5, asm(ON("addl %1, %0", "add %w0, %w0, %w1", "add%i1 %0, %0, %1", "add %0, %1") : "+r"(b) : "rI"(5)));
  EITHER(b += 99999, asm(ON("addl %1, %0", "add %w0, %w0, %w1", "add%i1 %0, %0, %1", "add %0, %1") : "+r"(b) : "rI"(99999)));
  return add_constant(a, 20) * b;
}

int cell;

int in_memory(int a, int b) {
  int local = a, array[2] = {b, 1}, t, copy, nine = b & 9;
  cell = 3;
  EITHER((copy = local += array[0], cell = copy + nine),
         asm(LOAD("2", "0") LOAD("3", "4") ADD("2", "3") STORE("2", "0") LOAD("3", "5") ADD("3", "2") STORE("3", "1")
             : "+m"(local), "=m"(cell), "=&r"(copy), "=&r"(t) : "m"(array), "mI"(nine)));
  return local + 3 * cell + 5 * copy;
}

// Only the second alternative suits a value that is no constant.
int alternatives(int a, int b) {
  int loaded;
  EITHER(loaded = b + 1, asm(LOAD("0", "1") : "=r,r"(loaded) : "I,m"(b + 1)));
  asm volatile("" : "+r,m"(a) : "g"(b), "X"(b) : "memory");
  return a - loaded;
}

int through_a_pointer(int a, int b) {
  int values[2] = {a, b}, *p = values, before = values[1];
  EITHER(values[0] = 77, asm volatile(STORE("1", "a0") : : "r"(p), "r"(77) : "memory"));
  return before + values[0];
}

int narrow_and_odd_types(int a, int b) {
  unsigned char byte = a;
  signed char small = b;
  struct { short low, high; } pair = {a, b}, same;
  struct { int before : 3, field : 9; } bits = {1, 0};
  _Bool flag = a > 2;
  float number = b;
  long long wide = a * 0x100000001ll;
  asm("" : "+r"(byte), "+r"(small), "=r"(same), "=r"(bits.field), "+r"(flag) : "2"(pair), "3"(a & 63));
  asm("" : "+r"(number), "+r"(wide), "+" FLOAT(b));
  return byte + small + same.low * same.high + bits.field + flag + (int)number + (wide >> 30) + b;
}

int floats(int a, int b) {
  double x = a, y = b;
  float z = a;
  EITHER(x *= y, asm(ON("vmulsd %1, %0, %0", "fmul %d0, %d0, %d1", "fmul.d %0, %0, %1", "vmul.f64 %P0, %P0, %P1") : "+" FLOAT(x) : FLOAT(y)));
  EITHER(z += z, asm(ON("vaddss %0, %0, %0", "fadd %s0, %s0, %s0", "fadd.s %0, %0, %0", "vadd.f32 %0, %0, %0") : "+" FLOAT(z)));
  return x + z;
}

int register_variables(int a, int b) {
  register int x asm(ON("r10", "x8", "a7", "r7")) = a;
  register int y asm(ON("ebx", "w19", "s1", "r0")) = b;
  EITHER(x += y, asm(ON("addl %%ebx, %%r10d", "add w8, w8, w19", "addw a7, a7, s1", "add r7, r0") : "+r"(x) : "r"(y)));
  return x - a;
}

__attribute__((noinline)) static int overwrites_saved(int a) {
  EITHER(, asm volatile(ON("xorl %%ebx, %%ebx; xorl %%ebp, %%ebp; xorl %%edi, %%edi", "mov x19, 0; mov x0, 0; mov x30, 0; movi d8, 0",
                           "li s1, 0; li a0, 0; li ra, 0; fmv.d.x fs0, zero", "movs r4, 0; movs r0, 0; mov lr, r0; mov ip, r0; vmov s16, s17, r0, r0")
                        : : "r"(a) : ON("rbx", "x19", "s1", "r4"), ON("%rbp", "w0", "x10", "a1"), ON("edi", "lr", "ra", "lr"),
                          ON("xmm0", "d8", "fs0", "d8"), ON("st", "x16", "t6", "ip"), "cc"));
  return a + 1;
}

int clobbers(int a, int b) {
  double kept = b;
  asm("" : "+" FLOAT(kept));
  int first = overwrites_saved(a);
  return first + overwrites_saved(b) * a + kept;
}

static inline int count_if_set(int count, int x) {
  EITHER(count += x ? x : 0, asm(IF_ZERO("1", ".Lskip%=") ADD("0", "1") ".Lskip%=:" : "+r"(count) : "r"(x) : "cc"));
  return count;
}

int own_labels(int a, int b) { return count_if_set(count_if_set(1, a), b); }

int jumps_out(int a, int b) {
  int rounds = 0;
again:
  if (++rounds == 3) a = 0;
  EITHER(if (!a) goto zero; if (!b) goto again, asm goto(IF_ZERO("1", "%l[zero]") IF_ZERO("2", "%l5") : "+r"(rounds) : "r"(a), "r"(b) : "cc" : zero, again));
  return rounds;
zero:
  return -rounds;
}

// More values live across it than there are registers.
int crowded(int a, int b) {
#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define MAKE(n) int x##n = a + n, y##n = b - n; asm("" : "+r"(x##n), "+r"(y##n));
#define USE(n) EITHER(x##n += y##n + a, asm(ADD("0", "1") ADD("0", "2") : "+&r"(x##n) : "r"(y##n), "r"(a))); b = b / 2 + x##n;
  EACH(MAKE) EACH(USE)
  return b;
}

// The loops are vectorized, and the assembly between them changes what vector code relies on.
int between_vector_loops(int a, int b) {
  static int data[40];
  int sum = 0;
  for (int i = 0; i < 40; i++) data[i] = i * a;
  EITHER(, asm volatile(ON("vzeroall", ON_ARM64("pfalse p0.b", "movi v0.2d, #0"), "vsetivli zero, 1, e8, m1, ta, ma", "vpnot") ::: ON("xmm0", ON_ARM64("p0", "v0"), "vl", "vpr")
#if __x86_64__
                        , "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"
#endif
                        ));
  for (int i = 0; i < 40; i++) sum += data[i] ^ b;
  return sum;
}

// Neither a short branch nor the end of a hardware loop reaches across it.
int long_text(int a, int b) {
  for (int i = 0; i < (b & 7) + 2; i++)
    if (a) EITHER(a += 1500, asm(".rept 1500\n" ADD("0", "1") "nop\n.endr" : "+r"(a) : "r"(1)));
  return a;
}

#ifndef PLAIN
asm(".p2align 2\n.type in_assembly, %function\nin_assembly:\n"
    ON("leal 1(%rdi), %eax; ret", "add w0, w0, 1; ret", "addiw a0, a0, 1; ret", "adds r0, 1; bx lr"));
#endif
int in_assembly(int);

int basic_and_file_scope(int a, int b) {
  EITHER(, asm(ON("movq %rax, %rax", "nop", "nop", "push {r0}; pop {r0}")));
  return (EITHER(a + 1, in_assembly(a))) * b;
}

int as_libraries_write(int a, int b) {
#if __x86_64__
  unsigned long low, high, x = a * 0x123456789abcdeful, y = b;
  unsigned highest_leaf = 1, ebx, ecx, edx, early = 0, late = 0;
  unsigned char is_below, second;
  EITHER((low = x * y, high = (x >> 32) * (unsigned)y + ((unsigned)x * (unsigned long)(unsigned)y >> 32) >> 32),
         asm("mulq %3" : "=a"(low), "=d"(high) : "%0"(x), "rm"((unsigned long)(unsigned)y) : "cc"); low = x * y);
  EITHER(, asm volatile("cpuid" : "=a"(highest_leaf), "=b"(ebx), "=c"(ecx), "=d"(edx) : "a"(0), "c"(0));
         asm volatile("rdtsc" : "=a"(early), "=d"(late)));
  EITHER(is_below = a < b, asm("cmp{l %2, %1| %1, %2}" : "=@ccl"(is_below) : "r"(a), "g"(b)));
  EITHER(second = a >> 8, asm("movb %h1, %b0" : "=Q"(second) : "Q"(a)));
  EITHER(b = (unsigned)b << (a & 31), asm("shl%z0 %b1, %k0" : "+r"(b) : "cI"(a)));
  return (low >> 40) + high + (highest_leaf > 0) + is_below + second + (b & 0xffff);
#elif __aarch64__
  unsigned long high;
  int is_below, *address;
  EITHER(high = a > 1 ? a / 2 : 0, asm("umulh %0, %1, %2" : "=r"(high) : "r"(1ul << 63), "r"((long)a)));
  EITHER(is_below = a < b, asm("cmp %w1, %w2" : "=@cclt"(is_below) : "r"(a), "r"(b)));
  EITHER(cell = 0, asm volatile("stlr %w1, %0" : "=Q"(cell) : "rZ"(0)));
  EITHER(address = &cell, asm("adrp %0, %1; add %0, %0, :lo12:%1" : "=r"(address) : "S"(&cell)));
  return high + is_below + *address;
#elif __riscv
  int old;
  cell = a;
  EITHER((old = cell, cell = 0), asm volatile("amoswap.w %0, %z2, %1" : "=r"(old), "+A"(cell) : "rJ"(0)));
  return old + cell + b;
#else
  int clamped, sum;
  long long total = a * 0x100000001ll;
  EITHER(clamped = b < -128 ? -128 : b > 127 ? 127 : b, asm("ssat %0, %1, %2" : "=r"(clamped) : "I"(8), "r"(b)));
  EITHER(sum = (short)a * (short)b + (a >> 16) * (b >> 16) + 5, asm("smlad %0, %1, %2, %3" : "=l"(sum) : "r"(a), "r"(b), "r"(5)));
  EITHER(total += (long long)a * b, asm("smlal %Q0, %R0, %1, %2" : "+r"(total) : "r"(a), "r"(b)));
  return clamped + sum + (int)(total >> 20);
#endif
}

#if !__riscv
int vectors(int a, int b) {
  typedef int four __attribute__((vector_size(16)));
  four x = {a, b, 3, 4}, y = {1, a, b, 2};
  EITHER(x += y, asm(ON("vpaddd %1, %0, %0", "add %0.4s, %0.4s, %1.4s", , "vadd.i32 %q0, %q0, %q1") : "+" FLOAT(x) : FLOAT(y)));
  return x[0] + 3 * x[1] + 5 * x[2] + 7 * x[3];
}
#else
int vectors(int a, int b) { return 0; }
#endif
