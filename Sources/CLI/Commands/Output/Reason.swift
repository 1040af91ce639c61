/// The `reason` of the JSON output, for a `result` that has several causes. Any other failure has its
/// `result` as its reason. docs/pinctl.schema.json says what each means, and none is ever renamed.
enum Reason: String, CaseIterable {
  case inputNeeded = "input-needed"
  case terminalNeeded = "terminal-needed"
  case cancelled
  case timedOut = "timed-out"
  case malformedPin = "malformed-pin"
  case weakPin = "weak-pin"
  case weakPlace = "weak-place"
  case malformedPhrase = "malformed-phrase"
  case phraseNeeded = "phrase-needed"
  case phraseUnchecked = "phrase-unchecked"
  case noSuchSecret = "no-such-secret"
  case noSuchValue = "no-such-value"
  case noSuchSigner = "no-such-signer"
  case noSuchPayee = "no-such-payee"
  case noSuchFile = "no-such-file"
  case exists
  case pastLimit = "past-limit"
  case badFile = "bad-file"
  case badValue = "bad-value"
  case badDestination = "bad-destination"
  case rule, warning
  case cannotRun = "cannot-run"
  case programFailed = "program-failed"
  case backendRefused = "backend-refused"

  case backendSilent = "backend-silent"
  case outOfSight = "out-of-sight"
  case newerVersion = "newer-version"
  case changedMeanwhile = "changed-meanwhile"
  case walletBusy = "wallet-busy"
  case notInstalled = "not-installed"
  case noClipboard = "no-clipboard"
  case noFinger = "no-finger"

  var outcome: Outcome {
    switch self {
    case .backendSilent, .outOfSight, .newerVersion, .changedMeanwhile, .walletBusy, .notInstalled,
      .noClipboard, .noFinger:
      .unavailable
    default: .badInput
    }
  }
}

extension Report {
  init(
    because reason: Reason, _ message: String, hint: String = "", condition: WalletCondition? = nil
  ) {
    self.init(
      outcome: reason.outcome, reason: reason, message: message, hint: hint, condition: condition)
  }
}
