import Wallet

extension Wording {
  func describe(_ warning: Warning) -> String {
    switch warning {
    case .unfinished(let step, let error): "Could not finish \(step). \(describe(error).message)"
    case .movedAside(let path, let wasLink):
      "A file that could not be used was kept as \(path)."
        + (wasLink ? " It is a link, and the file that replaces it is not." : "")
    case .notOurs(let path):
      "\(path) is not this wallet's, or is from before a rotation, and was left."
    case .countUnreadable:
      "Without its owner password the TPM's count cannot be read, so there may have been more failures "
        + "than are shown. \(command("set-pin --tpm-owner-file PATH")) remembers where the password is."
    case .leftTheChip:
      "The wallet was in a TPM, and now goes without, so a stolen disk allows guessing its PIN. Once the "
        + "TPM works, \(command("set-pin")) puts it back."
    case .upgraded:
      "The wallet has moved to a new kind of TPM index. " + adviceAfterUnsafeIndex
    case .certificateChanged(let path):
      "The content of \(path), by which this wallet knows its server, has changed. If you did not renew it, "
        + "someone may have posed as the server: put the right certificate back, and run \(command("rotate")) with a new PIN."
    case .certificateUnchecked(let path):
      "pinctl has no record of what \(path) held before, and now knows the server by it as it is."
    case .enrolmentOutOfSight:
      "The state folder has no enrolment of this wallet, so none was removed from a backend. If one is on "
        + "another device or an unmounted disk, the old PIN still opens an old copy of the wallet there."
    case .shareNotDestroyed:
      "Without its owner password the TPM cannot be made to drop this PIN. It still holds it to the limit."
    case .notUpgraded(let error):
      "The wallet is still on an old kind of TPM index, which lets code that runs as you test PINs "
        + "offline. \(describe(error).message) The next right PIN tries again, and "
        + "\(command("set-pin")) takes the options that it may need."
    case .fingerprintPlanted:
      "Someone turned the fingerprint on without the PIN, by editing the wallet's files. It is off again."
    case .fingerprintUnconfirmed:
      "The fingerprint is on for this wallet. If you did not turn it on, run "
        + "\(command("fingerprint disable"))."
    case .stillUnderOldKey(let path):
      "The old phrase may still open \(path), which was moved aside. Delete it if you do not need it."
    case .samePinAfterRotation:
      "The PIN is the same as before, and an old copy may allow guessing it. Choose another with "
        + "\(command("set-pin"))."
    case .seedSlotAltered:
      "What the seed phrase opens in this wallet's files was altered, so the phrase may no longer work, here "
        + "or on a new backup. Your secrets are intact. Run \(command("rotate")) now, while you have the PIN."
    case .seedSlotMended:
      "One copy of what the seed phrase opens was altered. It has been put right from a spare."
    case .backupVanished(let path):
      "The earlier backup at \(path) was gone. If it is on a drive that is not mounted, the new one went "
        + "to the mount point, and not to that drive."
    case .spendingRecordLost(let signers):
      "This device has no record of what \(signers.map { "'\($0)'" }.joined(separator: " and ")) spent, so "
        + "--max-per-day counts as used for 24 hours. To pay sooner, run \(command("signer set NAME --drop max-per-day"))."
    case .ledgerDamaged:
      "The ledger was cut or altered. \(command("payments")) shows what is left of it."
    case .earlierKeysRevived:
      "These files have other keys than this device last used, so the public key has changed. If they "
        + "are from before a rotation, run \(command("rotate")) again."
    case .foreignFilesLeft(let folder, let names):
      "Left in \(folder), since pinctl did not write them: \(names.joined(separator: ", "))."
    case .notRetired(let path, let error):
      "The old enrolment may still be there, and each right PIN tries to retire it. Until then, an old copy of the wallet may "
        + "open with its old PIN. \(describe(error).message) "
        + "If it is gone for good, or is another machine's or user's, delete \(path)."
    }
  }
}
