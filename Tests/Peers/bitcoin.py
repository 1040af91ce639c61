"""Has embit build PSBTs, and writes beside each what `pinctl inspect --json` must say of it.

Usage: bitcoin.py random SEED COUNT    writes N.tx, N.account and N.expected
       bitcoin.py large SIZE           writes large.tx and large.account, with SIZE inputs and outputs
"""

import json
import random
import sys
from pathlib import Path

from embit import bip32, script
from embit.networks import NETWORKS
from embit.psbt import PSBT, DerivationPath
from embit.transaction import Transaction, TransactionInput, TransactionOutput

KINDS = {
    "pkh({})": script.p2pkh,
    "sh(wpkh({}))": lambda key: script.p2sh(script.p2wpkh(key)),
    "wpkh({})": script.p2wpkh,
    "tr({})": script.p2tr,
}


class Wallet:
    def __init__(self, dice, descriptor):
        self.descriptor = descriptor
        self.root = bip32.HDKey.from_seed(dice.randbytes(32))
        self.account = self.root.derive("m/84h/0h/0h").to_public()
        self.chains = [self.account.child(0), self.account.child(1)]

    def script(self, chain, index):
        return KINDS[self.descriptor](self.chains[chain].child(index).key)

    def claim(self, scope, chain, index):
        key = self.chains[chain].child(index).key
        steps = bip32.parse_path("m/84h/0h/0h") + [chain, index]
        path = DerivationPath(self.root.my_fingerprint, steps)
        if self.descriptor == "tr({})":
            scope.taproot_bip32_derivations[key] = ([], path)
        else:
            scope.bip32_derivations[key] = path

    def account_file(self, network):
        key = self.account.to_base58(NETWORKS[network]["xpub"])
        return self.descriptor.format(key + "/<0;1>/*") + "\n"


def foreign_script(dice):
    start, size, end = dice.choice(
        [
            (b"\x76\xa9\x14", 20, b"\x88\xac"),
            (b"\xa9\x14", 20, b"\x87"),
            (b"\x00\x14", 20, b""),
            (b"\x00\x20", 32, b""),
            (b"\x51\x20", 32, b""),
        ]
    )
    return script.Script(start + dice.randbytes(size) + end)


def parent_paying(dice, output):
    return Transaction(vin=[TransactionInput(dice.randbytes(32), 0)], vout=[output])


def write_random(dice, name):
    wallet = Wallet(dice, dice.choice(list(KINDS)))
    network = dice.choice(["main", "test", "regtest"])
    coins = [
        TransactionOutput(dice.randrange(10**9, 10**12), wallet.script(0, index))
        for index in range(dice.randint(1, 3))
    ]
    parents = [parent_paying(dice, coin) for coin in coins]
    roles = dice.choices(["no", "verified", "claimed"], k=dice.randint(1, 4))
    outputs = [
        TransactionOutput(
            dice.randrange(10**8),
            wallet.script(1, index) if role == "verified" else foreign_script(dice),
        )
        for index, role in enumerate(roles)
    ]
    locktime = dice.choice([0, 800_000, 1_700_000_000])
    inputs = [TransactionInput(parent.txid(), 0) for parent in parents]
    psbt = PSBT(Transaction(vin=inputs, vout=outputs, locktime=locktime))
    psbt.version = dice.choice([None, 2])

    has_parents = wallet.descriptor == "pkh({})" or dice.random() < 0.5
    for index, scope in enumerate(psbt.inputs):
        wallet.claim(scope, 0, index)
        if has_parents:
            scope.non_witness_utxo = parents[index]
        else:
            scope.witness_utxo = coins[index]
        if wallet.descriptor == "sh(wpkh({}))":
            scope.redeem_script = script.p2wpkh(wallet.chains[0].child(index).key)
    for index, role in enumerate(roles):
        if role != "no":
            wallet.claim(psbt.outputs[index], 1, index)

    raw = psbt.serialize()
    forms = [raw, psbt.to_base64().encode(), raw.hex().encode()]
    Path(f"{name}.tx").write_bytes(dice.choice(forms))
    Path(f"{name}.account").write_text(wallet.account_file(network))
    expected = {
        "signatures": {"have": 0, "need": 1},
        "kind": "psbt",
        "network": {"main": "mainnet", "test": "testnet"}.get(network, network),
        "locktime": locktime,
        "fee": str(sum(c.value for c in coins) - sum(o.value for o in outputs)),
        "fee_basis": "proven" if has_parents else "claimed",
        "outputs": [
            {
                "address": output.script_pubkey.address(NETWORKS[network]),
                "script": output.script_pubkey.data.hex(),
                "amount": str(output.value),
                "change": role,
                "path": f"1/{index}" if role == "verified" else None,
                "payee": None,
            }
            for index, (output, role) in enumerate(zip(outputs, roles))
        ],
    }
    Path(f"{name}.expected").write_text(json.dumps(expected))


def write_large(size):
    """Every input has its parent, and every output is change to verify."""
    dice = random.Random(1)
    wallet = Wallet(dice, "wpkh({})")
    coin = TransactionOutput(100_000, wallet.script(0, 0))
    parents = [parent_paying(dice, coin) for _ in range(size)]
    inputs = [TransactionInput(parent.txid(), 0) for parent in parents]
    outputs = [TransactionOutput(99_000, wallet.script(1, i)) for i in range(size)]
    psbt = PSBT(Transaction(vin=inputs, vout=outputs))
    for index in range(size):
        psbt.inputs[index].non_witness_utxo = parents[index]
        wallet.claim(psbt.outputs[index], 1, index)
    Path("large.tx").write_bytes(psbt.serialize())
    Path("large.account").write_text(wallet.account_file("main"))


if sys.argv[1] == "large":
    write_large(int(sys.argv[2]))
else:
    seeded = random.Random(int(sys.argv[2]))
    for number in range(int(sys.argv[3])):
        write_random(seeded, number)
