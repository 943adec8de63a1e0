// Text that compresses about as well as English, and is the same on every target.
#include <stdint.h>
#include <string.h>

static void write_prose(char *text, size_t size) {
  static const char *const words[] = {"the ", "ferry ", "left ", "harbour ", "at ", "07:45 ", "and ", "nobody ", "saw ", "Anna ",
                                      "wave. ", "Rain ", "on ", "deck, ", "mail@port.example ", "1984\n"};
  uint32_t state = 7;
  for (size_t at = 0; at < size;) {
    state = state * 1664525 + 1013904223;
    for (const char *letter = words[state >> 28]; *letter && at < size; letter++) text[at++] = *letter;
    if (state >> 8 & 3 || at == size) continue;
    text[at++] = 'a' + (state >> 12) % 26;
  }
}
