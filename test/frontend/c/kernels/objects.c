// Structs, unions, arrays, pointers and initializers. `a` is from 0 to 12, and `b` from -300 to 200.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

__attribute__((noinline)) static int hash(const void *data, size_t size) {
  unsigned result = 0;
  for (size_t i = 0; i < size; i++) result = result * 31 + ((const unsigned char *)data)[i];
  return result;
}

typedef struct { int x, y; } Point;
struct Shape { char tag; Point corners[2]; union { float weight; struct { short low, high; }; }; bool closed; };

static Point make(int x, int y) { return (Point){x, y}; }
static Point flip(Point p) { p = (Point){p.y, p.x}; return p; }

int struct_values(int a, int b) {
  Point p = make(a, b), q = flip(p), r;
  r = a > 2 ? p : flip(make(1, 2));
  for (int i = 0; i < a; i++) q = flip(make(q.x + i, q.y));
  return p.x + 3 * q.x + 5 * q.y + 7 * r.y + flip(r).x + (r = q).y;
}

int designators(int a, int b) {
  struct Shape s = {.corners[1] = {a, b}, .high = 7, .corners[0].y = 3, 4, 5}, t = {1, 2, 3, 4, 5, .closed = b};
  int grid[3][4] = {[1] = {a, b}, 5, 6, [0][2] = 9, 8, 7, [2] = {1}};
  int open[] = {[5] = b, 1, [1] = a};
  return s.corners[1].x + s.corners[1].y + s.high + s.corners[0].y + t.closed + t.corners[1].y +
         hash(grid, sizeof grid) % 1000 + open[a % 7] + sizeof open;
}

int punning(int a, int b) {
  union { uint64_t wide; float real[2]; uint16_t half[4]; uint8_t byte[8]; } u = {0};
  u.real[1] = b * 0.5f;
  u.byte[1] = a;
  u.half[1] = u.half[3] + 1;
  double d = b;
  uint32_t top;
  __builtin_memcpy(&top, (char *)&d + 4, 4);
  ((unsigned char *)&a)[1] = 0x12;
  return (int)(u.wide ^ u.wide >> 32 ^ top ^ a);
}

int small_copies(int a, int b) {
  unsigned char bytes[32];
  __builtin_memset(bytes, b, sizeof bytes);
  __builtin_memcpy(bytes + a, &b, sizeof b);
  __builtin_memmove(bytes + 1, bytes, 7);
  float real;
  __builtin_memset(&real, 0x3F, sizeof real);
  int16_t pair[2];
  int16_t *result = __builtin_memcpy(pair, bytes + 3, 4);
  return hash(bytes, sizeof bytes) ^ result[1] ^ (int)(real * 1000);
}

static int32_t read_and_advance(const int16_t **from) {
  int32_t value;
  __builtin_memcpy(&value, *from, 4);
  *from += 2;
  return value;
}

int pointer_to_pointer(int a, int b) {
  static const int16_t samples[] = {1, -2, 3, -4, 5, -6, 7, -8, 9};
  const int16_t *from = samples + (a & 1);
  for (int i = 0; i < a % 5; i++) b ^= read_and_advance(&from);
  return b + (int)(from - samples);
}

int escaping_addresses(int a, int b) {
  int x = 1, y = 2, *chosen = a > 2 ? &x : &y, **indirect = &chosen;
  **indirect += b;
  int z = 5, *walker = &z;
  for (int i = 0; i < a; i++) *walker += i, walker = i & 1 ? &x : &z;
  return x + 10 * y + 100 * z + (chosen == &x);
}

struct __attribute__((packed)) Packed { char tag; int value; double real; short pair[2]; };
#pragma pack(push, 2)
struct Even { char tag; long long value; };
#pragma pack(pop)
struct Aligned { char tag; _Alignas(16) char wide; int narrow __attribute__((packed)); long tail[]; };
typedef int __attribute__((aligned(1))) LooseInt;
enum __attribute__((packed)) Small { LOW = -1, HIGH = 100 };
enum Large { BIG = 0x80000000u };

int layout(int a, int b) {
  static const size_t facts[] = {
      sizeof(struct Packed), offsetof(struct Packed, pair[1]), sizeof(struct Even), _Alignof(struct Even),
      sizeof(struct Aligned), offsetof(struct Aligned, narrow), offsetof(struct Aligned, tail),
      sizeof(struct Shape), offsetof(struct Shape, high), sizeof(enum Small), sizeof(enum Large), BIG > 0,
      sizeof(struct { char c; LooseInt i; }), sizeof(long), sizeof 'a', sizeof "abc", sizeof(1 ? 'a' : 1.0f),
      sizeof(struct __attribute__((aligned)) { char c; }), (size_t)&((Point *)0)->y};
  return facts[a] * 10000 + hash(facts, sizeof facts) % 10000 + (b < (enum Large)0);
}

