"""Has a wallet build ordinary payments, as N.tx with N.account, to count false alarms on.

Usage: ordinary.py bdk|bdk-taproot|electrum|web3 COUNT HIGHEST_RATE
Electrum takes Debian's own Python. The rate is in sat/vB, or in gwei.
"""

import json
import math
import random
import struct
import sys
import tempfile
from pathlib import Path

builder, count, highest_rate = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
dice = random.Random(37)
XPUB = "xpub6CKdSTrhaYCmZozFqdUtwWAhj12nBGqcbAtXvdNQA5jpoJy9FhuhWpjwHvKTzXcgiXfzBUDcCyoVDtMxTuJUJZEr4GGvAiWgTh8SpFDgCXp"


def between(least, most):
    """Each power of ten is as likely as another."""
    return round(math.exp(dice.uniform(math.log(least), math.log(most))))


def plan():
    """The wallet's coins, and what it pays. Seven in ten pay one, two a batch, and one nobody but itself."""
    kind = dice.random()
    recipients = 1 if kind < 0.7 else dice.randint(2, 20) if kind < 0.9 else 0
    paid = [(b"\0\x14" + dice.randbytes(20), between(1000, 10**9)) for _ in range(recipients)]
    coins = [between(10**4, 10**9) for _ in range(dice.randint(3, 40))]
    while sum(coins) < sum(amount for _, amount in paid) + 10**7:
        coins.append(between(10**8, 5 * 10**9))
    return coins, paid, dice.randint(1, highest_rate)


def funding(script, amount):
    spent = dice.randbytes(32) + bytes(4) + b"\1\x51" + b"\xff" * 4
    return struct.pack("<I", 2) + b"\1" + spent + b"\1" + struct.pack("<QB", amount, len(script)) + script + bytes(4)


def with_bdk(form):
    import bdkpython as bdk

    coins, paid, rate = plan()
    texts = [form.format(f"[28d75cf2/84h/0h/0h]{XPUB}/{chain}/*") for chain in (0, 1)]
    descriptors = [bdk.Descriptor(text, bdk.NetworkKind.MAIN) for text in texts]
    wallet = bdk.Wallet(*descriptors, bdk.Network.BITCOIN, bdk.Persister.new_in_memory())
    for amount in coins:
        script = wallet.reveal_next_address(bdk.KeychainKind.EXTERNAL).address.script_pubkey()
        received = bdk.Transaction(funding(bytes(script.to_bytes()), amount))
        wallet.apply_unconfirmed_txs([bdk.UnconfirmedTx(tx=received, last_seen=1)])
    building = bdk.TxBuilder().fee_rate(bdk.FeeRate.from_sat_per_vb(rate))
    for script, amount in paid:
        building = building.add_recipient(bdk.Script(script), bdk.Amount.from_sat(amount))
    if not paid:
        own = wallet.reveal_next_address(bdk.KeychainKind.INTERNAL).address.script_pubkey()
        building = building.drain_wallet().drain_to(own)
    return building.finish(wallet).serialize(), "\n".join(texts)


def with_electrum():
    from electrum import bitcoin, keystore, util
    from electrum.simple_config import SimpleConfig
    from electrum.transaction import PartialTxOutput, Transaction
    from electrum.wallet import Standard_Wallet
    from electrum.wallet_db import WalletDB

    coins, paid, rate = plan()
    keys = keystore.from_xpub(XPUB).get_bip32_node_for_xpub()._replace(xtype="p2wpkh").to_xpub()
    records = WalletDB("", manual_upgrades=False)
    records.put("keystore", keystore.from_xpub(keys).dump())
    records.put("gap_limit", len(coins))
    util.AS_LIB_USER_I_WANT_TO_MANAGE_MY_OWN_ASYNCIO_LOOP = True
    util.trigger_callback = lambda *_: None
    with tempfile.TemporaryDirectory() as folder:
        wallet = Standard_Wallet(records, None, config=SimpleConfig({"electrum_path": folder}))
        wallet.synchronize()
        for address, amount in zip(wallet.get_receiving_addresses(), coins):
            script = bytes.fromhex(bitcoin.address_to_script(address))
            wallet.adb.add_transaction(Transaction(funding(script, amount).hex()))
        outputs = [PartialTxOutput(scriptpubkey=script, value=amount) for script, amount in paid]
        outputs = outputs or [PartialTxOutput.from_address_and_value(wallet.get_change_addresses()[0], "!")]
        made = wallet.make_unsigned_transaction(coins=wallet.get_utxos(), outputs=outputs, fee=lambda size: size * rate)
        return made.serialize(), keys


def with_web3():
    from web3 import Web3
    from web3._utils.transactions import fill_transaction_defaults

    # With no node, the gas is what one would estimate for each.
    chain = Web3()
    chain.eth.estimate_gas = lambda made, *_: 65_000 if made.get("data") else 21_000
    whom = Web3.to_checksum_address(dice.randbytes(20))
    terms = {"chainId": 1, "nonce": 1, "maxFeePerGas": dice.randint(1, highest_rate) * 10**9, "maxPriorityFeePerGas": 10**8}
    name = dice.choice(["", "transfer", "approve"])
    if not name:
        made = fill_transaction_defaults(chain, {**terms, "to": whom, "value": between(10**13, 10**20)})
        return json.dumps({**made, "data": "0x"}), XPUB
    inputs = [{"name": "to", "type": "address"}, {"name": "amount", "type": "uint256"}]
    abi = [{"type": "function", "name": name, "inputs": inputs, "outputs": []}]
    usdc = chain.eth.contract("0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48", abi=abi)
    return json.dumps(usdc.functions[name](whom, between(10**6, 10**12)).build_transaction(terms)), XPUB


builders = {
    "bdk": lambda: with_bdk(dice.choice(["wpkh({})", "sh(wpkh({}))", "pkh({})"])),
    "bdk-taproot": lambda: with_bdk("tr({})"),
    "electrum": with_electrum,
    "web3": with_web3,
}
for number in range(count):
    for suffix, content in zip(["tx", "account"], builders[builder]()):
        Path(f"{number}.{suffix}").write_text(content)
