// Old-style C, and GNU's additions to declarations, initializers and expressions.
#pragma clang diagnostic ignored "-Wimplicit-int"

__attribute__((noinline)) static narrowed(x, n, rest) char x; float n; { return x * n + rest; }
int with_prototype(short);
int with_prototype(x) short x; { return x / 2; }
static int last_of(rows, n) int n; int rows[][n]; { return rows[1][n - 1]; }

int old_style_definitions(int a, int b) {
  int rows[2][3] = {{1, 2, 3}, {4, 5, a}};
  return narrowed(b, 0.5, a) + with_prototype(b * 300) + last_of(rows, 3);
}

enum slope;
static enum slope *steepest;
enum slope { DOWN = -1, FLAT, UP };
enum byte : unsigned char { LAST = 255 };

int enums_named_first(int a, int b) {
  enum slope own = b < 0 ? DOWN : UP;
  enum byte small = a + LAST;
  steepest = &own;
  return (*steepest < 0) + 2 * small + 1000 * sizeof small;
}

typedef int done;

int labels_and_digraphs(int a, int b) <%
  done sums<:2:> = <% a, b %>;
  if (a & 1) goto done;
  sums<:0:> += 5;
done:
  done twice = sums[0] * 2;
  { if (b > 0) goto end; twice++; end: }
  return twice;
%>

int omitted_middles(int a, int b) {
  int count = a;
  const char *name = (a & 1 ? "odd" : 0) ?: "even";
  int first = count++ ?: b ?: 2.5;
  return first + 16 * count + name[0];
}

struct point { int x, y; };
static const unsigned char classes[16] = {[0 ... 15] = 9, [2 ... 5] = 1, 2, [12] 3};
static const struct point corners[][2] = {[1 ... 2][0 ... 1].y = 7, [0] = {{y: 4}}};

int range_designators(int a, int b) {
  int local[6] = {1, [1 ... 4] = b + 1, [1] = 0, [5] = 8};
  struct point pairs[3] = {[0 ... 2] = {a, b}, [1].x = 3};
  int total = classes[a] + corners[a % 3][b & 1].y + sizeof corners / sizeof **corners;
  return total + local[a % 6] + pairs[a % 3].x;
}

struct list { short count; struct point items[]; };
struct text { int length; char letters[]; };
static struct list braced = {2, {{1, 2}, {3}}}, bare = {3, 4, 5, 6, 7, 8};
static const struct text word = {4, "abcd"};

int flexible_array_initializers(int a, int b) {
  bare.items[2].y = b;
  int first = braced.items[a & 1].y + bare.items[a % 3].x;
  return first + word.letters[a % 5] + bare.items[2].y + braced.count;
}

int volatile_bit_fields(int a, int b) {
  struct { volatile unsigned low : 9, mid : 5; volatile int top : 18; } wide = {1, 2, 3};
  volatile struct { char before; int shared : 7; } near = {5, 6};
  wide.mid += a;
  wide.top = b;
  near.shared ^= b;
  return wide.low + wide.mid + wide.top + near.before + near.shared;
}

int aligned_bit_fields(int a, int b) {
  struct { char c; int field : 4 __attribute__((aligned(2))), next : 3; } s = {1, a, b};
  return sizeof s + 16 * ((unsigned char *)&s)[2] % 2048 + s.next;
}

static unsigned trace;
static void note(int *value) { trace = trace * 7 + *value; }
#define NOTED __attribute__((cleanup(note))) int

static int leave_each_way(int a, int b) {
  NOTED outer = 1;
  for (NOTED i = 0; i < 4; i++) {
    if (i == a) continue;
    NOTED inner = i + 2;
    if (i == b) break;
    if (a == 7) goto out;
    if (a == 12) return ++outer;
  }
out:
again:;
  NOTED repeated = 5;
  if (a++ < 2) goto again;
  return ({ NOTED last = 3; last + trace; });
}

int cleanups(int a, int b) {
  trace = 0;
  unsigned result = leave_each_way(a, b);
  return (result + trace) & 0xffffff;
}

union number { int whole; float real; };
typedef union { int *ints; const char *bytes; } either __attribute__((transparent_union));
static const union number half = (union number)0.5f;
static int first_byte(either from) { return from.bytes ? *from.bytes : -1; }

int unions(int a, int b) {
  union number n = a & 1 ? (union number)b : (union number)(float)b;
  return (n.whole ^ half.whole) / 4 + first_byte(&a) + first_byte("x") + first_byte(0);
}

int variable_lengths(int a, int b) {
  int n = a % 3 + 1, rows[sizeof(short)][n + 1], steps = 0;
  int (*row)[n + 1] = rows;
  unsigned size = sizeof *(steps++, row);
  typeof(*(steps++, row)) copy;
  row = (int (*)[n + 1]){rows + 1};
  return size + sizeof rows + sizeof copy + 100 * steps + ((char *)row - (char *)rows);
}

#define LARGER(a, b) ({ __auto_type x = (a); __auto_type y = (b); x > y ? x : y; })

int queries(int a, int b) {
  const __auto_type third = a / 3.0f;
  int same = __builtin_types_compatible_p(typeof(third), float) +
             2 * __builtin_types_compatible_p(int[], int[3]) +
             4 * __builtin_types_compatible_p(enum slope, enum { OTHER = -1 }) +
             8 * __builtin_types_compatible_p(char *, const char *);
  __builtin_choose_expr(sizeof a == 1, b, a) += __builtin_classify_type(third);
  return same + LARGER(a, (char)b) + sizeof(void) + __builtin_LINE();
}

static int cells[9];
static const struct point origin = {3, 4};
static const long folded[] = {
    &cells[5] - &cells[1], cells ? 6 : 7, "abc"[1], origin.y, classes[12], corners[0][1].x,
    (int){8}, __builtin_strlen("ab\0c"),
};
static char *const second = (char *)(8 + (long)cells - 4);
static int copied[] = (int[]){1, 2};

int static_initializers(int a, int b) {
  return folded[a % 8] + (second == (char *)(cells + 1)) + sizeof copied * copied[b & 1];
}

int alignments(int a, int b) {
  _Alignas(32) char line[a + 1];
  struct { char c; int : 3; } unnamed;
  struct { char c; long long : 0; char d; } ended;
  struct { char c __attribute__((aligned(8))); } raised;
  line[a] = b;
  return (long)line % 32 + line[a] + sizeof unnamed + 16 * sizeof ended + __alignof__(raised.c);
}
