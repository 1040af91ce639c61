import Backend
import Coding
import Lockout
import Sodium

/// This device's record of one PIN. Each PIN change makes a new one and retires the old.
struct Enrolment {
  static let format: StoredFormat = StoredFormat(letter: "E", version: 2)
  static let suffix: String = ".enrolment"
  static let idSize: Int = 16

  let seedSlot: SeedSlot
  let id: [UInt8]
  var settings: TaggedSettings
  /// The `Location.folderID` that it belongs to, so that a copy cannot retire the original.
  let folderID: String
  /// Ties `keys` and `lockout` to this enrolment.
  let deviceKey: Key
  /// What the backend needs to find its part again. Empty until the backend has chosen one.
  var handle: SecretBytes = SecretBytes()
  var phase: EnrolmentPhase = EnrolmentPhase()
  var fingerprint: Fingerprint
  /// The enrolment that this one replaced. Empty if there was none.
  let predecessorID: [UInt8]
  /// Where its server was before the owner pointed the wallet here. Empty if it did not move.
  private let formerAddress: String

  init(for commit: Commit, folderID: String, formerAddress: String = "") {
    self.formerAddress = formerAddress
    seedSlot = commit.seedSlot
    id = Random.bytes(Enrolment.idSize)
    settings = TaggedSettings(commit.settings, walletKey: commit.walletKey)
    self.folderID = folderID
    deviceKey = .random()
    fingerprint = commit.fingerprint.carried(to: id, walletKey: commit.walletKey)
    predecessorID = commit.predecessorID
  }

  init(stored: SecretBytes) throws {
    self = try Enrolment.format.decode(stored) { reader, version in
      try Enrolment(from: &reader, version: version)
    }
  }

  private init(from reader: inout Reader, version: Int) throws {
    seedSlot = try SeedSlot(from: &reader)
    id = try reader.fixed(Enrolment.idSize)
    settings = try TaggedSettings(from: &reader)
    folderID = try reader.text()
    deviceKey = try reader.key()
    handle = SecretBytes(try reader.sized())
    phase = try EnrolmentPhase(from: &reader)
    fingerprint = try Fingerprint(from: &reader, version: version)
    predecessorID = version >= 2 ? Array(try reader.sized()) : []
    formerAddress = version >= 2 ? try reader.text() : ""
  }

  var stored: SecretBytes {
    Enrolment.format.encode { writer in
      seedSlot.write(to: writer)
      writer.fixed(id)
      settings.write(to: writer)
      writer.text(folderID)
      writer.key(deviceKey)
      writer.sized(handle)
      phase.write(to: writer)
      fingerprint.write(to: writer)
      writer.sized(predecessorID)
      writer.text(formerAddress)
    }
  }

  /// Whether the other lies in the same keyring, TPM or server, which is now reached as this one says.
  func sharesBackend(with other: Enrolment) -> Bool {
    let (own, theirs) = (settings.value.backend, other.settings.value.backend)
    return own.isSamePlace(as: theirs)
      || (own.kind == theirs.kind && !formerAddress.isEmpty && theirs.address == formerAddress)
  }

  var isOutdated: Bool { settings.value.backend.kind.isOutdated(handle: handle) }
  var lockoutFile: LockoutFile { LockoutFile(deviceKey: deviceKey) }
  var fileName: String { Enrolment.fileName(id: id) }

  static func fileName(id: [UInt8]) -> String { id.hex + suffix }
}
