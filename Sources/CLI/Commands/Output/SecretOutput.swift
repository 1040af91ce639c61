import Platform
import Wallet

/// Where a generated phrase or PIN went. A redirection or a pipe can take it out of sight, and the
/// owner must not find that out when they need it.
struct SecretOutput {
  private let hasPhrase: Bool
  private let hasPin: Bool
  /// Nil unless it is a regular file.
  private let path: String?
  private let isPrivate: Bool
  /// The user has seen it there, or has been told that it is lost.
  private let needsNoDirections: Bool

  init(hasPhrase: Bool, hasPin: Bool, sentTo output: Descriptor) {
    self.hasPhrase = hasPhrase
    self.hasPin = hasPin
    path = output.filePath
    isPrivate = output.isPrivate
    needsNoDirections = output.isTerminal || output.discardsWrites
  }

  private var what: String {
    [hasPhrase ? "seed phrase" : nil, hasPin ? "PIN" : nil].compactMap { $0 }.joined(
      separator: " and ")
  }

  func tell(isInForce: Bool, _ messages: Messages, _ wording: Wording) {
    // The command has taken its own file away again.
    if let path, !Path.isFile(path), !isInForce { return }
    guard isInForce else {
      return messages.say(
        "Nothing was changed, so discard the \(what) that this command printed.", as: .warning)
    }
    guard !needsNoDirections else { return }
    let place = path.map { "the file " + $0 } ?? "the program that reads standard output"
    let check =
      hasPhrase
      ? " Keep the phrase safe, and check your copy with \(wording.command("reset-via-seed --check"))."
      : ""
    messages.say("The new \(what) went to \(place), and nowhere else." + check)
    guard let path else { return }
    if !isPrivate {
      messages.say(
        "That file could not be made private, so others may be able to read it.", as: .warning)
    }
    if wording.wallets.isInsideDataFolder(path) {
      messages.say(
        "That file is in pinctl's data folder, which is otherwise safe to back up. Move it out, or any copy of "
          + "the folder opens the secrets.", as: .warning)
    }
  }
}
