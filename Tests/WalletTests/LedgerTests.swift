import Foundation
import Sodium
import TestSupport
import Testing
import WalletFormats

@testable import Wallet

/// A wallet whose signer `a` has paid three times, with the memos "0", "1" and "2".
private struct Treasury {
  let real: Bench
  var unlocked: Unlocked
  var path: String { real.data.path(of: "payments") }
  var bytes: Data { get throws { try real.box.bytes(path) } }

  init() throws {
    real = try Bench()
    try real.store("a", "secret")
    unlocked = try real.check(rightPin)
    var signer = Signer(name: "a", program: "/bin/true", kind: .electrum(wallet: "/w"), home: "/")
    signer.rules.expected = ["ethereum"]
    try Rulebooks(of: real.wallet).set(signer, replacing: nil, detail: "", unlocked, nil)
    for nonce in 0..<3 { try pay(nonce) }
  }

  func pay(_ nonce: Int) throws {
    let file =
      #"{"chainId":1,"nonce":\#(nonce),"to":"0x1111111111111111111111111111111111111111","value":1,"gasLimit":21000,"gasPrice":1}"#
    var consent = try Consent(
      text: file, under: try Rulebooks(of: real.wallet).read(unlocked).rulebook)
    consent.memo = "\(nonce)"
    _ = try Gate(of: real.wallet).pass(.payment(signer: "a", consent), unlocked)
  }

  /// The memos, and "!" if it is not whole.
  var listing: String {
    get throws {
      let ledger = try Payments(of: real.wallet).read(unlocked)
      return ledger.rows.compactMap(\.memo).joined() + (ledger.isWhole ? "" : "!")
    }
  }

  @discardableResult func backUp(_ name: String = "copy") throws -> SavedBackup {
    try Backups(of: real.wallet).save(as: real.box.path + "/" + name)
  }

  mutating func restore(_ name: String = "copy") throws {
    let backup = try BackupFile(stored: SecretBytes(real.box.bytes(name))).open(
      with: try real.phrases(phrase))
    try real.box.must("rm -r data state")
    try Restoration(of: real.wallet).run(
      backup, pin: try real.pin(rightPin), settings: real.settings)
    unlocked = try real.check(rightPin)
  }

  mutating func rotate() throws {
    try Rotation(of: real.wallet).run(
      unlocked, to: try real.pin(rightPin), phrase: try real.phrases(phrase)[0],
      isPhraseChecked: true,
      settings: real.settings)
    unlocked = try real.check(rightPin)
  }
}

@Suite struct Ledgers {
  @Test func anEditCostsOneRowAtMostAndIsReported() throws {
    let subject = try Treasury()
    let whole = try subject.bytes
    for index in stride(from: 0, to: whole.count, by: 3) {
      var edited = whole
      edited[index] ^= 0x40
      try subject.real.box.write(subject.path, edited)
      #expect(try subject.listing == ["12!", "02!", "01!"][3 * index / whole.count], "\(index)")
    }
  }

  @Test func anEditWithItsChecksumMendedIsReportedToo() throws {
    let subject = try Treasury()
    let (whole, size) = (Array(try subject.bytes), try subject.bytes.count / 3)
    var body = Array(whole[..<(size - Digest.size)])
    body[60] ^= 1
    try subject.real.box.write(subject.path, Data(body + Digest.blake2b(body) + whole[size...]))
    #expect(try subject.listing == "12!")
  }

  @Test(arguments: [(0, "!"), (1, "!"), (2, "0!"), (3, "0!"), (4, "01!"), (5, "01!")])
  func aCutIsReportedEvenAfterMorePayments(sixths: Int, left: String) throws {
    let subject = try Treasury()
    try subject.real.box.write(subject.path, subject.bytes.prefix(subject.bytes.count * sixths / 6))
    #expect(try subject.listing == left)
    let ledger = try Payments(of: subject.real.wallet).read(subject.unlocked)
    #expect(ledger.missingRecords == 3 - ledger.rows.count)
    try subject.pay(7)
    #expect(try subject.listing == left.dropLast() + "7!")
  }

  @Test func aWriteThatNeverFinishedIsNoDamage() throws {
    let subject = try Treasury()
    let whole = try subject.bytes
    for size in 1..<whole.count / 3 {
      try subject.real.box.write(subject.path, whole + whole.prefix(size))
      #expect(try subject.listing == "012")
    }
    try subject.pay(7)
    #expect(try subject.listing == "0127")
  }

  @Test func aRotationLeavesNothingUnderTheOldKeyAndHidesNoDamage() throws {
    var subject = try Treasury()
    let oldKey = subject.unlocked.walletKey
    try subject.real.box.write(subject.path, subject.bytes.dropFirst())
    try subject.rotate()
    #expect(try subject.listing == "12!")
    let file = try LedgerFile(stored: SecretBytes(subject.bytes)[...])
    #expect(Ledger(file, end: nil, walletKey: oldKey).rows == [])
  }

  @Test(arguments: ["rm", "truncate -s 300", "sed -i s/pinctl/pinctI/"])
  func aBackupKeepsTheRowsThatItsWalletHasLost(mishap: String) throws {
    var subject = try Treasury()
    try subject.backUp()
    try subject.real.box.must("\(mishap) \(subject.path)")
    try subject.pay(7)
    try subject.backUp()
    try subject.restore()
    #expect(try subject.listing == "0127")
  }

  @Test func aRestoredLedgerCannotBeEmptiedUnseen() throws {
    var subject = try Treasury()
    try subject.backUp()
    try subject.restore()
    try subject.real.box.must("rm \(subject.path)")
    #expect(try subject.listing == "!")
  }

  @Test func twoDevicesMeetInTheirBackup() throws {
    var subject = try Treasury()
    try subject.backUp("older")
    try subject.pay(7)
    try subject.backUp()
    try subject.restore("older")
    try subject.pay(8)
    try subject.backUp()
    try subject.restore()
    #expect(try subject.listing.sorted() == Array("01278"))
  }

  @Test(arguments: [false, true])
  func aKeptBackupIsNeedlessOnlyIfTheNewOneHasItsRows(losesRows: Bool) throws {
    var subject = try Treasury()
    try subject.backUp()
    if losesRows { try subject.real.box.must("rm \(subject.path)") }
    try subject.rotate()
    try subject.backUp()
    let new = try BackupFile(stored: SecretBytes(subject.real.box.bytes("copy"))).open(
      with: try subject.real.phrases(phrase))
    #expect(
      try Backups(of: subject.real.wallet).places.kept(madeNeedlessBy: new).isEmpty == losesRows)
  }

  @Test func aFullLedgerStopsSigningUntilItIsArchived() throws {
    let subject = try Treasury()
    let whole = try subject.bytes
    try subject.real.box.must("truncate -s \(LedgerFile.fullSize) \(subject.path)")
    #expect { try subject.pay(7) } throws: {
      if case WalletError.ledgerFull = $0 { true } else { false }
    }
    try subject.real.box.write(subject.path, whole)
    let saved = try subject.backUp()
    try subject.pay(7)
    let payments = Payments(of: subject.real.wallet)
    #expect(throws: WalletError.self) {
      try payments.startAfresh(after: saved, at: "copy", subject.unlocked)
    }
    try payments.startAfresh(after: try subject.backUp("later"), at: "later", subject.unlocked)
    try subject.pay(8)
    #expect(try subject.listing == "8")
  }
}
