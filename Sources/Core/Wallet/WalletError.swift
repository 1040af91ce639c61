import Platform

/// Why a wallet did not do what was asked. `Commands` turns each into a message.
package enum WalletError: Error {
  case notSetUp
  case damaged(Damage)
  /// Checked and wrong, with how things stand now.
  case wrongPin(Status, WipeOutcome)
  case wrongPhrase
  /// Not checked: waiting or blocked.
  case refused(Status)
  /// Another process created the wallet or changed its PIN while this one was asking for input.
  case changedMeanwhile
  /// `keys` was replaced, but may not have reached the disk.
  case commitUncertain(any Error)
  /// The same for `secrets`.
  case changeUncertain(any Error)
  /// `keys` was replaced, and the files that were staged for it are not in place yet.
  case commitUnfinished
  /// A reset met a file that may well be intact, and changed nothing.
  case unreadable(SystemError)
  /// A reset set its PIN, and then failed to put `secrets` right.
  case secretsNotRepaired(any Error)
  /// The files are links to those of the wallet of that name.
  case linksToAnotherWallet(name: String)
  /// The change would set or loosen the lock of these secrets.
  case needsPhrase(lockedNames: [String])
  /// Nobody may have the phrase, and a first secret would then hang on the PIN alone.
  case phraseMayBeLost
  /// A restore would go over a wallet that has, or had, something of its own.
  case walletInUse
  /// A restore set its PIN on the wiped wallet, and then failed to put the secrets there.
  case secretsNotRestored(any Error)
  /// A rotation would put locks under a phrase that the owner may not have.
  case newPhraseUnchecked
  /// The PIN was right, and showed that a preview or a prompt had other signers or payees than the wallet has.
  case previewWasStale
  case ledgerFull
  case noHome
  case someoneElsesFolder(String)
}

extension Error {
  /// Whether the new PIN and phrase are in force all the same.
  package var leavesCommitInForce: Bool {
    switch self as? WalletError {
    case .commitUncertain, .changeUncertain, .commitUnfinished, .secretsNotRepaired,
      .secretsNotRestored:
      true
    default: false
    }
  }
}

package enum Damage: Sendable {
  case keysMissing, keysAltered
  /// The data is from another device, name or folder, or from before a PIN change.
  case enrolmentMissing
  case enrolmentAltered
  /// The PIN was right, and showed that someone without it changed the settings or the public key.
  case settingsForged
  case secretsMissing, secretsAltered
  /// `secrets` is from a copy that was made under another PIN, and only the phrase opens it.
  case secretsOfAnotherPin
  case historyAltered, backupPlacesAltered, ledgerTooLarge
  case noSeedSlot, seedSlotsDiffer
}

/// Something went wrong that does not change the command's result.
package enum Warning {
  case unfinished(step: String, any Error)
  case notRetired(path: String, any Error)
  /// The state folder has no enrolment of this wallet, so nothing was removed from any backend.
  case enrolmentOutOfSight
  /// If it was a link, the file that takes its place is none.
  case movedAside(path: String, wasLink: Bool)
  /// A file that was not erased, since it is another wallet's or not pinctl's.
  case notOurs(path: String)
  /// The backend will not tell its count, so the failures that are shown are pinctl's own.
  case countUnreadable
  /// An unsafe enrolment is gone. The PIN may have been found while it was there.
  case upgraded
  case notUpgraded(any Error)
  /// The fingerprint was on without the owner's tag, and is now off.
  case fingerprintPlanted
  /// It was on before there were tags, and stays on.
  case fingerprintUnconfirmed
  /// A file that the wallet does not use, and that a rotation left as it was.
  case stillUnderOldKey(path: String)
  case samePinAfterRotation
  /// A reset has gone on without the chip that the wallet was in.
  case leftTheChip
  case certificateChanged(path: String)
  /// Stored settings name this file, and nothing says what it held.
  case certificateUnchecked(path: String)
  /// The wallet is blocked, and its backend would not let go of the share.
  case shareNotDestroyed
  /// No copy of the seed slot is known to be the one that the phrase opens.
  case seedSlotAltered
  /// A copy of it was altered, and has been replaced by a good one.
  case seedSlotMended
  /// An earlier backup was saved there, and was not there when this one was.
  case backupVanished(path: String)
  /// A reset went by files whose wallet key is not the one that this device last used.
  case earlierKeysRevived
  case ledgerDamaged
  /// Their daily limits count as used.
  case spendingRecordLost(signers: [String])
  /// `destroy` found these in a wallet's folder, and pinctl did not write them.
  case foreignFilesLeft(folder: String, names: [String])
}
