import Foundation
import TestSupport
import Testing

/// Scripts/peers.sh installs it.
let python = projectRoot + "/.build/peers/bin/python"
let hasPeers = FileManager.default.fileExists(atPath: python)
private let pythonPayment = payment.replacing("gasLimit", with: "gas")

@Suite struct Peers {
  @Test(.enabled(if: hasPeers), arguments: ["bitcoin", "ethereum"])
  func randomTransactionsDecodeToTheSameFields(chain: String) throws {
    let box = try Sandbox()
    let run = try box.must(
      """
      \(python) -B \(projectRoot)/Tests/Peers/\(chain).py random 1 60
      for n in {0..59}; do
        options=(); test ! -e $n.account || options=(--account $n.account --network $(jq -r .network $n.expected))
        pinctl inspect $n.tx "${options[@]}" --json | jq -cS '.transaction | del(.fee_rate)' >> got
      done
      jq -cS . {0..59}.expected | diff - got; wc -l < got
      """)
    #expect(run.out == "60\n")
  }

  @Test(.enabled(if: hasPeers)) func randomTypesGiveTheSameHashesAndArguments() throws {
    let run = try Sandbox().must(
      """
      \(python) -B \(projectRoot)/Tests/Peers/messages.py random 1 100
      for n in {0..99}; do
        pinctl inspect $n.message --expect typed-data --json; pinctl inspect $n.call --abi $n.abi --json
      done | jq -c '.transaction | .call.arguments // (.typed_data | [.domain_hash, .message_hash, .signing_hash])' > got
      jq -c . {0..99}.expected | diff - got; wc -l < got
      """)
    #expect(run.out == "200\n")
  }

  @Test(.enabled(if: hasPeers)) func ethAccountSignsWhatWasShownEvenIfTheFileChanges() throws {
    let box = try Sandbox(wallet: "")
    try box.write("tx.json", pythonPayment)
    let run = try box.must(
      """
      printf '%064x' 7 | pinctl secret set --allow-weak key --pin-file pin; mkfifo later
      pinctl signer set key --expect ethereum --allow signer-may-differ --pin-file pin -- \(python) -B \(projectRoot)/Tests/Peers/ethereum.py sign {} {tx}
      pinctl sign key tx.json --pin-file later &
      exec 3>later; sed -i s/25/99/ tx.json; cat pin >&3; wait $!
      """)
    #expect(run.out == "\(recipient) 250000000000000000\n")
    #expect(run.err.contains("Value:    0.25 ETH"))
  }

  @Test(.enabled(if: hasPeers)) func web3SignsAQuotedNumberOtherwiseAndNoScriptLetsIt() throws {
    let box = try Sandbox(wallet: "")
    try box.write(
      "tx.json", pythonPayment.replacing("250000000000000000", with: #""1000000000000000000""#))
    try box.must(
      """
      printf '%064x' 7 | pinctl secret set --allow-weak key --pin-file pin
      pinctl signer set key --expect ethereum --pin-file pin -- \(python) -B \(projectRoot)/Tests/Peers/ethereum.py web3 {} {tx}
      """)
    let sign = "pinctl sign key tx.json --pin-file pin"
    #expect(try box.sh(sign).ended(125, "--allow signer-may-differ"))
    try box.must("pinctl signer set key --allow signer-may-differ --pin-file pin")
    #expect(try box.must(sign).out == "4722366482869645213696\n")
  }

  @Test(.enabled(if: hasPeers)) func randomMultisigsGiveTheSameAddressesAndOnlyTrueChange() throws {
    let run = try Sandbox().must(
      """
      \(python) -B \(projectRoot)/Tests/Peers/multisig.py random 1 20
      for n in {0..19}; do
        pinctl addresses --account $n.account --count 3 --json | jq -r '.accounts[].addresses[].address' | diff - $n.addresses
        pinctl inspect $n.tx --account $n.account --json |
          jq -c '[.warnings, .transaction.outputs[1].path, .transaction.signatures]' | diff - <(jq -c . $n.expected)
        pinctl inspect $n.forged --account $n.account --json | jq -r '.warnings[].code'
      done
      """)
    #expect(run.out == String(repeating: "false-change\n", count: 20))
  }
}
