// Real handlers, not a signalfd: Ctrl-C must also work in the middle of a hash.
#define _GNU_SOURCE
#include "CPlatform.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static const int handled[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH};
enum { handled_count = sizeof handled / sizeof *handled };

static struct sigaction before[handled_count];
static struct termios original, without_echo;
static int terminal = -1;
static char undo_text[128];
static volatile sig_atomic_t resumed, needs_redraw;

static sigset_t handled_set(void) {
  sigset_t set;
  sigemptyset(&set);
  for (int i = 0; i < handled_count; i++) sigaddset(&set, handled[i]);
  return set;
}

static sigset_t hold_signals(void) {
  sigset_t set = handled_set(), previous;
  sigprocmask(SIG_BLOCK, &set, &previous);
  return previous;
}

// A background job does not own the screen, and touching it would stop the job again. On a terminal
// that is not our controlling one, as under `su -c`, there are no jobs.
static bool in_foreground(void) {
  const pid_t group = tcgetpgrp(terminal);
  return group == getpgrp() || group == -1;
}

bool terminal_ignores_job_control(void) {
  struct sigaction action;
  return sigaction(SIGTTOU, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

// Without job control nothing stops us, and no shell will put the terminal right after us.
static bool may_restore(void) { return in_foreground() || terminal_ignores_job_control(); }

int terminal_device_number(int descriptor, unsigned *device_major, unsigned *device_minor) {
  unsigned device = 0;
  const int result = ioctl(descriptor, TIOCGDEV, &device);
  *device_major = major(device);
  *device_minor = minor(device);
  return result;
}

void terminal_lock_byte(int descriptor, long offset) {
  struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
  while (fcntl(descriptor, F_SETLKW, &byte) != 0 && errno == EINTR) continue;
}

void terminal_write_undo_text(void) {
  const sigset_t previous = hold_signals();
  if (may_restore()) (void)!write(terminal, undo_text, strlen(undo_text));
  undo_text[0] = 0;
  sigprocmask(SIG_SETMASK, &previous, NULL);
}

// Flushing keeps half a PIN, or the rest of a paste, from reaching the shell.
static void restore(bool flush) {
  terminal_write_undo_text();
  if (may_restore()) tcsetattr(terminal, flush ? TCSAFLUSH : TCSADRAIN, &original);
}

static void handle(int number) {
  const int saved_errno = errno;
  if (number != SIGWINCH && number != SIGCONT) {
    restore(true);
    struct sigaction ours, standard = {.sa_handler = SIG_DFL};
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigaction(number, &standard, &ours);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    sigaction(number, &ours, NULL);
  }
  if (number != SIGWINCH) {
    if (in_foreground()) tcsetattr(terminal, TCSANOW, &without_echo);
    resumed = 1;
  }
  needs_redraw = 1;
  errno = saved_errno;
}

int terminal_capture(int descriptor) {
  // In the background this stops us until the shell hands over the terminal and its settings.
  if (tcdrain(descriptor) != 0 || tcgetattr(descriptor, &original) != 0) return -1;
  terminal = descriptor;
  without_echo = original;
  without_echo.c_lflag &= ~(ECHO | ECHONL | ICANON | IEXTEN);
  without_echo.c_lflag |= ISIG;
  without_echo.c_iflag &= ~ICRNL;
  without_echo.c_cc[VMIN] = 1;
  without_echo.c_cc[VTIME] = 0;
  const struct sigaction action = {.sa_handler = handle, .sa_mask = handled_set()};
  for (int i = 0; i < handled_count; i++) {
    sigaction(handled[i], NULL, &before[i]);
    if (before[i].sa_handler != SIG_IGN) sigaction(handled[i], &action, NULL);
  }
  return tcsetattr(terminal, TCSADRAIN, &without_echo);
}

void terminal_release(bool flush) {
  if (terminal < 0) return;
  const sigset_t previous = hold_signals();
  restore(flush);
  for (int i = 0; i < handled_count; i++) sigaction(handled[i], &before[i], NULL);
  terminal = -1;
  sigprocmask(SIG_SETMASK, &previous, NULL);
}

void terminal_set_undo_text(const char *text) {
  const sigset_t previous = hold_signals();
  strncpy(undo_text, text, sizeof undo_text - 1);
  sigprocmask(SIG_SETMASK, &previous, NULL);
}

bool terminal_was_resumed(void) {
  if (!resumed) return false;
  // After `bg` this stops us again, until `fg`.
  while (tcdrain(terminal) != 0 && errno == EINTR) continue;
  resumed = needs_redraw = 0;
  return true;
}

int terminal_wait(int milliseconds, int other) {
  const sigset_t previous = hold_signals();
  struct pollfd inputs[] = {{terminal, POLLIN, 0}, {other, POLLIN, 0}};
  const struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
  const int result = needs_redraw ? -1 : ppoll(inputs, 2, milliseconds < 0 ? NULL : &limit, &previous);
  needs_redraw = 0;
  sigprocmask(SIG_SETMASK, &previous, NULL);
  return result <= 0 ? result : inputs[0].revents ? 1 : 2;
}
