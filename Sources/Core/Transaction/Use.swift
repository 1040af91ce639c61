/// What `--expect` can ask for.
package enum Expectation: String, CaseIterable, Sendable {
  case psbt, ethereum
  case typedData = "typed-data"
  case text

  package var isTransaction: Bool { self == .psbt || self == .ethereum }
}

/// Who reads a preview, and what becomes of the file afterwards.
package struct Audience: Sendable {
  package enum Reader: Sendable {
    /// Nothing is approved, so the start of a long text will do.
    case inspector
    case script
    /// They page through it, and type the PIN.
    case person
  }

  package let reader: Reader
  /// Whether `--full` was given.
  let isFull: Bool
  /// False for `inspect` and `confirm`.
  package var goesToSigner: Bool = false
  /// The file goes to `pinctl-sign-ethereum`, which reads it as the preview does.
  package var goesToOwnSigner: Bool = false
  /// For a signer that names no chain.
  package var warnsOfOtherChains: Bool = false
  /// For a signer that names no kind of file.
  package var warnsOfOtherFiles: Bool = false

  package init(reader: Reader = .inspector, isFull: Bool = false) {
    self.reader = reader
    self.isFull = isFull
  }
}
