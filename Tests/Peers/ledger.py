"""Writes a ledger of many signed payments, by docs/formats.md alone.

Usage: ledger.py DATA_FOLDER PHRASE_FILE COUNT
"""

import ctypes
import hashlib
import os
import struct
import sys
from pathlib import Path

sodium = ctypes.CDLL("libsodium.so")
size = ctypes.c_ulonglong


def digest(message, key=b"", length=32):
    return hashlib.blake2b(message, key=key, digest_size=length).digest()


def wallet_key(slot, phrase):
    hashed, key = ctypes.create_string_buffer(32), ctypes.create_string_buffer(32)
    salt, memory = digest(slot[:32], length=16), ctypes.c_size_t(19 << 20)
    assert sodium.crypto_pwhash(hashed, size(32), phrase, size(len(phrase)), salt, size(2), memory, 2) == 0
    sealer = digest(b"pinctl seed slot", hashed.raw)
    opening = sodium.crypto_aead_xchacha20poly1305_ietf_decrypt
    assert opening(key, None, None, slot[56:104], size(48), None, size(0), slot[32:56], sealer) == 0
    return key.raw


def record(number, plain, key):
    nonce, context = os.urandom(24), struct.pack(">Q", number)
    box = ctypes.create_string_buffer(len(plain) + 16)
    sealing = sodium.crypto_aead_xchacha20poly1305_ietf_encrypt
    sealing(box, None, plain, size(len(plain)), context, size(8), None, nonce, key)
    length = struct.pack(">I", 96 + len(plain))
    body = b"pinctlM\x01" + length + context + nonce + box.raw + length
    return nonce[:16], body + digest(body)


def text(words):
    return struct.pack(">I", len(words)) + words.encode()


def optional(*all_words):
    return b"".join(b"\0" if words is None else b"\1" + text(words) for words in all_words)


def payment(index):
    amount = str(10**15 + index * 10**9)
    paid = text("send") + optional(amount, "ETH") + b"\1\x12" + optional(f"0x{index % 1000:040d}", "rent", None)
    fee = text("fee") + optional("630000000000000", "ETH") + b"\1\x12" + optional(None, None, None)
    start = b"\0" + struct.pack(">Q", 1_700_000_000 + 60 * index) + optional("main") + text(os.urandom(32).hex())
    exclusion = struct.pack(">I", 1) + os.urandom(16) + optional(None)
    parts = optional("1") + struct.pack(">I", 2) + paid + fee
    return start + parts + optional(None, f"invoice {index}", None) + exclusion


folder, phrase = Path(sys.argv[1]), Path(sys.argv[2]).read_bytes().strip()
key = digest(b"pinctl payments", wallet_key((folder / "keys").read_bytes()[8:], phrase))
with open(folder / "payments", "wb") as ledger:
    for index in range(int(sys.argv[3])):
        payment_id, first = record(2 * index + 1, payment(index), key)
        outcome = b"\1" + payment_id + b"\1" + optional("0x" + os.urandom(32).hex())
        ledger.write(first + record(2 * index + 2, outcome, key)[1])
