// Records: the fields of each pixel are loaded apart, and the sum needs only 16-bit lanes.
//   vdc run examples/gray.c zeros:2 'u8:[255, 255, 255, 200, 0, 0]' 2
#include <stddef.h>
#include <stdint.h>

struct pixel {
  uint8_t red, green, blue;
};

void to_gray(uint8_t *restrict gray, const struct pixel *image, size_t n) {
  for (size_t i = 0; i < n; i++)
    gray[i] = (77 * image[i].red + 150 * image[i].green + 29 * image[i].blue) >> 8;
}
