import Coding
import Foundation
import Lockout
import Platform
import Simulation
import Sodium
import TestSupport
import Testing
import WalletFormats

@testable import Wallet

@Test(arguments: ["keys", "lockout", "secrets", ".enrolment", ".counter"])
func survivesEveryFlippedByteAndEveryCut(file: String) throws {
  let bench = try Bench(policy: Policy(delayAfter: 1, delay: 0, maxDelay: 0, limit: 3), wipes: true)
  try bench.store("name", "value")
  for _ in 0..<2 { #expect(bench.verify(wrongPin) == "wrong-pin") }
  let snapshots = try [bench.data, bench.state].map(bench.copy)
  let folder = file.hasPrefix(".") ? bench.state : bench.data
  let path = folder.path(of: try #require(try folder.names().first { $0.hasSuffix(file) }))
  let whole = try bench.box.bytes(path)
  // One checksum covers all of a file, so by default a sample stands for the bytes past its header.
  let places = whole.indices.filter { isThorough || $0 < 9 || (whole.count - 1 - $0) % 29 == 0 }
  let flips = places.map { whole[..<$0] + [whole[$0] ^ 1 << ($0 % 8)] + whole[($0 + 1)...] }

  for (number, damaged) in (flips + places.map { whole.prefix($0) }).enumerated() {
    for snapshot in snapshots { try snapshot.restore() }
    try bench.box.write(path, damaged)
    let count = bench.outcome { "\(try Status(of: bench.wallet).failures)" }
    let secrets = bench.outcome {
      try Secrets(of: bench.wallet, try bench.check(rightPin)).read().names.joined()
    }
    try #require(
      count == (file == "lockout" || file == "secrets" ? "2" : "damaged"), "variant \(number)")
    try #require(secrets == (file == "lockout" ? "name" : "damaged"), "variant \(number)")
    guard number % (isThorough ? 23 : 7) == 0 else { continue }
    #expect(try bench.reset(to: newPin) == (file == "secrets" ? nil : 1))
    #expect(bench.verify(newPin) == "ok")
  }
}

@Test(arguments: ["keys", "secrets", ".enrolment"])
func anyOneSeedSlotIsEnoughEvenInARuinedFile(survivor: String) throws {
  let bench = try Bench()
  let key = try bench.wallet.publicKey()
  try bench.box.must(
    "find data state -type f ! -name '*\(survivor)' -delete; find data state -type f -exec truncate -s 128 {} +"
  )
  #expect(bench.verify(rightPin) == "damaged")
  try bench.reset(to: newPin)
  #expect(bench.verify(newPin) == "ok")
  #expect(try bench.wallet.publicKey() == key)
}

/// Gives a file a right checksum again, as someone who knows the format would.
private func forge(_ path: String, in box: Sandbox, _ change: (inout [UInt8]) -> Void) throws {
  var body = Array(try box.bytes(path).dropLast(32))
  change(&body)
  try box.write(path, Data(body + Digest.blake2b(body)))
}

@Test func plantedSettingsAreNeverTrusted() throws {
  let bench = try Bench()
  try forge(bench.data.path(of: "keys"), in: bench.box) { $0[8 + 120 + 16 + 15] = 100 }
  #expect(bench.verify(rightPin) == "damaged")
  #expect(
    try Recovery(of: bench.wallet, with: try bench.phrases(phrase)).settings?.policy.limit == 10)
  try bench.box.home.remove(bench.state)
  #expect(try Recovery(of: bench.wallet, with: try bench.phrases(phrase)).settings == nil)
}

/// The first row is the control: a forged cost that is in range does get hashed.
@Test(arguments: [
  (20, 2, "wrong-pin"), (18, 2, "damaged"), (0x7f00_0000, 2, "damaged"), (19, 1, "damaged"),
  (19, 65, "damaged"),
])
func aStoredCostPastTheLimitIsNeverHashed(mebibytes: Int, passes: Int, outcome: String) throws {
  let bench = try Bench()
  let deviceKey = try bench.wallet.snapshot().enrolment.deviceKey
  try forge(bench.data.path(of: "keys"), in: bench.box) { body in
    let cost = Writer()
    for number in [mebibytes, passes] { cost.number(number) }
    // After the frame's header, the seed slot, the enrolment's id, the policy and the flag for a wipe.
    let start = 8 + 120 + 16 + 16 + 1
    body.replaceSubrange(start..<start + 8, with: cost.bytes)
    body.removeLast(Digest.size)
    body += deviceKey.derive("pinctl keys").tag(for: Array(body.dropFirst(8)))
  }
  #expect(bench.verify(rightPin) == outcome)
}

@Test(arguments: ["keys lockout secrets", "secrets"])
func aBackupOverANewWalletWithTheSamePhraseKeepsItsSecrets(files: String) throws {
  let bench = try Bench()
  try bench.store("name", "value")
  try bench.box.must("cp -a data/w backup")
  try Destruction(of: bench.wallet).run(try bench.check(rightPin))
  try bench.create()
  try bench.box.must("cd backup; cp \(files) ../data/w/")
  #expect(try bench.reset(to: newPin) == 1)
  #expect(
    Array(try Secrets(of: bench.wallet, try bench.check(newPin)).read().value(named: "name"))
      == Array("value".utf8))
}

@Test(
  arguments: [
    "data/w/keys", "data/w/lockout", "data/w/secrets", "state/*/*.enrolment", "state/*/*.counter",
  ], ["mkdir $f", "mkfifo $f", "ln -s $(basename $f) $f"])
func thePhraseRecoversWhateverStandsInAFilesPlace(file: String, replacement: String) throws {
  let bench = try Bench()
  try bench.box.must("f=$(echo \(file)); rm $f; \(replacement)")
  try bench.reset(to: newPin)
  #expect(bench.verify(newPin) == "ok")
}

@Test func aSecretsFileAloneIsAWalletUnlessItIsKnownToBeEmpty() throws {
  let bench = try Bench()
  try bench.box.must("cp data/w/secrets empty")
  try bench.store("name", "value")
  try bench.box.must("cp data/w/secrets full; head -c $(wc -c < empty) full > cut")
  try bench.box.must("rm -r data/w/* state")
  let exists = try ["empty", "full", "cut"].map { file in
    try bench.box.must("cp \(file) data/w/secrets")
    return try bench.wallet.exists()
  }
  #expect(exists == [false, true, true])
}
