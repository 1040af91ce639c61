// Argon2id reads its memory at random, so with 4 KiB pages much of its time goes to TLB misses and
// to the kernel. libsodium offers no allocator hook, but it alone maps with MAP_POPULATE.
#define _GNU_SOURCE
#include "CHugePages.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <time.h>

// Weak, so that a build without --wrap still links.
__attribute__((weak)) void *__real_mmap(void *, size_t, int, int, int, off_t);
__attribute__((weak)) int __real_munmap(void *, size_t);

struct region {
  char *start;
  size_t size;
  pthread_t thread;
  bool is_in_use;
};

// One for the hash that counts, and one for a stale early hash beside it.
static struct region regions[2];
enum { region_count = sizeof regions / sizeof *regions };
static pthread_mutex_t regions_lock = PTHREAD_MUTEX_INITIALIZER;

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

// Clearing the pages is a tenth of the work, and another core can do it ahead of the hash.
// It is only advice: a page that it does not reach is faulted in as usual.
//
// An idle virtual machine may have given its free huge pages back to its host. Each then takes several
// times as long as the same size in small pages, and the rest is better taken in those.
static void *populate(void *argument) {
  const struct region *region = argument;
  const size_t step = 2 << 20;
  const double slow_milliseconds = 1.5;
  int slow_in_a_row = 0;
  bool wants_huge = true;
  for (size_t done = 0; done + step <= region->size; done += step) {
    if (wants_huge && slow_in_a_row == 3) {
      madvise(region->start + done, region->size - done, MADV_NOHUGEPAGE);
      wants_huge = false;
    }
    const double start = milliseconds();
    madvise(region->start + done, step, MADV_POPULATE_WRITE);
    slow_in_a_row = milliseconds() - start > slow_milliseconds ? slow_in_a_row + 1 : 0;
  }
  return NULL;
}

// Returns a region that no hash uses yet. Without one, libsodium gets its memory in the usual way, or reports
// that there is none. The caller has the lock.
static struct region *spare_region(size_t size) {
  struct region *region = NULL;
  for (int i = 0; i < region_count; i++) {
    if (regions[i].start && !regions[i].is_in_use) return regions[i].size == size ? &regions[i] : NULL;
    if (!regions[i].start) region = &regions[i];
  }
  if (!__real_mmap || !region) return NULL;
  void *memory = __real_mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  madvise(memory, size, MADV_HUGEPAGE);
  *region = (struct region){.start = memory, .size = size};
  // Signals must go on reaching the main thread.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  if (pthread_create(&region->thread, NULL, populate, region) != 0) {
    region->start = NULL;
    __real_munmap(memory, size);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return region->start ? region : NULL;
}

void hash_memory_prepare(size_t size) {
  pthread_mutex_lock(&regions_lock);
  spare_region(size);
  pthread_mutex_unlock(&regions_lock);
}

void hash_memory_release(void) {
  pthread_mutex_lock(&regions_lock);
  for (int i = 0; i < region_count; i++) {
    if (!regions[i].start || regions[i].is_in_use) continue;
    pthread_join(regions[i].thread, NULL);
    __real_munmap(regions[i].start, regions[i].size);
    regions[i] = (struct region){0};
  }
  pthread_mutex_unlock(&regions_lock);
}

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  const int wanted = MAP_ANONYMOUS | MAP_POPULATE;
  if ((flags & wanted) == wanted) {
    pthread_mutex_lock(&regions_lock);
    struct region *region = spare_region(size);
    if (region) region->is_in_use = true;
    pthread_mutex_unlock(&regions_lock);
    if (region) return region->start;
  }
  return __real_mmap(address, size, protection, flags, file, offset);
}

int __wrap_munmap(void *address, size_t size) {
  pthread_mutex_lock(&regions_lock);
  for (int i = 0; i < region_count; i++) {
    if (!address || regions[i].start != address) continue;
    pthread_join(regions[i].thread, NULL);
    regions[i] = (struct region){0};
  }
  pthread_mutex_unlock(&regions_lock);
  return __real_munmap(address, size);
}
