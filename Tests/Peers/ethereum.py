"""Has eth-account build or sign Ethereum transactions.

Usage: ethereum.py random SEED COUNT    writes N.tx, and in N.expected what pinctl must say of it
       ethereum.py sign KEY_FILE JSON_FILE    prints the recipient and value of what it signed
       ethereum.py web3 KEY_FILE JSON_FILE    prints the value that web3.py signs
"""

import json
import random
import sys
from pathlib import Path

import rlp
from eth_account import Account
from eth_account._utils.legacy_transactions import (
    serializable_unsigned_transaction_from_dict,
)
from eth_account.typed_transactions import TypedTransaction
from eth_utils import keccak, to_checksum_address
from hexbytes import HexBytes


def random_fields(dice):
    def number(bits):
        return dice.getrandbits(dice.randint(1, bits))

    def address():
        return to_checksum_address(dice.randbytes(20))

    kind = dice.randint(0, 4)
    fields = {
        "chainId": number(40) + 1,
        "nonce": number(32),
        "to": address(),
        "value": number(256),
        "gas": number(40),
        "data": "0x" + dice.randbytes(dice.choice([0, 1, 60, 300])).hex(),
    }
    if kind < 2:
        fields["gasPrice"] = number(90)
    else:
        fields |= {"maxFeePerGas": number(90), "maxPriorityFeePerGas": number(30)}
    if kind > 0:
        slots = ["0x" + dice.randbytes(32).hex()]
        fields["type"] = kind
        fields["accessList"] = [{"address": address(), "storageKeys": slots}]
    if kind == 3:
        fields["maxFeePerBlobGas"] = number(60)
        fields["blobVersionedHashes"] = ["0x01" + dice.randbytes(31).hex()] * 2
    if kind == 4:
        signature = {"yParity": 1, "r": number(255), "s": number(255)}
        fields["authorizationList"] = [
            {"chainId": 1, "address": address(), "nonce": 3} | signature
        ]
    return fields


def unsigned_bytes(fields):
    """eth-account gives only the hash of these, so they are cut from what it signs."""
    signed = bytes(Account.sign_transaction(fields, b"\x01" * 32).raw_transaction)
    if "type" in fields:
        return signed[:1] + rlp.encode(rlp.decode(signed[1:])[:-3])
    return rlp.encode(rlp.decode(signed)[:-3] + [fields["chainId"], 0, 0])


def write_random(dice, name):
    fields = random_fields(dice)
    raw = unsigned_bytes(fields)
    signing_hash = bytes(serializable_unsigned_transaction_from_dict(fields).hash())
    assert keccak(raw) == signing_hash
    is_json = dice.random() < 0.4
    rlp_form = dice.choice([raw, f"0x{raw.hex()}\n".encode()])
    Path(f"{name}.tx").write_bytes(json.dumps(fields).encode() if is_json else rlp_form)

    price = fields.get("gasPrice", fields.get("maxFeePerGas"))
    tip = fields.get("maxPriorityFeePerGas")
    blob_gas = 2**17 * len(fields.get("blobVersionedHashes", []))
    blob_fee = blob_gas * fields.get("maxFeePerBlobGas", 0)
    expected = {
        "kind": "ethereum",
        "type": fields.get("type", 0),
        "chain_id": str(fields["chainId"]),
        "nonce": str(fields["nonce"]),
        "to": fields["to"],
        "value": str(fields["value"]),
        "max_fee": str(fields["gas"] * price + blob_fee),
        "gas_price": str(price),
        "tip": None if tip is None else str(tip),
        "data": fields["data"],
        "signing_hash": None if is_json else "0x" + signing_hash.hex(),
        "call": None,
        "calls": [],
        "token": None,
        "payee": None,
    }
    Path(f"{name}.expected").write_text(json.dumps(expected))


def sign_with_web3(key, fields):
    """web3.py signs as it sends, so its provider only takes the bytes."""
    from web3 import Web3
    from web3.middleware import SignAndSendRawMiddlewareBuilder
    from web3.providers import BaseProvider

    sent = []

    class Offline(BaseProvider):
        def make_request(self, method, params):
            if method == "eth_sendRawTransaction":
                sent.append(params[0])
            answers = {"eth_chainId": "0x1", "eth_getBlockByNumber": {}}
            result = answers.get(method, "0x" + "00" * 32)
            return {"jsonrpc": "2.0", "id": 1, "result": result}

    web3, account = Web3(Offline()), Account.from_key(key)
    web3.middleware_onion.inject(SignAndSendRawMiddlewareBuilder.build(account), layer=0)
    web3.eth.send_transaction(fields | {"from": account.address})
    return TypedTransaction.from_bytes(HexBytes(sent[0])).as_dict()


if __name__ == "__main__":
    if sys.argv[1] == "web3":
        key, text = (Path(path).read_text() for path in sys.argv[2:4])
        print(sign_with_web3(key, json.loads(text))["value"])
    elif sys.argv[1] == "sign":
        key, text = (Path(path).read_text() for path in sys.argv[2:4])
        result = Account.sign_transaction(json.loads(text), key).raw_transaction
        decoded = TypedTransaction.from_bytes(result).as_dict()
        print(to_checksum_address(decoded["to"]), decoded["value"])
    else:
        seeded = random.Random(int(sys.argv[2]))
        for count in range(int(sys.argv[3])):
            write_random(seeded, count)
