#define _GNU_SOURCE
#include "CPlatform.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/vfs.h>
#include <unistd.h>

// Swift's runtime aborts in a constructor of its own if it cannot read this link. The priority puts
// this one first. Waits need the boot id and helpers the program's path, so there is no going on.
__attribute__((constructor(101))) static void require_proc(void) {
  static const char message[] =
      "Error: /proc is not mounted, and pinctl cannot run without it.\n"
      "Hint: Mount it with 'mount -t proc proc /proc'.\n";
  char first_byte;
  if (readlink("/proc/self/exe", &first_byte, 1) >= 0) return;
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  _exit(74);
}

// Swift reads the arguments from /proc/self/cmdline, and takes a failure to do so for no arguments.
// glibc hands them to each constructor.
static char **arguments;

__attribute__((constructor)) static void keep_arguments(int count, char **values) {
  (void)count;
  arguments = values;
}

char **platform_arguments(void) { return arguments; }

int platform_forbid_dumps(void) {
  const struct rlimit none = {0, 0};
  return setrlimit(RLIMIT_CORE, &none) | prctl(PR_SET_DUMPABLE, 0);
}

int platform_adopt_orphans(void) { return prctl(PR_SET_CHILD_SUBREAPER, 1); }

int platform_pipe(int ends[2]) { return pipe2(ends, O_CLOEXEC); }

int platform_memfd(void) { return memfd_create("pinctl", MFD_CLOEXEC | MFD_ALLOW_SEALING); }

int platform_seal(int descriptor) {
  return fcntl(descriptor, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL);
}

int platform_spawn_close_from(posix_spawn_file_actions_t *actions, int first) {
  return posix_spawn_file_actions_addclosefrom_np(actions, first);
}

int platform_spawn_in(posix_spawn_file_actions_t *actions, const char *folder) {
  return posix_spawn_file_actions_addchdir_np(actions, folder);
}

int platform_peer_user(int socket, unsigned *user) {
  struct ucred peer = {0};
  socklen_t size = sizeof peer;
  int result = getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
  *user = peer.uid;
  return result;
}

bool platform_is_in_memory(const char *path) {
  struct statfs system;
  return statfs(path, &system) == 0 && system.f_type == TMPFS_MAGIC;
}

int platform_core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool platform_holds(const void *whole, size_t size, const void *part, size_t part_size) {
  return memmem(whole, size, part, part_size) != NULL;
}

static volatile sig_atomic_t interrupt;

static void note_interrupt(int number) { interrupt = number; }

void platform_catch_interrupts(bool even_if_ignored) {
  const struct sigaction action = {.sa_handler = note_interrupt};
  const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    struct sigaction before;
    sigaction(numbers[i], NULL, &before);
    if (even_if_ignored || before.sa_handler != SIG_IGN) sigaction(numbers[i], &action, NULL);
  }
}

int platform_interrupt(void) { return interrupt; }

static volatile sig_atomic_t has_hangup;

static void note_hangup(int number) { has_hangup = number; }

void platform_catch_hangups(void) {
  const struct sigaction action = {.sa_handler = note_hangup};
  sigaction(SIGHUP, &action, NULL);
}

int platform_take_hangup(void) {
  if (!has_hangup) return 0;
  has_hangup = 0;
  return 1;
}
