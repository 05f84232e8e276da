// Makes the call of each record. driver.py puts the thunks, the globals and the macros before this.

// The results and arguments follow it, then the buffers, then the fixups.
struct header {
  uint64_t size, thunk, slots, buffers, fixups, placement, measured;
};
struct buffer {
  uint64_t offset, size, global, address;
};
// An address to write into a buffer, counted from 1, or else into the record. With the holder
// RESULT, it fills the target after the call, from where the result numbered `offset` points.
#define RESULT -1ull
struct fixup {
  uint64_t holder, offset, target, addend;
};
enum { IN_RECORD, BEFORE_GUARD, AFTER_GUARD };

__asm__(".pushsection .data\n.balign 64\nvd_records: .incbin \"records.bin\"\n"
        ".zero 8\n.popsection");
extern char vd_records[] __attribute__((visibility("hidden")));
static char vd_arena[GUARDED ? (GUARDED + 1) * (GUARD + ROOM) + GUARD : 1];

// The code under test may have any name that does not start with vd_, even memcpy.
static void vd_copy(volatile char *to, const char *from, size_t size) {
  while (size--) *to++ = *from++;
}

// A trace of the program shows each call start here.
__attribute__((noinline)) void vd_mark(void) { __asm__ volatile(""); }

// Moves a buffer to where the call uses it, or back. The margin away from the guard goes along.
static void vd_move(char *record, struct buffer *buffer, char *room, int placement, int back) {
  char *home = record + buffer->offset, *place = home;
  size_t before = 0, after = 0;
  if (buffer->global) place = vd_globals[buffer->global];
  else if (room && placement == BEFORE_GUARD) place = room + ROOM - buffer->size, before = MARGIN;
  else if (room && placement == AFTER_GUARD) place = room, after = MARGIN;
  buffer->address = (uintptr_t)place;
  if (place != home)
    vd_copy((back ? home : place) - before, (back ? place : home) - before,
         before + buffer->size + after);
}

static void vd_move_all(struct header *header, char *blocks, int back) {
  struct buffer *buffers = (struct buffer *)((uint64_t *)(header + 1) + header->slots);
  for (size_t k = 0; k < header->buffers; k++) {
    char *room = k < GUARDED ? blocks + k * (GUARD + ROOM) + GUARD : 0;
    vd_move((char *)header, &buffers[k], room, header->placement, back);
  }
  struct fixup *fixup = (struct fixup *)(buffers + header->buffers);
  for (size_t k = 0; k < header->fixups; k++, fixup++) {
    if (back && fixup->holder == RESULT) {
      uintptr_t from = ((uint64_t *)(header + 1))[fixup->offset] + fixup->addend;
      struct buffer *to = &buffers[fixup->target];
      vd_copy((char *)header + to->offset, (char *)from, to->size);
    }
    if (back || fixup->holder == RESULT) continue;
    char *holder = fixup->holder ? (char *)(uintptr_t)buffers[fixup->holder - 1].address
                                 : (char *)header;
    uintptr_t address = buffers[fixup->target].address + fixup->addend;
    vd_copy(holder + fixup->offset, (char *)&address, sizeof address);
  }
}

#if TIMED
int clock_gettime(int clock, long *time);
void *malloc(size_t size);
void *memcpy(void *to, const void *from, size_t size);

static uint64_t vd_nanoseconds(void) {
  enum { MONOTONIC = 1 };
  long time[2];
  clock_gettime(MONOTONIC, time);
  return time[0] * 1000000000ull + time[1];
}

// The least time of a call, in picoseconds. Batches are short, and each starts on the first data
// again, so that a kernel that works in place does not drift to infinities or denormals.
static uint64_t vd_measure(struct header *header) {
  enum { BATCH = 32, NANOSECONDS = 10000000 };
  void *first = memcpy(malloc(header->size), header, header->size);
  uint64_t least = -1, clock = -1, end = vd_nanoseconds() + NANOSECONDS, start, stop;
  do {
    vd_move_all(header, 0, 0);
    uint64_t before = vd_nanoseconds();
    start = vd_nanoseconds();
    for (int k = 0; k < BATCH; k++) vd_thunks[header->thunk]((uint64_t *)(header + 1));
    stop = vd_nanoseconds();
    memcpy(header, first, header->size);
    least = stop - start < least ? stop - start : least;
    clock = start - before < clock ? start - before : clock;
  } while (stop < end);
  return least > clock ? (least - clock) * 1000 / BATCH : 1;
}
#endif

int main(void) {
  char *blocks = vd_arena + (-(uintptr_t)vd_arena & (GUARD - 1));
  if (GUARDED) vd_guard(blocks, GUARD + ROOM, GUARD, GUARDED + 1);
  struct header *header;
  for (char *record = vd_records; (header = (struct header *)record)->size; ) {
    size_t size = header->size;
#if TIMED
    header->measured = vd_measure(header);
#endif
    vd_move_all(header, blocks, 0);
    vd_mark();
    vd_thunks[header->thunk]((uint64_t *)(header + 1));
    vd_move_all(header, blocks, 1);
    vd_write(record, size);
    record += size;
  }
  return 0;
}
