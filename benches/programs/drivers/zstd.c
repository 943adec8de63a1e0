// Compresses a text at four levels, and restores it.
#include "prose.h"
#include "zstd.h"
#include <stdio.h>

static char text[40000], packed[sizeof text], again[sizeof text];

int main(void) {
  write_prose(text, sizeof text);
  const int levels[] = {1, 3, 7, 14};
  for (int n = 0; n < 4; n++) {
    size_t size = ZSTD_compress(packed, sizeof packed, text, sizeof text, levels[n]);
    if (ZSTD_isError(size) || ZSTD_decompress(again, sizeof again, packed, size) != sizeof text) return 1;
    printf("%u %d\n", (unsigned)size, memcmp(text, again, sizeof text));
  }
}
