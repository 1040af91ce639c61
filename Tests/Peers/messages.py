"""Has eth-account and eth-abi encode values of random types.

Usage: messages.py random SEED COUNT    writes N.message, N.call and N.abi, and in N.expected
                                        the message's hashes and the call's arguments
       messages.py batch COUNT          prints a Safe's message with so many transfers
"""

import json
import random
import sys
from pathlib import Path

import eth_abi
from eth_account.messages import encode_typed_data
from eth_utils import keccak, to_checksum_address

ZERO = "0x" + "00" * 20
USDC = "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"
MULTI_SEND = "0x9641d764fc13c8B624c04430C7356C1C7C8102e2"


class Shape:
    """A random type, with its name in a message and in an ABI."""

    def __init__(self, dice, structs, depth=0):
        self.dice = dice
        kinds = ["uint", "int", "bytesN", "address", "bool", "bytes", "string"]
        nested = ["list", "struct"] * 3 if depth < 4 else []
        self.kind = dice.choice(kinds + nested) if depth else "struct"
        self.size = dice.randint(1, 32)
        if self.kind == "list":
            self.item, self.count = Shape(dice, structs, depth + 1), dice.choice(["", "", 1, 2])
            self.name, self.abi = (f"{name}[{self.count}]" for name in self.item.names())
        elif self.kind == "struct":
            self.fields = [Shape(dice, structs, depth + 1) for _ in range(dice.randint(1, 4))]
            self.name = f"{dice.choice('AZaz')}Struct{len(structs)}"
            self.abi = f"({','.join(field.abi for field in self.fields)})"
            structs[self.name] = [
                {"name": f"f{index}", "type": field.name} for index, field in enumerate(self.fields)
            ]
        else:
            bits = 8 * self.size
            sized = {"uint": f"uint{bits}", "int": f"int{bits}", "bytesN": f"bytes{self.size}"}
            self.name = self.abi = sized.get(self.kind, self.kind)

    def names(self):
        return self.name, self.abi

    def value(self):
        """As eth-abi takes it, as a message has it, and as pinctl must print it."""
        dice, bits = self.dice, 8 * self.size
        if self.kind in ("list", "struct"):
            is_list = self.kind == "list"
            parts = [self.item] * (self.count or dice.randint(0, 3)) if is_list else self.fields
            values = [part.value() for part in parts]
            raw, written, shown = ([value[form] for value in values] for form in range(3))
            return raw, written if is_list else {f"f{i}": v for i, v in enumerate(written)}, shown
        if self.kind in ("uint", "int"):
            number = dice.choice([0, 2**bits - 1, dice.getrandbits(bits)])
            number -= 2 ** (bits - 1) if self.kind == "int" else 0
            forms = [number, str(number)] + ([hex(number)] if number >= 0 else [])
            return number, dice.choice(forms), str(number)
        if self.kind == "bool":
            flag = dice.random() < 0.5
            return flag, flag, str(flag).lower()
        if self.kind == "string":
            text = "".join(dice.choices('ab "\\\n\0é漢🚀', k=dice.randint(0, 40)))
            return text, text, text
        if self.kind == "address":
            address = to_checksum_address(dice.randbytes(20))
            return address, dice.choice([address, address.lower()]), address
        raw = dice.randbytes(self.size if self.kind == "bytesN" else dice.choice([0, 31, 32, 70]))
        return raw, "0x" + raw.hex(), "0x" + raw.hex()


def write_random(dice, name):
    structs = {}
    shape = Shape(dice, structs)
    raw, written, shown = shape.value()
    parts = {"name": "é", "version": "1", "chainId": 10, "verifyingContract": USDC}
    domain = {key: value for key, value in parts.items() if dice.random() < 0.7}
    message = {"types": structs, "primaryType": shape.name, "domain": domain, "message": written}
    signable = encode_typed_data(full_message=message)
    data = keccak(text="f" + shape.abi)[:4] + eth_abi.encode([f.abi for f in shape.fields], raw)
    hashes = [signable.header, signable.body, keccak(b"\x19\x01" + signable.header + signable.body)]
    files = {
        "message": json.dumps(message, ensure_ascii=dice.random() < 0.5),
        "call": json.dumps({"to": USDC, "chainId": 1, "data": "0x" + data.hex()}),
        "abi": "f" + shape.abi,
        "expected": json.dumps(["0x" + part.hex() for part in hashes]) + json.dumps(shown),
    }
    for ending, text in files.items():
        Path(f"{name}.{ending}").write_text(text)


def batch(count):
    calls = b""
    for number in range(1, count + 1):
        data = b"\xa9\x05\x9c\xbb" + eth_abi.encode(
            ["address", "uint256"], [keccak(number)[:20], number * 10**6]
        )
        calls += b"\0" + bytes.fromhex(USDC[2:]) + bytes(32) + len(data).to_bytes(32, "big") + data
    data = keccak(text="multiSend(bytes)")[:4] + eth_abi.encode(["bytes"], [calls])
    fields = [
        ("to", "address", MULTI_SEND),
        ("value", "uint256", 0),
        ("data", "bytes", "0x" + data.hex()),
        ("operation", "uint8", 1),
        *((name, "uint256", 0) for name in ("safeTxGas", "baseGas", "gasPrice")),
        *((name, "address", ZERO) for name in ("gasToken", "refundReceiver")),
        ("nonce", "uint256", 7),
    ]
    return {
        "types": {"SafeTx": [{"name": name, "type": kind} for name, kind, _ in fields]},
        "primaryType": "SafeTx",
        "domain": {"chainId": 1, "verifyingContract": "0x" + "55" * 20},
        "message": {name: value for name, _, value in fields},
    }


if __name__ == "__main__":
    if sys.argv[1] == "batch":
        print(json.dumps(batch(int(sys.argv[2]))))
    else:
        seeded = random.Random(int(sys.argv[2]))
        for count in range(int(sys.argv[3])):
            write_random(seeded, count)
