import CommandLineKit
import PinServer
import PlainText
import Platform
import ServerAPI

extension Option {
  fileprivate static let label: Option = Option(
    "--label", value: "NAME", "What 'list' and the log show for the wallet that uses it.")
  fileprivate static let expires: Option = Option(
    "--expires", value: "SECONDS", "How long it is good for. Default: a day.")
}

extension Command {
  static let invite: Command = Command(
    "invite", "Print a token that enrols one wallet.", options: [.database, .label, .expires],
    example: "pinctl-server invite --database pins.db --label laptop > invite.txt")

  static let revoke: Command = Command(
    "revoke", "Destroy an enrolment and its successors, or a pending invite.",
    details: "That wallet then opens only with its seed phrase.",
    arguments: [Argument("ID", "From 'list' or 'invites', or a label that only one of them has.")],
    options: [.database], example: "pinctl-server revoke --database pins.db 6f1c09b2d4e8a357")

  static let backup: Command = Command(
    "backup", "Make a consistent copy of the database, while the server runs.",
    details: "The copy holds the shares, and has mode 0600. It replaces only an earlier copy.",
    arguments: [Argument("COPY", "Where it goes.", .file)], options: [.database],
    example: "pinctl-server backup --database pins.db pins-backup.db")
}

func invite(_ invocation: Invocation) throws {
  let label = invocation.value(.label) ?? "unnamed"
  guard label.isPlainName else { throw UsageError("A label is \(String.plainNameRule).") }
  let lifetime = try invocation.number(.expires, in: 1...366 * 86_400) ?? 86_400
  let path = try invocation.required(.database)
  let isNew = Path.information(path) == nil
  let store = try Store(path: path, creating: true)
  if isNew {
    warn(
      "There was no database at \(Path.absolute(path)), so one was made. "
        + "The invite works only on a server that uses this file.")
  }
  let invite = try store.invite(label: label, date: SystemClock().date, lifetime: lifetime)
  let output = Descriptor.standardOutput
  if output.fileSize != nil, (try? output.makePrivate()) == nil {
    warn("The file could not be made private, so others may be able to read the invite.")
  }
  try output.write(HexKey(invite).text + "\n")
}

func revoke(_ invocation: Invocation) throws {
  let store = try Store(path: try invocation.existingDatabase(), creating: false)
  let found = try store.revoke(invocation.arguments[0], date: SystemClock().date)
  guard let first = found.first else {
    throw ServerError(
      "There is no such id or label; 'pinctl-server list' and 'invites' show them.", exitStatus: 65)
  }
  guard found.count == 1 else {
    throw ServerError(
      "\(found.count) wallets or invites have that label, so nothing was revoked. "
        + "Give an id from 'pinctl-server list' or 'invites'.", exitStatus: 65)
  }
  switch first {
  case .invite(let id): say(Log.line("event=revoke-invite id=\(id)"))
  case .enrolment(let id):
    say(Log.line("event=revoke id=\(id.visible)"))
    if try !store.purgeLogIfOwed() {
      warn(
        "The database is in use, so its files still hold the share. "
          + "A running server clears that as soon as no reader is open.")
    }
  }
}

func backUp(_ invocation: Invocation) throws {
  let copy = invocation.arguments[0]
  guard copy != "-" else { throw UsageError("The copy must be a file.") }
  let outcome = try DatabaseCopy.make(of: try invocation.existingDatabase(), at: copy)
  if let kept = outcome.keptPath {
    warn(
      "The copy that stood there is too old to show whether it is an earlier one, so it is kept as \(kept). "
        + "It holds shares: delete it once you are sure that this is the right database.")
  }
  if !outcome.isPrivate {
    warn("That disk has no modes, so others may be able to read the copy. It holds shares.")
  }
  if let failure = outcome.markFailure {
    warn(
      "The copy is made, but the database could not note that, so an older database could pass for its original. \(failure.message)"
    )
  }
}

extension Invocation {
  func existingDatabase() throws -> String {
    let path = try required(.database)
    guard Path.information(path) != nil else { throw SystemError("open", path) }
    return path
  }
}

private func warn(_ text: String) { say("Warning: \(text.visible)\n") }

/// The work is done by now, so a failure to tell of it is no failure of the command.
private func say(_ text: String) { try? Descriptor.standardError.write(text) }
