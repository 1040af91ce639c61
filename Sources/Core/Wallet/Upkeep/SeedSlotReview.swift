import Coding
import Platform
import Sodium
import WalletFormats

/// The owner may not need the phrase for years. So each right PIN checks that it would still work.
struct SeedSlotReview: LockedJob {
  let locked: LockedWallet

  /// Puts the good seed slot in each of its three places, and gives `keys` its tag if it has none.
  /// Each is one rename, and the next right PIN does what a crash left undone.
  func run(in current: inout WalletSnapshot, opened: WalletKeys) -> TaggedSlot {
    let (keys, walletKey) = (current.keys, opened.walletKey)
    let doubted = TaggedSlot(doubted: keys, spare: current.enrolment.seedSlot, walletKey: walletKey)
    let isUntagged = doubted.tag.isPending(walletKey: walletKey)
    let secrets = secretsNeedingReview(beside: keys, opened: opened)
    let copies =
      [keys.seedSlot, current.enrolment.seedSlot] + [secrets?.seedSlot].compactMap { $0 }
    // An untagged slot is taken on trust only if all three copies agree, since one that differs, or is
    // out of sight, may be the only good one.
    let doAgree = copies.allSatisfy { $0 == keys.seedSlot }
    if isUntagged, doAgree, secrets == nil { return doubted }
    let vouchedFor = copies.first { doubted.tag.vouches(for: $0, walletKey: walletKey) }
    guard let good = isUntagged && doAgree ? keys.seedSlot : vouchedFor else {
      wallet.warn(.seedSlotAltered)
      return doubted
    }

    let seed = TaggedSlot(vouchingFor: good, walletKey: walletKey)
    wallet.warnIfFails("updating the wallet's files") {
      if keys.seedSlot != good || isUntagged {
        let mended = keys.with(seed, certificateTag: keys.certificateTag, for: current.enrolment)
        try data.replace(DataFile.keys.name, with: mended.stored)
        current.keys = mended
      }
      try store.setSeedSlot(good, in: &current.enrolment)
      if var secrets, secrets.seedSlot != good {
        secrets.seedSlot = good
        try SecretsWriter(locked: locked).saveUnchanged(secrets, keys: opened)
      }
      if !doAgree { wallet.warn(.seedSlotMended) }
    }
    return seed
  }

  /// Nil if the file is current and has the good slot of `keys`, which its start shows. Also nil if it
  /// cannot be read or opened: a check needs no secrets, and whatever does need them will say why.
  private func secretsNeedingReview(beside keys: KeysFile, opened: WalletKeys) -> SecretsFile? {
    let walletKey = opened.walletKey
    let expected = SecretsFile.start(with: keys.seedSlot)
    let start = try? data.readOnly.open(DataFile.secrets.name)?.bytes(at: 0, count: expected.count)
    if start == expected, keys.slotTag?.vouches(for: keys.seedSlot, walletKey: walletKey) == true {
      return nil
    }
    return files.secrets(under: opened).value
  }
}
