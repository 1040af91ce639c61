/// Tells real change from outputs that only say so.
struct ChangeChecker {
  /// Coins at a later address than this would be as good as lost, since no wallet looks so far.
  private static let highestScannedIndex: UInt32 = 10_000
  /// A single key owns a script by one path. More are not worth the curve arithmetic.
  private static let claimsTried: Int = 4

  private let account: Account?
  private let inputKinds: Set<Script.Kind?>
  private let inputFingerprints: Set<Bytes>

  init(account: Account?, inputs: [PSBTInput]) {
    self.account = account
    inputKinds = Set(inputs.map { $0.spent.flatMap { Script($0.script).kind } })
    inputFingerprints = Set(inputs.flatMap(\.keyPaths).map(\.masterFingerprint))
  }

  func check(_ script: Script, claims: [KeyPathClaim]) -> (Payment.Change, isFalse: Bool) {
    guard !claims.isEmpty else { return (.no, false) }
    guard account != nil else { return (.claimed, false) }
    let isInReach =
      index(of: script, claims: claims).map { $0 <= ChangeChecker.highestScannedIndex } ?? false
    if isInReach, inputKinds == [script.kind] { return (.verified, false) }
    // With inputs of several or unknown kinds, it may be the wallet's own all the same.
    let mayBeOwn = isInReach && (inputKinds.contains(script.kind) || inputKinds.contains(nil))
    return (
      .claimed, !mayBeOwn && claims.contains { inputFingerprints.contains($0.masterFingerprint) }
    )
  }

  private func index(of script: Script, claims: [KeyPathClaim]) -> UInt32? {
    claims.prefix(ChangeChecker.claimsTried).compactMap { account?.index(of: script, along: $0) }
      .first
  }
}
