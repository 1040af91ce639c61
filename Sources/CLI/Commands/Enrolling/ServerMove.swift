import Backend
import Wallet

/// Runs a command that changes settings, with the wallet that it must use.
///
/// A new `--server` without an invite is the same server at a new address, and a new `--server-ca`
/// its renewed certificate. Then nothing at all goes to the old address, which may be someone else's
/// by now. With an invite it is another server, which is never shown the old token.
func followingServer(
  from old: BackendSettings, to new: BackendSettings, in context: Context,
  _ body: (Wallet) throws -> Report
) throws -> Report {
  let isSamePlace = old.isSamePlace(as: new)
  guard old.kind == new.kind, new.kind.abilities.spendsInvite, old != new,
    isSamePlace || !context.input.has(.inviteFile)
  else { return try body(try context.wallets.chosen()) }

  let wallet = try context.wallets.chosen().following(from: old, to: new)
  context.wallets.current = wallet
  do {
    return try body(wallet)
  } catch let error as BackendError where [.lost, .outOfSight].contains(error.kind) && !isSamePlace
  {
    throw Report(
      because: .backendRefused, error.message,
      hint: "Check the address. Enrolling at another server takes an invite, with --invite-file.",
      condition: .unknown)
  }
}
