import Backend
import Coding
import Lockout
import Sodium

/// This device's record of one PIN. Each PIN change makes a new one and retires the old.
package struct Enrolment {
  /// Where an enrolment is in its life. Only `EnrolmentStore` moves it on.
  private enum Phase: UInt8 {
    /// Written before the commit. It is in use only if `keys` names it.
    case pending
    case live
    /// The limit was reached, and the backend has given up the share.
    case blocked
    /// Replaced. It opens nothing, and stays only until the backend has let go of it.
    case retiring
  }

  package static let format: StoredFormat = StoredFormat(letter: "E", version: 3)
  package static let suffix: String = ".enrolment"
  package static let idSize: Int = 16

  package var seedSlot: SeedSlot
  package let id: [UInt8]
  package var settings: TaggedSettings
  /// The `Location.folderID` that it belongs to, so that a copy cannot retire the original.
  package let folderID: String
  /// Ties `keys` and `lockout` to this enrolment.
  package let deviceKey: Key
  /// What the backend needs to find its part again. Empty until the backend has chosen one.
  package var handle: SecretBytes = SecretBytes()
  private var phase: Phase = .pending
  package var fingerprint: Fingerprint
  /// The enrolment that this one replaced. Empty if there was none.
  package let predecessorID: [UInt8]
  /// Where its server was before the owner pointed the wallet here. Empty if it did not move.
  private let formerAddress: String

  /// `fingerprint` is the owner's choice so far, which the new enrolment carries on.
  package init(
    seedSlot: SeedSlot, walletKey: Key, settings: Settings, folderID: String,
    fingerprint: Fingerprint = .off, predecessorID: [UInt8] = [], formerAddress: String = ""
  ) {
    self.formerAddress = formerAddress
    self.seedSlot = seedSlot
    id = Random.bytes(Enrolment.idSize)
    self.settings = TaggedSettings(settings, walletKey: walletKey)
    self.folderID = folderID
    deviceKey = .random()
    self.fingerprint = fingerprint.carried(to: id, walletKey: walletKey)
    self.predecessorID = predecessorID
  }

  package init(stored: SecretBytes) throws {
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
    phase = try reader.choice()
    fingerprint = try Fingerprint(from: &reader, version: version)
    predecessorID = version >= 2 ? Array(try reader.sized()) : []
    formerAddress = version >= 2 ? try reader.text() : ""
  }

  package var stored: SecretBytes {
    Enrolment.format.encode { writer in
      seedSlot.write(to: writer)
      writer.fixed(id)
      settings.write(to: writer)
      writer.text(folderID)
      writer.key(deviceKey)
      writer.sized(handle)
      writer.choice(phase)
      fingerprint.write(to: writer)
      writer.sized(predecessorID)
      writer.text(formerAddress)
    }
  }

  package var isPending: Bool { phase == .pending }
  package var isBlocked: Bool { phase == .blocked }
  package var isRetiring: Bool { phase == .retiring }
  /// Whether its commit finished, and no later one has replaced it.
  package var isCommitted: Bool { phase == .live || phase == .blocked }

  package mutating func markLive() { phase = .live }
  package mutating func markBlocked() { phase = .blocked }
  package mutating func markRetiring() { phase = .retiring }

  /// Whether this has no use once `current` is in force. Another wallet that had this name keeps its
  /// enrolment, which may hold its only seed slot.
  package func isSuperseded(by current: Enrolment) -> Bool {
    id != current.id
      && (id == current.predecessorID || !isCommitted || seedSlot == current.seedSlot)
  }

  /// Whether the other lies in the same keyring, TPM or server, which is now reached as this one says.
  package func sharesBackend(with other: Enrolment) -> Bool {
    let (own, theirs) = (settings.value.backend, other.settings.value.backend)
    return own.isSamePlace(as: theirs)
      || (own.kind == theirs.kind && !formerAddress.isEmpty && theirs.address == formerAddress)
  }

  package var isUnsafe: Bool { settings.value.backend.kind.isUnsafe(handle: handle) }
  package var isInChip: Bool { settings.value.backend.kind.isInChip(handle: handle) }
  package var lockoutFile: LockoutFile { LockoutFile(deviceKey: deviceKey) }
  package var fileName: String { Enrolment.fileName(id: id) }

  package static func fileName(id: [UInt8]) -> String { id.hex + suffix }
}
