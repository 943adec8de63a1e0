// Compiles patterns, and replaces their matches in a text.
#include "pcre2.h"
#include "prose.h"
#include <stdio.h>

static char text[20000];
static PCRE2_UCHAR replaced[4 * sizeof text];

int main(void) {
  write_prose(text, sizeof text);
  const char *patterns[] = {"\\b(\\w+)@[a-z]+\\.\\w{2,}", "(?i)(rain|ferry)\\s+(?=on|left)", "(\\d\\d):\\d\\d|(?<=\\s)(\\p{Lu}\\p{Ll}+)",
                            "(?m)^(.*?)deck,", "\\b(\\w+) \\1\\b"};
  for (int n = 0; n < 5; n++) {
    int error;
    PCRE2_SIZE place, size = sizeof replaced;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)patterns[n], PCRE2_ZERO_TERMINATED, PCRE2_UTF, &error, &place, 0);
    if (!code) return 1;
    int count = pcre2_substitute(code, (PCRE2_SPTR)text, sizeof text, 0, PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY, 0, 0,
                                 (PCRE2_SPTR) "<$1>", 4, replaced, &size);
    if (count < 0) return 2;
    printf("%d %u\n", count, (unsigned)size);
    pcre2_code_free(code);
  }
}
