/// What `--expect` can ask for.
package enum Expectation: String, CaseIterable, Sendable {
  case psbt, ethereum
  case typedData = "typed-data"
  case text
}

/// Who reads a preview, and what becomes of the file afterwards.
package struct Use: Sendable {
  /// What a command is given of the transaction.
  package enum Handover: Sendable {
    case noCommand, nothing, file
    /// The file goes to `pinctl-sign-ethereum`, which reads it as the preview does.
    case fileToOwnSigner
  }

  /// Empty if anything will do.
  let expected: [Expectation]
  let handover: Handover
  /// Whether a person will page through it, and type the PIN.
  package let isTyped: Bool
  /// Whether `--full` was given.
  let isFull: Bool

  package init(
    expected: [Expectation] = [], handover: Handover = .noCommand, isTyped: Bool = false,
    isFull: Bool = false
  ) {
    self.expected = expected
    self.handover = handover
    self.isTyped = isTyped
    self.isFull = isFull
  }
}
