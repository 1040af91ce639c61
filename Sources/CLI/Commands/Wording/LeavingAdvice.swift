import Backend
import WalletFormats

/// A move to a safer place does not undo what the old one allowed.
extension Wording {
  var adviceAfterUnsafeIndex: String {
    "The old kind let code that runs as you test PINs offline. So unless you just did, choose a new PIN with "
      + "\(command("set-pin")). If any may have found the old one, it had the wallet's key too: run \(command("rotate"))."
  }

  /// Empty if there is nothing to say. A reset cannot tell whether it is the same PIN.
  func advice(
    leaving old: Settings, wasUnsafe: Bool, for settings: Settings, isSamePin: Bool? = nil
  ) -> String {
    if wasUnsafe {
      return "The wallet was on an old kind of TPM index. " + adviceAfterUnsafeIndex
    }
    guard settings.isHarderToGuess(than: old) else { return "" }
    let gain =
      switch isSamePin {
      case true?:
        "An old copy still gives away this very PIN, so choose another with \(command("set-pin")). It also gives away "
      case false?: "An old copy opens no later secret. It still gives away "
      case nil: "If this PIN is a new one, an old copy opens no later secret. It still gives away "
      }
    return gain
      + "the secrets of its day, and those in your backups so far: write each anew with \(command("backup FILE")). "
      + "Until \(command("rotate")), it also signs approvals and reads the history."
  }
}

extension Settings {
  /// Whether a copy from under the old settings is the easier way to a PIN.
  func isHarderToGuess(than old: Settings) -> Bool {
    (old.backend.kind.abilities.canBeCopied && old.backend.kind != backend.kind)
      || (old.pinKind == .digits && pinKind == .passcode)
  }
}
