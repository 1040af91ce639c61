import Wallet
import WalletFormats

extension Context {
  /// Has the owner unlock these secrets, and takes them through the gate. `whom` is for the history.
  func release(_ names: [String], to whom: String, purpose: String) throws -> Handout {
    let wallet = try wallets.existing()
    let (rulebooks, gate) = (Rulebooks(of: wallet), Gate(of: wallet))
    try rulebooks.refuseIfKnownAsBound(names)
    let given = try input.currentPin()
    var (subject, unlocked): (Subject, Unlocked?) = (Subject(lines: [purpose]), nil)
    if given == nil,
      rulebooks.copy()?.rulebook.signers.contains(where: { names.contains($0.name) }) != true
    {
      switch try unlocker.askPinOrFinger(for: subject) {
      case .pin(let opened):
        unlocker.mentionFailures(before: opened)
        unlocked = opened
      case .finger(let touched):
        if let handout = try gate.pass(secrets: names, to: whom, touched) { return handout }
        subject.lines.insert("A finger does not open that.", at: 0)
      }
    }
    return try gate.pass(
      .secrets(names, to: whom), try unlocked ?? unlocker.unlock(given, for: subject))
  }
}
