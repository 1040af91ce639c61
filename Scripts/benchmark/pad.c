// Prints the milliseconds from Enter on the PIN pad to "accepted". It starts typing after a second, with
// GAP milliseconds between the digits and PAUSE before Enter.
// Usage: pad GAP PAUSE PIN COMMAND...
#define _GNU_SOURCE
#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double milliseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static void read_until(int terminal, const char *text) {
  static char seen[1 << 16];
  for (size_t size = 0; !memmem(seen, size, text, strlen(text));) {
    const ssize_t added = read(terminal, seen + size, sizeof seen - size);
    if (added <= 0) exit(1);
    size += added;
  }
}

int main(int argc, char **argv) {
  if (argc < 5) return 1;
  int terminal;
  if (forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 80}) == 0) {
    setenv("TERM", "xterm", 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    execvp(argv[4], argv + 4);
    return 1;
  }
  read_until(terminal, "Type or click");
  sleep(1);
  for (const char *digit = argv[3]; *digit; digit++) {
    dprintf(terminal, "%c", *digit);
    usleep(atoi(argv[digit[1] ? 1 : 2]) * 1000);
  }
  const double start = milliseconds();
  dprintf(terminal, "\r");
  read_until(terminal, "accepted");
  printf("%.1f\n", milliseconds() - start);
  return wait(NULL) < 0;
}
