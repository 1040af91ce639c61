"""Starts ksecretd as KWallet's PAM module does at login, so that its wallet opens with no prompt.

Usage: pam_login.py PROGRAM
"""

import os
import socket
import sys

HASH_SIZE = 56

hash_reader, hash_writer = os.pipe()
os.write(hash_writer, bytes(range(1, HASH_SIZE + 1)))

# It then accepts one connection, which gives it the session's variables. Ours gives none.
listener = socket.socket(socket.AF_UNIX)
listener.bind(f"\0pinctl-test-{os.getpid()}")
listener.listen()
with socket.socket(socket.AF_UNIX) as session:
    session.connect(listener.getsockname())

descriptors = [hash_reader, listener.fileno()]
for descriptor in descriptors:
    os.set_inheritable(descriptor, True)
os.environ["PAM_KWALLET5_LOGIN"] = "1"
os.execv(sys.argv[1], [sys.argv[1], "--pam-login", *map(str, descriptors)])
