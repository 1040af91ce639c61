"""Has embit and BDK describe multisig wallets, and embit build their PSBTs.

Usage: multisig.py random SEED COUNT   writes N.account, N.addresses, N.tx with honest change,
                                       N.forged with false change, and N.expected
       multisig.py large KEYS INPUTS   writes large.tx and large.account
"""

import json
import random
import sys
from pathlib import Path

import bdkpython as bdk
from embit import bip32, script
from embit.descriptor import Descriptor
from embit.psbt import PSBT, DerivationPath
from embit.transaction import Transaction, TransactionInput, TransactionOutput

WRAPPERS = ["sh({})", "wsh({})", "sh(wsh({}))"]


def random_key(dice):
    root = bip32.HDKey.from_seed(dice.randbytes(32))
    return f"[{root.my_fingerprint.hex()}/48h]{root.derive('m/48h').to_public()}"


def descriptor(wrapper, name, needed, keys, path="/<0;1>/*"):
    return wrapper.format(f"{name}({needed},{','.join(key + path for key in keys)})")


def derive(text, chain, index):
    return Descriptor.from_string(text).derive(index, branch_index=chain)


def fill(scope, address):
    scope.redeem_script = address.redeem_script()
    scope.witness_script = address.witness_script()
    for key in address.keys:
        path = DerivationPath(key.origin.fingerprint, key.origin.derivation)
        scope.bip32_derivations[key.get_public_key()] = path


def payment(dice, coins, change, signatures=0):
    spent = [TransactionOutput(10**8, coin.script_pubkey()) for coin in coins]
    parents = [
        Transaction(vin=[TransactionInput(dice.randbytes(32), 0)], vout=[output])
        for output in spent
    ]
    outputs = [
        TransactionOutput(10**7, script.Script(b"\x00\x14" + dice.randbytes(20))),
        TransactionOutput(len(coins) * 10**8 - 10**7 - 5000, change.script_pubkey()),
    ]
    inputs = [TransactionInput(parent.txid(), 0) for parent in parents]
    psbt = PSBT(Transaction(vin=inputs, vout=outputs))
    for scope, coin, parent in zip(psbt.inputs, coins, parents):
        fill(scope, coin)
        scope.non_witness_utxo = parent
        for key in coin.keys[:signatures]:
            scope.partial_sigs[key.get_public_key()] = dice.randbytes(71)
    fill(psbt.outputs[1], change)
    return psbt.serialize()


def bdk_addresses(text, count):
    parsed = bdk.Descriptor(text, bdk.NetworkKind.MAIN)
    return [str(parsed.derive_address(i, bdk.Network.BITCOIN)) for i in range(count)]


def write_random(dice, number):
    keys = [random_key(dice) for _ in range(dice.choice([2, 3, 3, 5, 15]))]
    wrapper, name = dice.choice(WRAPPERS), dice.choice(["multi", "sortedmulti"])
    needed = dice.randint(1, len(keys))
    text = descriptor(wrapper, name, needed, keys)
    receiving = descriptor(wrapper, name, needed, keys, "/0/*")
    addresses = [derive(text, 0, index).address() for index in range(3)]
    assert addresses == bdk_addresses(receiving, 3)
    # BDK writes it with its checksum.
    with_checksum = str(bdk.Descriptor(receiving, bdk.NetworkKind.MAIN))
    Path(f"{number}.account").write_text(dice.choice([text, with_checksum]))
    Path(f"{number}.addresses").write_text("\n".join(addresses) + "\n")

    other_wrapper = dice.choice([other for other in WRAPPERS if other != wrapper])
    forgeries = [
        descriptor(wrapper, name, needed, keys[:-1] + [random_key(dice)]),
        descriptor(wrapper, name, needed % len(keys) + 1, keys),
        descriptor(other_wrapper, name, needed, keys),
    ]
    if name == "multi":
        forgeries.append(descriptor(wrapper, name, needed, keys[::-1]))
    forgery = forgeries[number % len(forgeries)]
    index, signatures = dice.randrange(100), dice.randint(0, needed)
    coins, change = [derive(text, 0, i) for i in range(2)], derive(text, 1, index)
    Path(f"{number}.tx").write_bytes(payment(dice, coins, change, signatures))
    if number % 5 == 4:
        forged = payment(dice, [coins[0], derive(forgery, 0, 0)], change)
    else:
        forged = payment(dice, coins, derive(forgery, 1, index))
    Path(f"{number}.forged").write_bytes(forged)
    expected = [[], f"1/{index}", {"have": signatures, "need": needed}]
    Path(f"{number}.expected").write_text(json.dumps(expected))


def write_large(key_count, input_count):
    dice = random.Random(1)
    keys = [random_key(dice) for _ in range(key_count)]
    text = descriptor("wsh({})", "sortedmulti", key_count, keys)
    coins = [derive(text, 0, index) for index in range(input_count)]
    Path("large.tx").write_bytes(payment(dice, coins, derive(text, 1, 0)))
    Path("large.account").write_text(text)


if sys.argv[1] == "large":
    write_large(int(sys.argv[2]), int(sys.argv[3]))
else:
    seeded = random.Random(int(sys.argv[2]))
    for count in range(int(sys.argv[3])):
        write_random(seeded, count)
