import Coding
import PinHasher
import Sodium

/// The data folder's `keys`. Renaming a new one into place is what commits a PIN change.
package struct KeysFile {
  package static let format: StoredFormat = StoredFormat(letter: "K", version: 3)

  package let seedSlot: SeedSlot
  package let enrolmentID: [UInt8]
  package let settings: TaggedSettings
  package let pinSalt: [UInt8]
  /// The `WalletKeys`, sealed under the PIN and the share together.
  package let pinSlot: [UInt8]
  package let publicKey: [UInt8]
  /// Nil in version 1.
  package let slotTag: SlotTag?
  /// Whether the PIN's keys are mixed with the device key. They are not for an enrolment that was
  /// made with version 1 of this file, and only a new enrolment can change that.
  package let usesDeviceKey: Bool
  /// Of the content of `--server-ca`, under the wallet key. Empty if there is none, and in version 1.
  package let certificateTag: [UInt8]
  /// The fields above as they are stored, with their tag under the device key.
  private let tagged: TaggedBytes
  private var isCurrent: Bool = true

  package init(
    for enrolment: Enrolment, seed: TaggedSlot, certificateTag: [UInt8], keys: WalletKeys,
    pin: HashedPin, share: Key
  ) {
    self.init(
      for: enrolment, seedSlot: seed.slot, slotTag: seed.tag, settings: enrolment.settings,
      pinSalt: pin.salt,
      pinSlot: pin.keys(deviceKey: enrolment.deviceKey).slotKey(share: share).seal(keys.stored),
      publicKey: Minisign(walletKey: keys.walletKey).publicKey, usesDeviceKey: true,
      certificateTag: certificateTag)
  }

  /// The same PIN and enrolment, with this seed slot and these tags.
  package func with(_ seed: TaggedSlot, certificateTag: [UInt8], for enrolment: Enrolment)
    -> KeysFile
  {
    KeysFile(
      for: enrolment, seedSlot: seed.slot, slotTag: seed.tag, settings: settings, pinSalt: pinSalt,
      pinSlot: pinSlot,
      publicKey: publicKey, usesDeviceKey: usesDeviceKey, certificateTag: certificateTag)
  }

  private init(
    for enrolment: Enrolment, seedSlot: SeedSlot, slotTag: SlotTag, settings: TaggedSettings,
    pinSalt: [UInt8],
    pinSlot: [UInt8], publicKey: [UInt8], usesDeviceKey: Bool, certificateTag: [UInt8]
  ) {
    self.seedSlot = seedSlot
    enrolmentID = enrolment.id
    self.settings = settings
    self.pinSalt = pinSalt
    self.pinSlot = pinSlot
    self.publicKey = publicKey
    self.slotTag = slotTag
    self.usesDeviceKey = usesDeviceKey
    self.certificateTag = certificateTag

    let fields = Writer()
    seedSlot.write(to: fields)
    fields.fixed(enrolmentID)
    settings.write(to: fields)
    fields.fixed(pinSalt)
    fields.sized(pinSlot)
    fields.fixed(publicKey)
    slotTag.write(to: fields)
    fields.flag(usesDeviceKey)
    fields.sized(certificateTag)
    tagged = TaggedBytes(fields, under: KeysFile.tagKey(from: enrolment.deviceKey))
  }

  package init(stored: SecretBytes) throws {
    self = try KeysFile.format.decode(stored) { reader, version in
      try KeysFile(from: &reader, version: version)
    }
  }

  private init(from reader: inout Reader, version: Int) throws {
    let start = reader
    isCurrent = version == 3
    seedSlot = try SeedSlot(from: &reader)
    enrolmentID = try reader.fixed(Enrolment.idSize)
    settings = try TaggedSettings(from: &reader)
    pinSalt = try reader.fixed(Argon2id.saltSize)
    pinSlot = try version >= 3 ? reader.sizedBytes() : reader.fixed(Key.size + Key.sealOverhead)
    publicKey = try reader.fixed(Minisign.publicKeySize)
    slotTag = version >= 2 ? try SlotTag(from: &reader) : nil
    usesDeviceKey = version >= 2 ? try reader.flag() : false
    certificateTag = version >= 2 ? Array(try reader.sized()) : []
    tagged = try TaggedBytes(readSince: start, tagFrom: &reader)
  }

  /// One that was read at an earlier version must go through `with` first.
  package var stored: SecretBytes {
    precondition(isCurrent)
    return KeysFile.format.encode(tagged.write)
  }

  package func pinKeys(from hash: HashedPin, deviceKey: Key) -> PinKeys {
    hash.keys(deviceKey: usesDeviceKey ? deviceKey : nil)
  }

  /// Whether it is of the wallet with that key, whatever has become of its seed slot.
  package func belongs(to walletKey: Key) -> Bool { settings.isAuthentic(under: walletKey) }

  package func isAuthentic(under deviceKey: Key) -> Bool {
    tagged.isAuthentic(under: KeysFile.tagKey(from: deviceKey))
  }

  private static func tagKey(from deviceKey: Key) -> Key { deviceKey.derive("pinctl keys") }
}
