// Writes, renames and reads files in a file system that lies in RAM.
#include "lfs.h"
#include <stdio.h>
#include <string.h>

enum { BLOCK = 512, BLOCKS = 128 };
static unsigned char flash[BLOCKS][BLOCK];

static int read_block(const struct lfs_config *c, lfs_block_t block, lfs_off_t at, void *to, lfs_size_t size) {
  return !memcpy(to, flash[block] + at, size);
}
static int program(const struct lfs_config *c, lfs_block_t block, lfs_off_t at, const void *from, lfs_size_t size) {
  return !memcpy(flash[block] + at, from, size);
}
static int erase(const struct lfs_config *c, lfs_block_t block) { return !memset(flash[block], 0xff, BLOCK); }
static int flush(const struct lfs_config *c) { return 0; }

int main(void) {
  struct lfs_config config = {.read = read_block, .prog = program, .erase = erase, .sync = flush,
                              .read_size = 16, .prog_size = 16, .block_size = BLOCK, .block_count = BLOCKS,
                              .block_cycles = 50, .cache_size = 64, .lookahead_size = 16};
  lfs_t fs;
  lfs_file_t file;
  if (lfs_format(&fs, &config) || lfs_mount(&fs, &config) || lfs_mkdir(&fs, "logs")) return 1;
  for (int n = 0; n < 40; n++) {
    char name[24], moved[24];
    snprintf(name, sizeof name, "f%d", n % 7);
    snprintf(moved, sizeof moved, "logs/%d", n % 11);
    if (lfs_file_open(&fs, &file, name, LFS_O_RDWR | LFS_O_CREAT | LFS_O_APPEND)) return 2;
    for (int k = 0; k < 9 * n; k++) lfs_file_write(&fs, &file, moved, 5);
    if (n % 4 == 0) lfs_file_truncate(&fs, &file, 10 * n + 8);
    lfs_file_seek(&fs, &file, 1, LFS_SEEK_SET);
    char start[4] = {0};
    int count = lfs_file_read(&fs, &file, start, 3);
    printf("%d %s %d\n", count, start, lfs_file_close(&fs, &file));
    printf("%d\n", n % 3 ? lfs_rename(&fs, name, moved) : n % 2 ? lfs_remove(&fs, name) : lfs_setattr(&fs, name, 1, "a", 1));
  }
  lfs_dir_t folder;
  struct lfs_info entry;
  if (lfs_dir_open(&fs, &folder, "logs")) return 3;
  while (lfs_dir_read(&fs, &folder, &entry) > 0) printf("%s %d\n", entry.name, (int)entry.size);
  lfs_dir_close(&fs, &folder);
  printf("%d\n", (int)lfs_fs_size(&fs));
  return lfs_unmount(&fs);
}
