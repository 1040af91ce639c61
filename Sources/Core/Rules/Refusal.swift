import Transaction

/// Why a transaction is not approved, or a secret not released.
package struct Refusal: Error, Equatable {
  /// The option that refuses. Nil for warnings that nobody is there to accept.
  package let rule: String?
  package let reason: String
  /// The options that would let it pass. Nil if there are none, or if that is for the owner to think of.
  package let remedy: String?
  /// The warnings for which it is refused, if any.
  package let warnings: [Caution.Code]

  /// Whether it is for a fault of the file, which no person gets past either.
  package private(set) var isInVain: Bool = false

  init(inVain obstacle: Caution) {
    self.init(
      by: nil, "\(obstacle.message.dropLast()) (\(obstacle.code.rawValue))",
      warnings: [obstacle.code])
    isInVain = true
  }

  init(by rule: String?, _ reason: String, warnings: [Caution.Code] = [], remedy: String? = nil) {
    self.warnings = warnings
    self.rule = rule
    self.reason = reason
    self.remedy = remedy
  }
}

/// The same, by the rules of a secret's signer.
package struct SignerRefusal: Error, Equatable {
  package let name: String
  package let refusal: Refusal
  /// Whether the secret was wanted for something else than its signer.
  package let isOfRelease: Bool

  package init(of name: String, _ refusal: Refusal, isOfRelease: Bool = false) {
    self.isOfRelease = isOfRelease
    self.name = name
    self.refusal = refusal
  }

  /// For the history.
  package var summary: String {
    "'\(name)' by \(refusal.rule ?? "default"): \(refusal.reason)"
  }
}
