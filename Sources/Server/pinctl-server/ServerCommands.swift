import CommandLineKit
import Platform

extension Option {
  static let database: Option = Option("--database", value: "FILE", "The SQLite database.", .file)
}

let program: Command = Command(
  "pinctl-server", "Keep the share, the count and the clock for pinctl wallets.",
  details: "It never sees a PIN or a salt, so its database alone allows no guessing.",
  options: [.version], example: "pinctl-server serve --database pins.db --socket pins.sock",
  subcommands: [
    .serve, .invite, .invites, .list, .revoke, .backup,
    Command(
      "manual", "Print the manual page, in roff.", example: "pinctl-server manual | man -l -"),
  ])

/// Carries out a parsed command line.
func run(_ invocation: Invocation) throws {
  if let text = invocation.helpOrVersion { return try Descriptor.standardOutput.write(text) }
  switch invocation.path.command.name {
  case "serve": try serve(invocation)
  case "invite": try invite(invocation)
  case "invites": try listInvites(invocation)
  case "list": try listEnrolments(invocation)
  case "revoke": try revoke(invocation)
  case "backup": try backUp(invocation)
  case "manual":
    try Descriptor.standardOutput.write(CommandPath(program).manual(version: productVersion))
  default: preconditionFailure("a command has no function")
  }
}
