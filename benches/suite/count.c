// A plugin for QEMU 7 and 8 that counts the instructions of a guest with one thread. Debian ships no header for plugins.
#include <stdint.h>
#include <stdio.h>

struct block;
size_t qemu_plugin_tb_n_insns(const struct block *);
void qemu_plugin_register_vcpu_tb_exec_inline(struct block *, int operation, void *counter, uint64_t operand);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*)(uint64_t, struct block *));
void qemu_plugin_register_atexit_cb(uint64_t plugin, void (*)(uint64_t, void *), void *);
void qemu_plugin_outs(const char *);

enum { ADD };
int qemu_plugin_version = 1;
static uint64_t instructions;

static void translated(uint64_t plugin, struct block *block) {
  qemu_plugin_register_vcpu_tb_exec_inline(block, ADD, &instructions, qemu_plugin_tb_n_insns(block));
}

static void finished(uint64_t plugin, void *unused) {
  char number[24];
  snprintf(number, sizeof number, "%llu\n", (unsigned long long)instructions);
  qemu_plugin_outs(number);
}

int qemu_plugin_install(uint64_t plugin) {
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, translated);
  qemu_plugin_register_atexit_cb(plugin, finished, 0);
  return 0;
}
