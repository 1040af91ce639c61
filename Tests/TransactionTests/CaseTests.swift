import Testing
import Transaction

/// Files that a preview could get wrong, each with its warnings, its notes and some of its words.
@Test(
  arguments: [
    ("sweep.psbt", "account", "sighash high-fee", "", "Bitcoin"),
    ("sweep-base43.txt", "account", "sighash high-fee", "", "Bitcoin"),
    ("sweep-nbsp.txt", "account", "sighash high-fee", "", "Bitcoin"),
    ("consolidate.psbt", "account", "", "", "0.00000110 BTC"),
    ("fee-diluted.psbt", nil, "high-fee", "", "99.0% of what leaves"),
    ("false-change-quiet.psbt", "account", "", "", "not this account's"),
    ("change-9999.psbt", "account", "", "far-change", "change at 1/9999"),
    ("locktime-inert.psbt", "account", "", "", "has no effect"),
    ("taproot-amount.psbt", "account", "", "", "0.00000200 BTC (proven)"),
    ("multisig-swap.psbt", "cosigner", "false-change", "", "IS NOT"),
    ("multisig-honest.psbt", "cosigner", "", "", "One key cannot verify multisig change"),
    ("approve-padded-nonce.hex", nil, "not-shown", "", "Ethereum transaction"),
    ("fee-21-eth.json", nil, "high-fee signer-may-differ", "", "21 ETH"),
    ("gas-name.json", nil, "high-fee signer-may-differ", "", "21 ETH"),
    ("tip-only.json", nil, "high-fee signer-may-differ", "fee-open", "21 ETH"),
    ("decimal-string.json", nil, "signer-may-differ", "", "as hexadecimal"),
    ("input-only.json", nil, "signer-may-differ", "", "ethers ignores"),
    ("approve-uint96.json", nil, "unlimited-approval signer-may-differ", "", "UNLIMITED"),
    ("permit.json", nil, "unlimited-approval", "", "UNLIMITED USDC"),
    ("safe-delegatecall.json", nil, "delegatecall", "", "DELEGATECALL"),
    ("safe-builder-approve.json", nil, "not-shown", "", "inside other JSON"),
  ] as [(String, String?, String, String, String)])
func sample(name: String, account: String?, warnings: String, notes: String, words: String) throws {
  let accounts = try account.map { try AccountFile(try caseFile("\($0).txt")) }
  let preview = try Preview(try caseFile(name), accounts: accounts)
  #expect(preview.codes == warnings)
  #expect(preview.noteCodes == notes)
  #expect(preview.words.contains(words), "\(preview.words)")
}
