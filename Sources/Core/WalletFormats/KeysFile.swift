import Coding
import PinHasher
import Sodium

/// The data folder's `keys`. Renaming a new one into place is what commits a PIN change.
package struct KeysFile {
  package static let format: StoredFormat = StoredFormat(letter: "K", version: 1)

  package let seedSlot: SeedSlot
  package let enrolmentID: [UInt8]
  package let settings: TaggedSettings
  package let pinSalt: [UInt8]
  /// The wallet key, sealed under the PIN and the share together.
  package let pinSlot: [UInt8]
  package let publicKey: [UInt8]
  /// The fields above as they are stored, with their tag under the device key.
  private let tagged: TaggedBytes

  package init(for enrolment: Enrolment, walletKey: Key, pin: HashedPin, share: Key) {
    seedSlot = enrolment.seedSlot
    enrolmentID = enrolment.id
    settings = enrolment.settings
    pinSalt = pin.salt
    pinSlot = pin.slotKey(share: share).seal(walletKey)
    publicKey = Minisign(walletKey: walletKey).publicKey

    let fields = Writer()
    seedSlot.write(to: fields)
    fields.fixed(enrolmentID)
    settings.write(to: fields)
    fields.fixed(pinSalt + pinSlot + publicKey)
    tagged = TaggedBytes(fields, under: KeysFile.tagKey(from: enrolment.deviceKey))
  }

  package init(stored: SecretBytes) throws {
    self = try KeysFile.format.decode(stored) { reader, _ in try KeysFile(from: &reader) }
  }

  private init(from reader: inout Reader) throws {
    let start = reader
    seedSlot = try SeedSlot(from: &reader)
    enrolmentID = try reader.fixed(Enrolment.idSize)
    settings = try TaggedSettings(from: &reader)
    pinSalt = try reader.fixed(Argon2id.saltSize)
    pinSlot = try reader.fixed(Key.size + Key.sealOverhead)
    publicKey = try reader.fixed(Minisign.publicKeySize)
    tagged = try TaggedBytes(readSince: start, tagFrom: &reader)
  }

  package var stored: SecretBytes { KeysFile.format.encode(tagged.write) }

  package func isAuthentic(under deviceKey: Key) -> Bool {
    tagged.isAuthentic(under: KeysFile.tagKey(from: deviceKey))
  }

  private static func tagKey(from deviceKey: Key) -> Key { deviceKey.derive("pinctl keys") }
}
