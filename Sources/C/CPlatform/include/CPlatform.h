// What Swift cannot do itself: variadic and GNU-only calls, and signal handlers.
#pragma once
#include <pthread.h>
#include <spawn.h>
#include <stdbool.h>
#include <stddef.h>

/// The program's `argv`, which ends in NULL.
char **platform_arguments(void);
int platform_forbid_dumps(void);
int platform_adopt_orphans(void);
int platform_pipe(int ends[2]);
int platform_memfd(void);
int platform_seal(int descriptor);
int platform_spawn_close_from(posix_spawn_file_actions_t *actions, int first);
int platform_spawn_in(posix_spawn_file_actions_t *actions, const char *folder);
int platform_peer_user(int socket, unsigned *user);
/// Whether that path is on a tmpfs.
bool platform_is_in_memory(const char *path);
// How many this process may run on.
int platform_core_count(void);
bool platform_holds(const void *whole, size_t size, const void *part, size_t part_size);

/// Notes SIGINT, SIGTERM and SIGHUP instead of dying from them.
void platform_catch_interrupts(bool even_if_ignored);
/// The signal that was noted, or 0.
int platform_interrupt(void);
void platform_catch_hangups(void);
int platform_take_hangup(void);

/// Turns echo and line editing off until `terminal_release`, or a signal that stops or ends us.
int terminal_capture(int descriptor);
void terminal_release(bool flush);
/// Sets the text that undoes whatever is on the screen, written whenever the terminal is released.
void terminal_set_undo_text(const char *text);
void terminal_write_undo_text(void);
/// Whether a suspension has wiped the screen since the last call.
bool terminal_was_resumed(void);
/// Waits for input: 1 if there is some, 2 if only `other` has, 0 on time-out, -1 after a resume or a resize.
int terminal_wait(int milliseconds, int other);
/// Whether we run where the terminal would not stop us for using it from the background.
bool terminal_ignores_job_control(void);
/// Of the real terminal behind `/dev/tty`.
int terminal_device_number(int descriptor, unsigned *device_major, unsigned *device_minor);
/// Waits for a lock that lasts until the descriptor is closed. If there can be none, it just returns.
void terminal_lock_byte(int descriptor, long offset);
