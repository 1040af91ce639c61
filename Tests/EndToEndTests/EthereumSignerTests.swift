import Foundation
import TestSupport
import Testing

private let peer = "\(python) -B \(projectRoot)/Tests/Peers/signing.py"
private let signer = "pinctl-sign-ethereum --keystore main.json --password-file"
private let fees = #""gas":90000,"maxFeePerGas":2000000000,"maxPriorityFeePerGas":1000000000"#
private let whole = #"{"chainId":1,"nonce":0,"to":"\#(recipient)","value":1,\#(fees)}"#

extension Sandbox {
  /// Writes `main.json`, and its password as `password`.
  func addKeystore() throws {
    try write("main.json", cheapKeystore)
    try write("password", keystorePassword)
  }
}

@Suite struct EthereumSigner {
  @Test(.enabled(if: hasPeers)) func signaturesEqualThoseOfEthAccount() throws {
    let box = try Sandbox()
    try box.addKeystore()
    let run = try box.must(
      """
      \(peer) keystore pbkdf2 10 > main.json; \(signer) password --address
      \(peer) keystore scrypt 16 > main.json; \(peer) random 1 150
      for n in {0..149}; do \(signer) password $n.file $(<$n.options); done | diff - expected
      wc -l < expected
      """)
    #expect(run.out == keystoreAddress + "\n150\n")
  }

  @Test(.enabled(if: hasPeers)) func theManualPaysAsItStands() throws {
    let box = try Sandbox(wallet: "")
    try box.addKeystore()
    let sample = box.read(projectRoot + "/docs/paying.md").components(separatedBy: "```json\n")[1]
    try box.write("tx.json", sample.components(separatedBy: "```")[0])
    try box.follow(
      try shellBlocks(of: "docs/paying.md", under: "# Paying")[0], password: keystorePassword)
    let sender = try box.must(
      "\(python) -c 'from eth_account import Account; print(Account.recover_transaction(input()))' < signed"
    )
    #expect(sender.out == keystoreAddress + "\n")
  }

