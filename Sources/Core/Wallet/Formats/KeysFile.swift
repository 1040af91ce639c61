import Coding
import PinHasher
import Sodium

/// The data folder's `keys`. Renaming a new one into place is what commits a PIN change.
package struct KeysFile {
  package static let name: String = "keys"
  static let format: StoredFormat = StoredFormat(letter: "K", version: 1)

  let seedSlot: SeedSlot
  let enrolmentID: [UInt8]
  let settings: TaggedSettings
  package let pinSalt: [UInt8]
  /// The wallet key, sealed under the PIN and the share together.
  package let pinSlot: [UInt8]
  let publicKey: [UInt8]
  /// Of all the other fields, under the device key.
  private var tag: [UInt8] = []

  init(for enrolment: Enrolment, walletKey: Key, pin: HashedPin, share: Key) {
    seedSlot = enrolment.seedSlot
    enrolmentID = enrolment.id
    settings = enrolment.settings
    pinSalt = pin.salt
    pinSlot = pin.slotKey(share: share).seal(walletKey)
    publicKey = Minisign(walletKey: walletKey).publicKey
    tag = expectedTag(enrolment.deviceKey)
  }

  package init(stored: SecretBytes) throws {
    self = try KeysFile.format.decode(stored) { reader, _ in try KeysFile(from: &reader) }
  }

  private init(from reader: inout Reader) throws {
    seedSlot = try SeedSlot(from: &reader)
    enrolmentID = try reader.fixed(Enrolment.idSize)
    settings = try TaggedSettings(from: &reader)
    pinSalt = try reader.fixed(Argon2id.saltSize)
    pinSlot = try reader.fixed(Key.size + Key.sealOverhead)
    publicKey = try reader.fixed(Minisign.publicKeySize)
    tag = try reader.fixed(Digest.size)
  }

  var stored: SecretBytes {
    KeysFile.format.encode {
      writeFields(to: $0)
      $0.fixed(tag)
    }
  }

  func isAuthentic(under deviceKey: Key) -> Bool { Digest.areEqual(tag, expectedTag(deviceKey)) }

  private func expectedTag(_ deviceKey: Key) -> [UInt8] {
    deviceKey.derive("pinctl keys").tag(for: Array(Writer(writeFields).bytes))
  }

  private func writeFields(to writer: Writer) {
    seedSlot.write(to: writer)
    writer.fixed(enrolmentID)
    settings.write(to: writer)
    writer.fixed(pinSalt + pinSlot + publicKey)
  }
}
