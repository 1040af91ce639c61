"""A PIN behind pam_faillock, in a PAM configuration of its own under HOME.

Usage: faillock.py init|unlock, with the PIN on standard input
"""

import ctypes
import os
import pwd
import sys
from pathlib import Path

home, pin = Path.home(), sys.stdin.readline().strip()
if sys.argv[1] == "init":
    (home / "tally").mkdir()
    (home / "pin").write_text(pin)
    (home / "check").write_text(f"""#!/bin/sh\n[ "$(/usr/bin/tr -d '\\0')" = "$(/bin/cat {home}/pin)" ]\n""")
    (home / "check").chmod(0o700)
    lock = f"dir={home}/tally conf=/dev/null deny=3 even_deny_root unlock_time=600 nodelay"
    (home / "app").write_text(
        f"auth requisite pam_faillock.so preauth {lock}\n"
        f"auth [success=1 default=bad] pam_exec.so expose_authtok quiet {home}/check\n"
        f"auth [default=die] pam_faillock.so authfail {lock}\n"
        f"auth sufficient pam_faillock.so authsucc {lock}\n"
    )
    sys.exit()

pam, libc = ctypes.CDLL("libpam.so.0"), ctypes.CDLL(None)
libc.calloc.restype = libc.strdup.restype = ctypes.c_void_p
Replies = ctypes.POINTER(ctypes.c_void_p)


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_void_p, Replies, ctypes.c_void_p)
def converse(count, _messages, replies, _data):
    """Each reply is a pointer and a number, and PAM frees them."""
    replies[0] = libc.calloc(count, 16)
    for index in range(count):
        ctypes.cast(replies[0], Replies)[2 * index] = libc.strdup(pin.encode())
    return 0


conversation = (ctypes.c_void_p * 2)(ctypes.cast(converse, ctypes.c_void_p), None)
handle, user = ctypes.c_void_p(), pwd.getpwuid(os.getuid()).pw_name.encode()
pam.pam_start_confdir(b"app", user, conversation, bytes(home), ctypes.byref(handle))
sys.exit(pam.pam_authenticate(handle, 0))
