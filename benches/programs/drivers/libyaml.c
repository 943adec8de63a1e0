// Loads documents and writes them again.
#include "yaml.h"

static const unsigned char text[] =
    "%YAML 1.1\n---\nname: &n \"tab\\there \\u00e9\"\nlist: [1, {a: b}, *n, 'it''s']\n"
    "? key\n: |+\n  kept\n\n  lines\nfolded: >\n  one\n  two\ntagged: !!set {x, y}\n---\n- - deep\n  - # comment\n    er\n";

static int copy(void) {
  static unsigned char written[1024];
  size_t length;
  yaml_parser_t parser;
  yaml_emitter_t emitter;
  yaml_document_t document;
  yaml_parser_initialize(&parser);
  yaml_emitter_initialize(&emitter);
  yaml_parser_set_input_string(&parser, text, sizeof text - 1);
  yaml_emitter_set_output_string(&emitter, written, sizeof written, &length);
  for (int more = 1; more;) {
    if (!yaml_parser_load(&parser, &document)) return 1;
    more = yaml_document_get_root_node(&document) != 0;
    if (!yaml_emitter_dump(&emitter, &document)) return 2;
  }
  printf("%.*s", (int)length, written);
  yaml_emitter_delete(&emitter);
  yaml_parser_delete(&parser);
  return 0;
}

int main(void) {
  for (int round = 0; round < 100; round++)
    if (copy()) return 1;
}
