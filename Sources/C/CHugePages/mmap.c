// Argon2id reads its memory at random, so with 4 KiB pages much of its time goes to TLB misses and
// to the kernel. libsodium offers no allocator hook, but it alone maps with MAP_POPULATE.
#define _GNU_SOURCE
#include "CHugePages.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>

// Weak, so that a build without --wrap still links.
__attribute__((weak)) void *__real_mmap(void *, size_t, int, int, int, off_t);
__attribute__((weak)) int __real_munmap(void *, size_t);

// pinctl runs one hash at a time.
static struct {
  char *start;
  size_t size;
  pthread_t thread;
  bool is_in_use;
} region;

// Clearing the pages is a tenth of the work, and another core can do it ahead of the hash.
// It is only advice: a page that it does not reach is faulted in as usual.
static void *populate(void *unused) {
  const size_t step = 2 << 20;
  for (size_t done = 0; done + step <= region.size; done += step) {
    madvise(region.start + done, step, MADV_POPULATE_WRITE);
  }
  return unused;
}

// If it fails, libsodium gets its memory in the usual way, or reports that there is none.
void hash_memory_prepare(size_t size) {
  if (!__real_mmap || region.start) return;
  void *memory = __real_mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return;
  madvise(memory, size, MADV_HUGEPAGE);
  region.start = memory;
  region.size = size;
  // Signals must go on reaching the main thread.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  if (pthread_create(&region.thread, NULL, populate, NULL) != 0) {
    region.start = NULL;
    __real_munmap(memory, size);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  const int wanted = MAP_ANONYMOUS | MAP_POPULATE;
  if ((flags & wanted) == wanted) {
    hash_memory_prepare(size);
    if (region.start && region.size == size && !region.is_in_use) {
      region.is_in_use = true;
      return region.start;
    }
  }
  return __real_mmap(address, size, protection, flags, file, offset);
}

int __wrap_munmap(void *address, size_t size) {
  if (region.start && address == region.start) {
    pthread_join(region.thread, NULL);
    region.start = NULL;
    region.is_in_use = false;
  }
  return __real_munmap(address, size);
}
