import Coding
import Sodium

/// The state folder's `phrase-checked`: when the owner last showed that they have the phrase, or
/// that it went where nobody may have kept it.
package struct PhraseCheck {
  package static let name: String = "phrase-checked"
  package static let format: StoredFormat = StoredFormat(letter: "Q", version: 2)

  /// It holds for one seed slot, so a rotation or an altered slot ends it without a write.
  private let slotID: [UInt8]
  private let time: Int?
  /// For a wallet whose PIN slot lacks it, and that only a PIN change can give it to.
  private let sealedPublicKey: [UInt8]

  /// `time` is in seconds since 1970, or nil for a phrase that may be lost.
  package init(of slot: SeedSlot, at time: Int?, keys: WalletKeys) {
    slotID = slot.id
    self.time = time
    sealedPublicKey =
      keys.phrasePublicKey.map { PhraseCheck.key(from: keys.walletKey).seal(SecretBytes($0)) } ?? []
  }

  package init(stored: SecretBytes) throws {
    (slotID, time, sealedPublicKey) = try PhraseCheck.format.decode(stored) { reader, version in
      (
        try reader.fixed(SeedSlot.idSize),
        try version < 2 || reader.flag() ? try reader.date() : nil,
        version >= 2 ? try reader.sizedBytes() : []
      )
    }
  }

  package var stored: SecretBytes {
    PhraseCheck.format.encode { writer in
      writer.fixed(slotID)
      writer.optional(time, writer.date)
      writer.sized(sealedPublicKey)
    }
  }

  package func time(for slot: SeedSlot) -> Int? { slot.id == slotID ? time : nil }

  package func mayBeLost(for slot: SeedSlot) -> Bool { slot.id == slotID && time == nil }

  package func phrasePublicKey(walletKey: Key) -> [UInt8]? {
    let opened = PhraseCheck.key(from: walletKey).open(sealedPublicKey)
    return opened?.count == BoxKey.publicKeySize ? opened.map(Array.init) : nil
  }

  private static func key(from walletKey: Key) -> Key { walletKey.derive("pinctl phrase check") }
}
