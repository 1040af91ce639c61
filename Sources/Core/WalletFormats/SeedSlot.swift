import Coding
import PinHasher
import SeedPhrase
import Sodium

/// The wallet key, wrapped under the phrase. Only a rotation changes it, so it also
/// identifies the wallet.
///
/// It comes first in `keys`, `secrets` and each enrolment, with a checksum of its own, so that
/// any one of them is enough for recovery even if the rest of that file is ruined.
package struct SeedSlot: Equatable {
  /// Fixed for good: a phrase has at least 128 bits, and must open on the smallest machine.
  private static let cost: HashCost = HashCost(mebibytes: 19, passes: 2)
  package static let idSize: Int = 16
  package static let size: Int = Argon2id.saltSize + Key.size + Key.sealOverhead + idSize

  private let salt: [UInt8]
  private let sealed: [UInt8]

  /// A new wallet key under this phrase, and the keys for its first PIN.
  package static func make(for phrase: Phrase) throws -> (slot: SeedSlot, keys: WalletKeys) {
    let (walletKey, salt) = (Key.random(), Random.bytes(Argon2id.saltSize))
    let (slotKey, phraseKey) = try keys(for: phrase, salt: salt)
    return (
      SeedSlot(salt: salt, sealed: slotKey.seal(walletKey)),
      WalletKeys(walletKey: walletKey, phraseKey: phraseKey).renewed()
    )
  }

  private init(salt: [UInt8], sealed: [UInt8]) { (self.salt, self.sealed) = (salt, sealed) }

  init(from reader: inout Reader) throws {
    salt = try reader.fixed(Argon2id.saltSize)
    sealed = try reader.fixed(Key.size + Key.sealOverhead)
    guard try reader.fixed(SeedSlot.idSize) == id else { throw FormatError.malformed }
  }

  /// Reads the slot alone, whatever has become of the rest of the file.
  package init(salvagedFrom file: SecretBytes) throws {
    var reader = Reader(file.dropFirst(StoredFormat.headerSize))
    try self.init(from: &reader)
  }

  func write(to writer: Writer) { writer.fixed(salt + sealed + id) }

  package func open(with phrase: Phrase) throws -> WalletKeys? {
    let (slotKey, phraseKey) = try SeedSlot.keys(for: phrase, salt: salt)
    return slotKey.openKey(sealed).map { WalletKeys(walletKey: $0, phraseKey: phraseKey) }
  }

  /// Its checksum, which also tells it from any other slot.
  package var id: [UInt8] { Digest.blake2b(salt + sealed, size: SeedSlot.idSize) }

  private static func keys(for phrase: Phrase, salt: [UInt8]) throws -> (Key, BoxKey) {
    let hash = try Argon2id.hash(phrase.canonical, salt: salt, cost: cost)
    return (hash.derive("pinctl seed slot"), BoxKey(seed: hash.derive("pinctl phrase key")))
  }
}

/// A seed slot with what goes into `keys` and the enrolment beside it.
package struct TaggedSlot {
  package let slot: SeedSlot
  package let tag: SlotTag
  /// The enrolment's copy.
  package let spare: SeedSlot

  /// For a slot that is known to be good.
  package init(vouchingFor slot: SeedSlot, walletKey: Key) {
    self.slot = slot
    tag = SlotTag(Writer(slot.write), walletKey: walletKey)
    spare = slot
  }

  /// For slots that may be bad. Both stay as they are, since either may be the good one, and so does the tag.
  package init(doubted keys: KeysFile, spare: SeedSlot, walletKey: Key) {
    slot = keys.seedSlot
    tag = keys.slotTag ?? SlotTag(Writer(), walletKey: walletKey)
    self.spare = spare
  }
}

/// The wallet key's word that a seed slot is the one which the phrase opens. The PIN cannot open a
/// slot, so this is how it tells one that was altered.
package struct SlotTag {
  private let bytes: [UInt8]

  fileprivate init(_ message: Writer, walletKey: Key) {
    bytes = walletKey.derive("pinctl seed slot tag").tag(for: Array(message.bytes))
  }

  init(from reader: inout Reader) throws { bytes = try reader.fixed(Digest.size) }

  func write(to writer: Writer) { writer.fixed(bytes) }

  package func vouches(for slot: SeedSlot, walletKey: Key) -> Bool {
    Digest.areEqual(bytes, SlotTag(Writer(slot.write), walletKey: walletKey).bytes)
  }

  /// Whether it says that no slot has been vouched for yet. That takes the wallet key too, so nobody
  /// can have an altered slot taken on trust by blanking its tag.
  package func isPending(walletKey: Key) -> Bool {
    Digest.areEqual(bytes, SlotTag(Writer(), walletKey: walletKey).bytes)
  }
}
