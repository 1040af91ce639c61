"""Has eth-account write keystores and sign, and eth-tester be a chain.

Usage: signing.py keystore KDF COST     prints a keystore with the password in the file `password`
       signing.py random SEED COUNT     writes N.file, N.options, and in `expected` each signature
       signing.py sign KEYSTORE FILE    prints a JSON transaction, signed
       signing.py chain SIGNED...       prints for each what its sender lost and its recipient got
"""

import json
import random
import sys
from pathlib import Path

from eth_account import Account
from eth_account.messages import encode_defunct
from ethereum import random_fields, unsigned_bytes
from messages import Shape, batch

KEY = bytes.fromhex("0007" * 16)


def random_transaction(dice):
    fields = random_fields(dice)
    while fields.get("type") == 3:
        fields = random_fields(dice)
    if fields.get("type") != 4 and dice.random() < 0.2:
        del fields["to"]
    signed = Account.sign_transaction(fields, KEY).raw_transaction
    quantities = {name: hex(value) for name, value in fields.items() if isinstance(value, int)}
    forms = [json.dumps(fields), json.dumps(fields | quantities), "0x" + unsigned_bytes(fields).hex()]
    return dice.choice([*(form.encode() for form in forms), unsigned_bytes(fields)]), "", signed


def random_message(dice):
    structs = {}
    shape = Shape(dice, structs)
    message = {"types": structs, "primaryType": shape.name, "domain": {"name": "x"}}
    message = dice.choice([message | {"message": shape.value()[1]}, batch(dice.randint(0, 3))])
    signed = Account.sign_typed_data(KEY, full_message=message)
    return json.dumps(message).encode(), "", signed.signature


def random_text(dice):
    text = dice.choice(["0xdead", "Sign in\r\n", "\ufeffé漢 \n"]) * dice.choice([1, 2, 30])
    signed = Account.sign_message(encode_defunct(primitive=text.encode()), KEY)
    return text.encode(), "--message", signed.signature


def write_random(dice, count):
    expected = ""
    for name in range(count):
        make = dice.choice([random_transaction] * 3 + [random_message, random_text])
        content, options, signed = make(dice)
        Path(f"{name}.file").write_bytes(content)
        Path(f"{name}.options").write_text(options)
        expected += f"0x{bytes(signed).hex()}\n"
    Path("expected").write_text(expected)


def send(paths):
    from eth_tester import EthereumTester

    chain, sender = EthereumTester(), Account.from_key(KEY).address
    rich = chain.get_accounts()[0]
    chain.send_transaction({"from": rich, "to": sender, "value": 10**19, "gas": 21_000})
    for path in paths:
        before, signed = chain.get_balance(sender), json.loads(Path(path).read_text())
        assert chain.send_raw_transaction(signed["transaction"]) == signed["hash"]
        receipt = chain.get_transaction_receipt(signed["hash"])
        recipient = receipt["contract_address"] or receipt["to"]
        lost = before - chain.get_balance(sender)
        print(receipt["status"], lost, chain.get_balance(recipient), chain.get_code(recipient))


if sys.argv[1] == "keystore":
    password = Path("password").read_text()
    print(json.dumps(Account.encrypt(KEY, password, kdf=sys.argv[2], iterations=int(sys.argv[3]))))
elif sys.argv[1] == "sign":
    keystore, fields = (json.loads(Path(path).read_text()) for path in sys.argv[2:4])
    key = Account.decrypt(keystore, Path("password").read_text())
    print(Account.sign_transaction(fields, key).raw_transaction.to_0x_hex())
elif sys.argv[1] == "chain":
    send(sys.argv[2:])
else:
    write_random(random.Random(int(sys.argv[2])), int(sys.argv[3]))
