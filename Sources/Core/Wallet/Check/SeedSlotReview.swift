import Coding
import Platform
import Sodium
import WalletFormats

/// The owner may not need the phrase for years. So each right PIN checks that it would still work.
extension LockedWallet {
  /// Puts the good seed slot in each of its three places, and brings `keys` and `secrets` to their
  /// current formats. Each is one rename, and the next right PIN does what a crash left undone.
  /// Nothing here can refuse the PIN.
  func reviewSeedSlots(in current: inout WalletSnapshot, walletKey: Key) -> TaggedSlot {
    let keys = current.keys
    let secrets: SecretsFile?
    do {
      secrets = try secretsNeedingReview(beside: keys, walletKey: walletKey)
    } catch {
      // The spare in `secrets` is out of sight. Whatever needs that file next will say why.
      guard keys.slotTag != nil else { return TaggedSlot(doubted: keys.seedSlot, tag: nil) }
      secrets = nil
    }
    let copies =
      [keys.seedSlot, current.enrolment.seedSlot] + [secrets?.seedSlot].compactMap { $0 }
    guard let good = LockedWallet.goodSlot(among: copies, tag: keys.slotTag, walletKey: walletKey)
    else {
      wallet.warn(.seedSlotAltered)
      return TaggedSlot(doubted: keys.seedSlot, tag: keys.slotTag)
    }

    let seed = TaggedSlot(vouchingFor: good, walletKey: walletKey)
    wallet.warnIfFails("updating the wallet's files") {
      if keys.seedSlot != good || keys.slotTag == nil {
        let mended = keys.with(seed.slot, seed.tag, for: current.enrolment)
        try data.replace(DataFile.keys.name, with: mended.stored)
        current.keys = mended
      }
      try store.setSeedSlot(good, in: &current.enrolment)
      if var secrets, secrets.seedSlot != good || !secrets.areValuesBound {
        secrets.seedSlot = good
        try saveUnchanged(secrets)
      }
      if copies.contains(where: { $0 != good }) { wallet.warn(.seedSlotMended) }
    }
    return seed
  }

  /// Without a tag the slot is taken on trust, unless its copies differ: then one of them may be the
  /// only good one, and none must be overwritten.
  private static func goodSlot(among copies: [SeedSlot], tag: SlotTag?, walletKey: Key) -> SeedSlot?
  {
    guard let tag else { return copies.allSatisfy { $0 == copies[0] } ? copies[0] : nil }
    return copies.first { tag.vouches(for: $0, walletKey: walletKey) }
  }

  /// Nil if the file is current and has the slot of `keys`, which its start shows. Also nil if it is
  /// missing or is not this wallet's.
  private func secretsNeedingReview(beside keys: KeysFile, walletKey: Key) throws -> SecretsFile? {
    let expected = SecretsFile.start(with: keys.seedSlot)
    let isGood = keys.slotTag?.vouches(for: keys.seedSlot, walletKey: walletKey) == true
    if isGood,
      try data.readOnly.open(DataFile.secrets.name)?.bytes(at: 0, count: expected.count) == expected
    {
      return nil
    }
    return try files.storedSecrets().decoded { try SecretsFile(stored: $0, walletKey: walletKey) }
      .valueUnlessLost()
  }
}
