// Argon2id reads its memory at random, so with 4 KiB pages much of its time goes to TLB misses.
// libsodium offers no allocator hook, but it is the only caller that maps with MAP_POPULATE.
#define _GNU_SOURCE
#include <stddef.h>
#include <sys/mman.h>

// Weak, so that a build without --wrap still links.
__attribute__((weak)) void *__real_mmap(void *, size_t, int, int, int, off_t);

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  const int wanted = MAP_ANONYMOUS | MAP_POPULATE;
  if ((flags & wanted) != wanted) return __real_mmap(address, size, protection, flags, file, offset);
  void *memory = __real_mmap(address, size, protection, flags & ~MAP_POPULATE, file, offset);
  if (memory != MAP_FAILED) {
    // Both are only advice. The second keeps the old speed where huge pages are off.
    madvise(memory, size, MADV_HUGEPAGE);
    madvise(memory, size, MADV_POPULATE_WRITE);
  }
  return memory;
}
