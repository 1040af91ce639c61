import Backend
import WalletFormats

/// A move to a safer place does not undo what the old one allowed.
extension Wording {
  var adviceAfterUnsafeIndex: String {
    "The old kind let code that runs as you test PINs offline. So unless you just did, choose a new PIN with "
      + "\(command("set-pin")). If any may have found the old one, it had the wallet's key too: run \(command("rotate"))."
  }

  /// Empty if there is nothing to say.
  func advice(leaving kind: BackendKind, wasUnsafe: Bool, for settings: Settings) -> String {
    if wasUnsafe {
      return "The wallet was on an old kind of TPM index. " + adviceAfterUnsafeIndex
    }
    guard kind.abilities.canBeCopied, kind != settings.backend.kind else { return "" }
    return "A copy made under the \(kind.name) backend still yields the wallet's key, and so its "
      + "future secrets too. \(command("rotate")) changes that key."
  }
}
