// No trip count: reading ahead must not fault, and nothing past the NUL may be written.
// run: CALL(BUF(char, n + 1), STRING(n))

void string_copy(char *restrict to, const char *restrict from) {
  while ((*to++ = *from++) != 0) {}
}