  @Test func aKeystoreIsTriedWhenItIsSetAndTakesOnlyWhatItExpects() throws {
    let box = try Sandbox(wallet: "")
    try box.addKeystore()
    try box.must(
      "pinctl secret set --allow-weak main --pin-file pin; echo Hello > text; echo \(wrongPin) > wrong",
      "other")
    let set = "pinctl signer set main --pin-file pin"
    #expect(try box.sh("\(set) --keystore main.json").ended(65, "does not open"))
    #expect(try box.must("pinctl signer list --pin-file pin").out == "")
    try box.must(
      "pinctl secret set --allow-weak main --force --pin-file pin < password; \(set) --keystore main.json"
    )
    #expect(try box.sh("pinctl sign main text --pin-file pin").ended(125, "not ethereum"))
    try box.write("tx", whole.replacing(#""nonce":0,"#, with: ""))
    #expect(try box.sh("pinctl sign main tx --pin-file wrong").ended(125, "'nonce'"))
    #expect(try box.sh("\(set) --expect psbt").status == 64)
    try box.must("\(set) --expect text")
    let direct = try box.must("\(signer) password text --message").out
    #expect(try box.must("pinctl sign main text --pin-file pin").out == direct)
    #expect(
      try box.sh("\(signer) password text --message --sender \(recipient)").ended(65, "another"))
  }

  @Test(.enabled(if: hasPeers)) func aChainDoesWhatThePreviewSaid() throws {
    let box = try Sandbox(wallet: "")
    try box.addKeystore()
    let start = #"{"chainId":131277322940537,\#(fees),"#
    try box.write("pay", start + #""nonce":0,"to":"\#(recipient)","value":"250000000000000000"}"#)
    // It returns one byte as its code.
    try box.write("create", start + #""nonce":1,"value":7,"data":"0x60fe60005360016000f3"}"#)
    let run = try box.must(
      """
      pinctl secret set --allow-weak main --pin-file pin < password
      pinctl signer set main --expect ethereum --chain 131277322940537 --allow unknown-call --pin-file pin -- \(signer) {} {tx} --json
      for tx in pay create; do
        pinctl sign main $tx --pin-file pin > $tx.signed
        pinctl inspect $tx --json | jq -r '.transaction | .value + " " + .max_fee'
      done
      \(peer) chain pay.signed create.signed; jq -r .sender pay.signed
      """)
    let rows = run.out.split(separator: "\n").map { $0.split(separator: " ").map(String.init) }
    for (shown, done) in [(rows[0], rows[2]), (rows[1], rows[3])] {
      let (value, mostFee, lost) = (Int(shown[0])!, Int(shown[1])!, Int(done[1])!)
      #expect(done[0] == "1")
      #expect(done[2] == shown[0])
      #expect((value + 1...value + mostFee).contains(lost))
    }
    #expect(
      [rows[0][0], rows[3][3], rows[4][0]] == ["250000000000000000", "0xfe", keystoreAddress])
    #expect(!run.err.contains("Signers read"))
  }

  @Test func onlyTheSignerBesidePinctlIsTrustedToReadJSONAlike() throws {
    let box = try Sandbox(wallet: "")
    try box.addKeystore()
    try box.write("tx", whole)
    try box.must(
      "pinctl secret set --allow-weak main --pin-file pin < password; ln -s /bin/true pinctl-sign-ethereum"
    )
    let set = "pinctl signer set main --expect ethereum --pin-file pin --"
    let sign = "pinctl sign main tx --pin-file pin"
    #expect(try box.must("\(set) \(signer) {} {tx}; \(sign)").out.hasPrefix("0x02f8"))
    #expect(try box.sh("\(set) ./\(signer) {} {tx}; \(sign)").ended(125, "signer-may-differ"))
  }

  @Test func itInventsNothingAndSignsNoBareHash() throws {
    let box = try Sandbox()
    try box.addKeystore()
    let with = { (more: String) in whole.replacing(#""value""#, with: more + #","value""#) }
    let missing = ["chainId", "nonce", "gas", "maxFeePerGas"].map { name in
      (whole.replacing(try! Regex(#""\#(name)":\d+,"#), with: ""), "", "'\(name)'")
    }
    let cases: [(file: String, option: String, words: String)] =
      missing + [
        (whole.replacing(/,"maxP\w+":\d+/, with: ""), "", "'maxPriorityFeePerGas'"),
        (whole.replacing(#"Id":1"#, with: #"Id":0"#), "", "'chainId'"),
        ("da01020394\(recipient.dropFirst(2))0480", "", "'chainId'"),
        (with(#""from":"\#(recipient)""#), "", "'from'"), (with(#""value":2"#), "", "ambiguous"),
        (with(#""gasPrice":1"#), "", "'gasPrice'"),
        (with(#""feeCurrency":1"#), "", "'feeCurrency'"),
        (with(#""type":3"#), "", "blobs"), (with(#""type":4"#), "", "'authorizationList'"),
        (
          with(#""accessList":[{"address":"\#(recipient)","storageKeys":["0x1"]}]"#), "",
          "accessList"
        ),
        (#"{"to":"\#(recipient)","chainId":1,"nonce":1,"gasPrice":0,"safeTxGas":0}"#, "", "Safe"),
        ("0x" + String(repeating: "ab", count: 32), "", "--message"), ("", "--message", "empty"),
        (String(repeating: "a", count: 31) + "\n", "--message", "32 bytes"),
        (#"{"from":"\#(recipient)","types":{"A":[]},"domain":{},"message":{}}"#, "", "'from'"),
        (whole, "--message", "Leave out"), ("a\0", "--message", "binary"),
      ]
    for (file, option, words) in cases {
      try box.write("file", file)
      let run = try box.sh("\(signer) password file \(option)")
      #expect(run.ended(65, words), "\(file): \(run)")
      #expect(run.out.isEmpty)
    }
  }

  @Test func aWrongPasswordIsNotBlamedOnThePinAndNoErrorEchoesOne() throws {
    let box = try Sandbox()
    try box.addKeystore()
    let wrong = try box.sh("\(signer) - --address --json", "hunter2")
    #expect(wrong.ended(65, "The PIN is not at fault"))
    #expect(wrong.text("result") == "bad-input")
    let misplaced = try box.sh("\(signer) hunter2 --address")
    #expect(misplaced.ended(65, "password file"))
    #expect(!misplaced.err.contains("hunter2"))
    #expect(try box.sh("\(signer) - -").status == 64)
    #expect(try box.sh("\(signer) password --address > /dev/full").status == 74)
  }
}
