import Wallet

extension Context {
  /// Has the owner unlock these secrets, and takes them through the gate. `whom` is for the history.
  func release(_ names: [String], to whom: String, purpose: String) throws -> Handout {
    let wallet = try wallets.existing()
    try Rulebooks(of: wallet).refuseIfKnownAsBound(names)
    return try Gate(of: wallet).pass(.secrets(names, to: whom), try unlocker.unlock(purpose))
  }
}
