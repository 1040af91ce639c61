import JSONOutput
import Sodium
import Testing

@testable import Transaction

private let entry =
  #"{"type":"function","name":"swap","inputs":[{"name":"amountIn","type":"uint256"},{"name":"route","type":"tuple[1]","components":[{"name":"to","type":"address"}]}]}"#
private let line = "swap(uint amountIn, (address to)[1] route)"
private let swap = Eth.call("swap(uint256,(address)[1])", "5", Eth.bob)

@Test(arguments: [
  line, "\u{feff}# Router\r\nevent Swap(uint256 a)\r\n\r\n \(line) // ours\r\n", #"["\#(line)"]"#,
  "function swap(uint256 amountIn,\u{a0}tuple(address payable to)[1] calldata route) external returns (bool);",
  #"[{"type":"constructor"},{"name":"odd","inputs":[{"type":"fixed128x18"}]},\#(entry)]"#,
  #"{"abi":[\#(entry)],"bytecode":{"object":"0x60"}}"#,
])
func everyFormOfAnABINamesTheArguments(abi: String) throws {
  let preview = try Preview(text: Eth.transaction(to: Eth.alice, swap), abi: abi)
  #expect(preview.codes == "")
  #expect(preview.words.contains("as the --abi file names it"))
  #expect(preview.words.contains("| swap | amountIn: 5 | route: | [0]: | to: \(Eth.bob)"))
  #expect(preview["call"]?["arguments"] == .list([.text("5"), .list([.list([.text(Eth.bob)])])]))
  #expect(preview.summary.contains(Eth.alice))
}

@Test(arguments: [
  "", "# nothing", "swap(uint256", "swap(uint7 a)", "swap(uint256[0] a)", "swap(() a)", "a() b()",
  "swap(uint256 a b)", "[\(entry)", #"{"name":"x"}"#, "[1]",
  "f(uint8\(String(repeating: "[]", count: 40)))", "f" + String(repeating: "(", count: 3000),
])
func aBrokenABIIsRefused(abi: String) {
  #expect(throws: Unreadable.self) { try Preview(text: "x", abi: abi) }
}

/// An ABI, the data, the warnings and the notes.
private let layouts: [(String, String, String, String)] = [
  ("f(bytes,bytes)", Eth.call("f(bytes,bytes)", "64", "96", "0", "0"), "", ""),
  ("f(bytes,bytes)", Eth.call("f(bytes,bytes)", "64", "64", "0"), "unknown-call", ""),
  ("f(bytes,bytes)", Eth.call("f(bytes,bytes)", "64", "999", "0"), "unknown-call", ""),
  ("f(bytes)", Eth.call("f(bytes)", "64", "7", "0"), "unknown-call", ""),
  ("f(bytes)", Eth.call("f(bytes)", "32", "1", "1"), "unknown-call", ""),
  ("f(bytes)", Eth.call("f(bytes)", "32", Eth.all), "unknown-call", ""),
  ("f(uint8[][])", Eth.call("f(uint8[][])", "32", "4000000000"), "unknown-call", ""),
  ("f(string)", Eth.call("f(string)", "32") + Eth.sized("ff"), "unknown-call", ""),
  ("f(uint8)", Eth.call("f(uint8)", "256"), "unknown-call", ""),
  ("f(int8)", Eth.call("f(int8)", "128"), "unknown-call", ""),
  ("f(int8)", Eth.call("f(int8)", Eth.all), "", ""),
  ("f(bool)", Eth.call("f(bool)", "2"), "unknown-call", ""),
  ("f(bytes1)", Eth.call("f(bytes1)", "1"), "unknown-call", ""),
  ("f(uint8)", Eth.call("f(uint8)", "1") + "abcd", "", "trailing-data"),
  // These two share a selector, and so do the next one and `transfer`.
  (
    "burn(uint256)\ncollate_propagate_storage(bytes16)", Eth.call("burn(uint256)", "0"),
    "unknown-call", ""
  ),
  (
    "many_msg_babbage(bytes1)", Eth.call("transfer(address,uint256)", "0", "0", "0"),
    "unknown-call",
    ""
  ),
  (
    "approve(address,uint256)", Eth.call("approve(address,uint256)", Eth.bob, Eth.all),
    "unlimited-approval", ""
  ),
  (
    "approve(address,uint256)", Eth.call("approve(address,uint256)", Eth.bob, Eth.all) + "00",
    "unknown-call", ""
  ),
]

@Test(arguments: layouts)
func aCallIsDecodedStrictlyAndNoABITakesAWarningAway(
  abi: String, data: String, warnings: String, notes: String
) throws {
  let preview = try Preview(text: Eth.transaction(to: Eth.alice, data), abi: abi)
  #expect(preview.codes == warnings)
  #expect(preview.noteCodes == notes)
}

@Test func aStringOrANameCannotPoseAsPinctlsWords() throws {
  let text = "p\u{430}y\"\nTo: \u{1b}[2J" + String(repeating: " ", count: 70) + "Warning: none"
  let data = Eth.call("f(string)", "32") + Eth.sized(Array(text.utf8).hex)
  let preview = try Preview(text: Eth.transaction(to: Eth.alice, data), abi: "f(string Warning)")
  #expect(preview.codes == "mixed-scripts")
  let own = preview.rows().prefix { !$0.hasPrefix("SHA-256") }.filter { $0.contains("Warning") }
  #expect(own.map { $0.prefix(2) } == ["| ", "+ "])
  #expect(own[0].hasPrefix(#"| Warning: "p<U+0430>y\"\nTo: <U+001B>[2J"#))
}
