"""Writes the costliest files that stay within pinctl's limits, as hostile/NAME, for the benchmark."""

import json
import struct
from pathlib import Path

from messages import batch

SIZE = (16 << 20) - 4096
TEXT_SIZE = (4 << 20) - 4096
ADDRESS = "0x" + "11" * 20
MARKS = "\u0301\u0316"


def count(number):
    return bytes([number]) if number < 0xFD else compact(number)


def compact(number):
    if number < 1 << 16:
        return b"\xfd" + struct.pack("<H", number)
    return b"\xfe" + struct.pack("<I", number)


def field(key, value):
    return count(len(key)) + key + count(len(value)) + value


def psbt(inputs, outputs):
    """Version 2, from the fields of each map."""
    head = field(b"\xfb", b"\2\0\0\0") + field(b"\2", b"\2\0\0\0")
    head += field(b"\4", count(len(inputs))) + field(b"\5", count(len(outputs)))
    return b"psbt\xff" + b"".join(part + b"\0" for part in [head, *inputs, *outputs])


def coin(more=b""):
    return field(b"\x0e", bytes(32)) + field(b"\x0f", bytes(4)) + more


def output(script, more=b""):
    return field(b"\3", bytes(8)) + field(b"\4", script) + more


def taproot_path(index):
    return field(b"\7" + bytes(32), b"\0\1\2\3\4" + struct.pack("<II", 1, index))


def call(data):
    return json.dumps({"to": ADDRESS, "chainId": 1, "data": "0x" + data})


def message(kind, value, more_types=None):
    types = {"M": [{"name": "a", "type": kind}]} | (more_types or {})
    whole = {"types": types, "primaryType": "M", "domain": {}, "message": {"a": value}}
    return json.dumps(whole, ensure_ascii=False)


def tangled_types():
    """Each refers to all the others, and so is hashed with all of them."""
    names = [f"T{number:099}" for number in range(44)]
    fields = [{"name": name, "type": name + "[]"} for name in names]
    empty = {name: [] for name in names}
    return message(names[0], {name: [empty] for name in names}, dict.fromkeys(names, fields))


def repeated(text, size=TEXT_SIZE):
    return text * (size // len(text.encode()))


def paths(number):
    keys = (b"\6" + index.to_bytes(33, "big") for index in range(number))
    return b"".join(field(key, bytes(4)) for key in keys)


FILES = {
    "outputs": psbt([coin()] * 25_000, [output(b"\xa9\x14" + bytes(20) + b"\x87")] * 25_000),
    "taproot-paths": psbt(
        [coin()], [output(b"\x51\x20" + bytes(32), taproot_path(i)) for i in range(10_000)]
    ),
    "fields": psbt([coin(paths(399_000))], []),
    "script": psbt([coin()], [output(bytes(1 << 20))]),
    "witness": psbt([coin(field(b"\x08", count(SIZE) + bytes(SIZE)))], []),
    "marks-in-keys": json.dumps({MARKS * (SIZE // 16) + end: 1 for end in "ab"}, ensure_ascii=False),
    "json-values": json.dumps([{"to": "x" * 100}] * 124_000),
    "json-string": json.dumps({"a": repeated("c1c1c1c1c1c1c1c1 ")}),
    "call-data": call("ab" * (2 << 20)),
    "batch": json.dumps(batch(2_500)),
    "message-numbers": message("uint256[]", [hex(2**256 - 1)] * 24_990),
    "message-addresses": message("address[]", [ADDRESS] * 24_990),
    "message-string": message("string", repeated(MARKS, SIZE)),
    "message-bytes": message("bytes", "0x" + repeated("ab", SIZE)),
    "message-types": tangled_types(),
    "line-ends": repeated("\n", SIZE),
    "hex-words": repeated("c1c1c1c1c1c1c1c1 "),
    "hex": repeated("c1", SIZE),
    "spaces": repeated("\u00a0", SIZE),
    "base43": "Z" * (128 << 10),
    "look-alikes": repeated("p\u0430y "),
    "marks": "a" + repeated(MARKS),
}

Path("hostile").mkdir(exist_ok=True)
for name, content in FILES.items():
    Path("hostile", name).write_bytes(content if isinstance(content, bytes) else content.encode())