int packed_access(int a, int b) {
  struct Packed items[3] = {{1, 2, 3.5, {4, 5}}};
  items[a % 3].value += b;
  items[a % 2].real -= b;
  items[1].pair[a & 1] = b;
  items[2] = items[a & 1];
  *(LooseInt *)((char *)items + 2) += 1;
  return hash(items, sizeof items);
}

struct Large_ { int values[50]; };
int large_copies(int a, int b) {
  struct Large_ first = {{1, 2, b}}, second = first;
  char text[60] = "a string that is longer than the limit";
  second.values[a] += b;
  text[a] = 0;
  first = second;
  return hash(&first, sizeof first) ^ hash(text, sizeof text);
}

int counter = 5;
extern int table[];
int table[4] = {1, 2, 3}, *inside = &table[2], *past = table + 4;
static const char *const names[] = {"zero", "one" "two", &"abc"[1], "\x41\101\n\0hidden"};
static struct Node { const struct Node *next; int value; } ring[2] = {{ring + 1, 10}, {&ring[0], 20}};
static const int size = 3, doubled = size * 2;
static const Point *origin = &(Point){3, 4};

int statics(int a, int b) {
  static int calls;
  const struct Node *node = ring;
  for (int i = 0; i < a; i++) node = node->next;
  counter += b;
  return ++calls + counter + *inside + (past - inside) + names[a % 4][1] + node->value + doubled + origin->y;
}

int wide_strings(int a, int b) {
  static const unsigned short narrow[] = u"é\U0001F600";
  return hash(narrow, sizeof narrow) ^ U"aé€"[a % 4] ^ "é"[b & 1] ^ sizeof L"ab" ^ '\377' ^ 'ab' ^ __func__[a];
}

static int trace_of(int n, int m, int grid[n][m]) {
  int sum = sizeof *grid;
  for (int i = 0; i < n && i < m; i++) sum += grid[i][i];
  return sum;
}

int variable_lengths(int a, int b) {
  int sum = 0;
  for (int n = 1; n < 4; n++) {
    int grid[n][a + 1], (*row)[a + 1] = grid;
    for (int i = 0; i < n; i++, row++)
      for (int j = 0; j <= a; j++) (*row)[j] = i * b + j;
    if (n == b) break;
    sum += trace_of(n, a + 1, grid) + sizeof grid + (row - grid);
  }
  return sum;
}

static int twice(int x) { return 2 * x; }
static inline int apply(int function(int), int x) { return (*function)(x); }
int known_function_pointer(int a, int b) { return apply(twice, a) + apply(&twice, b); }

int narrow_updates(int a, int b) {
  uint8_t byte = b;
  int8_t small = b;
  char plain = b;
  bool flag = b;
  volatile short shared = b;
  byte++, small--, flag--, shared *= 2;
  byte += a * 40, small >>= a & 3, small *= 0.5f, flag += a;
  return byte + small + plain + flag + shared + _Generic(plain, char: 1, default: 2) + _Generic(+byte, int: 4);
}

union Register { unsigned word; unsigned char byte[4]; struct { short low, high; }; int bits : 3; const char *name; };
static const union Register overridden[] = {
    {.word = -1, .byte[1] = 2}, {.low = 1, .high = 2}, {.low = 1, .byte[3] = 4, .high = 2}, {.name = "x", .low = 3},
    [4].word = -1, [4].byte[2] = 5, [5].byte[3] = 7, [5].byte[0] = 1};

int union_designators(int a, int b) {
  struct { int first; union Register r; } s = {.r.word = b, .r.byte[1] = a}, t = {.r.high = b, .first = 1, a};
  union { union Register inner; int all[2]; } u = {.all = {-1, -1}, .inner.byte[2] = a, .inner.byte[0] = b};
  return s.r.word + 3 * t.r.word + 5 * u.inner.word + overridden[a % 6].word;
}

int part_of_a_value(int a, int b) {
  struct Rows { int first[2], second[2]; } whole = {{a, b}, {b, a}};
  struct { struct Rows rows; } s = {.rows = whole, .rows.first = {7}}, t = {.rows = whole, .rows.second = {9}};
  return s.rows.first[0] + s.rows.first[1] + 3 * t.rows.second[0] + t.rows.second[1];
}

int nested_statement_values(int a, int b) {
  int lower = ({ int most = a; ({ int x = b; x < most ? x : most; }); });
  int labelled = ({ int x = a; if (b < 0) goto done; x++; done: ({ ({ x * 2; }); }); });
  ({ if (b == 200) return 1; });
  return lower + labelled + sizeof(({ ({ 2.5; }); })) + ({ ({ make(a, b); }); }).y;
}
