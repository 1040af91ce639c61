import JSONOutput
import Testing

@testable import Transaction

@Test(
  arguments: [
    (Eth.alice, "", "", "alice"), (Eth.bob, "", "new-payee", nil),
    ("0x111" + String(repeating: "7", count: 34) + "111", "look-alike", "", nil),
    ("0x11" + String(repeating: "7", count: 35) + "111", "", "new-payee", nil),
    ("0x1111111" + String(repeating: "7", count: 33), "", "new-payee", nil),
  ] as [(String, String, String, String?)])
func aPayeeIsNamedAndItsLookAlikeIsWarnedOf(
  to: String, warnings: String, notes: String, name: String?
) throws {
  for file in [ethereumPayment(to), tokenCall("transfer", to, "1"), tokenCall("approve", to, "1")] {
    let shown = try Preview(paying: file)
    #expect([shown.codes, shown.noteCodes] == [warnings, notes])
    #expect(shown["payee"] == .text(name))
    #expect(shown.summary.contains(to + " (your payee 'alice')") == (name != nil))
    #expect(try Preview(paying: file, payees: []).noteCodes == "")
  }
}

/// Of BIPs 173 and 350, and EIP-55. Nil stands for a refusal.
@Test(
  arguments: [
    ("BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4", "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"),
    (
      "bc1q w508 d6qe jxtd g4y5 r3za rvar y0c5 xw7k v8f3 t4\n",
      "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"
    ),
    (
      "tb1pqqqqp399et2xygdj5xreqhjjvcmzhxw4aywxecjdzew6hylgvsesf3hn0c",
      "tb1pqqqqp399et2xygdj5xreqhjjvcmzhxw4aywxecjdzew6hylgvsesf3hn0c"
    ),
    ("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa", "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"),
    ("3J98t1WpEZ73CNmQviecrnyiWrnqRhWNLy", "3J98t1WpEZ73CNmQviecrnyiWrnqRhWNLy"),
    (Eth.usdc.lowercased(), Eth.usdc), ("\u{feff} " + Eth.usdc, Eth.usdc),
    ("bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t5", nil),
    ("bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kemeawh", nil),
    ("bc1Qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4", nil),
    ("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNb", nil),
    ("LM2WMpR1Rp6j3Sa59cMXMs1SPzj9eXpGc1", nil), (Eth.usdc.replacing("A0b", with: "a0b"), nil),
    (Eth.zero, nil), (Eth.alice + "1", nil), ("", nil), ("1", nil), ("bc1q\u{430}", nil),
  ] as [(String, String?)])
func aPayeesAddressIsChecked(typed: String, stored: String?) {
  #expect((try? CheckedAddress(typed))?.text == stored)
}

@Test(arguments: [
  ("bob.eth", "resolves none"), ("ethereum:\(Eth.usdc)/transfer?address=\(Eth.alice)", "a call"),
  ("eth:" + Eth.alice, "prefix"), ("\u{200b}" + Eth.alice, "invisible"),
  ("bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4\u{200e}", "invisible"),
  ("\"\(Eth.alice)\"", "punctuation"), (Eth.alice + ".", "punctuation"),
  ("bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t5", "typo"),
])
func anAddressPastedWithMoreIsNotCalledATypo(typed: String, cause: String) throws {
  let error = try #require(throws: Unreadable.self) { try CheckedAddress(typed) }
  #expect(error.fault.contains(cause))
}

@Test(arguments: [
  (
    "BITCOIN:BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4?amount=1.5&label=a/b",
    "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"
  ),
  ("ethereum:pay-\(Eth.alice)@1?value=1e18", Eth.alice),
])
func aURIStandsForItsAddress(uri: String, address: String) throws {
  #expect(try CheckedAddress(uri).text == address)
}

@Test func aClaimOfTaprootInputsBoundsNoFeeForAnotherAccount() throws {
  let accounts = try AccountFile(try caseFile("account.txt"))
  let isOpen = { (name: String) in
    try Preview(try caseFile("\(name).psbt"), accounts: accounts).outflow.isFeeOpen
  }
  #expect(try [isOpen("taproot-amount"), isOpen("consolidate")] == [true, false])
}
