import CommandLineKit
import Desktop
import PlainText
import Platform
import Sodium
import Terminal
import Wallet

extension Option {
  fileprivate static let clearAfter: Option = Option(
    "--clear-after", value: "SECONDS", "When to clear it, 1 to 3600. Default: 30.")
}

extension Subcommand {
  static let secretGet: Subcommand = Subcommand(
    "get", "Print a secret's exact bytes.",
    details: "A terminal shows it until a key is pressed, and then erases it.",
    arguments: [.secretName], options: .unlocking + [.json],
    example: "pinctl secret get electrum | wc -c", run: GetCommand.init)

  static let secretCopy: Subcommand = Subcommand(
    "copy", "Put a secret on the clipboard, and clear that after 30 seconds.",
    details: "It takes wl-copy or xclip. What you have copied since is left alone.",
    arguments: [.secretName], options: [.clearAfter] + .unlocking + [.json],
    example: "pinctl secret copy electrum", run: CopyCommand.init)
}

private struct GetCommand: Runnable {
  let name: String

  init(_ line: Invocation) throws {
    name = try line.secretName()
  }

  func run(in context: Context) throws -> Report {
    let handout = try context.release([name], to: "standard output", purpose: "Prints '\(name)'")
    let (value, gate) = (handout.values[0], Gate(of: try context.wallets.chosen()))
    if let terminal = context.printer.terminalForSecrets {
      do { try terminal.showUntilKey(value, title: "'\(name)':") } catch is Cancelled {}
      return Report()
    }
    // A pager at the other end of the pipe will want the terminal.
    context.printer.endPrompting()
    let output = context.surroundings.standardOutput
    context.printer.makePrivate(output)
    if context.printer.wantsJSON {
      try context.printer.printJSON(Report(message: "Released."), value: value) {
        gate.takeBack(handout)
      }
    } else {
      try value.withBytes { try output.write($0, ifNoneIsTaken: { gate.takeBack(handout) }) }
    }
    return Report()
  }
}

private struct CopyCommand: Runnable {
  let name: String
  let seconds: Int

  init(_ line: Invocation) throws {
    name = try line.secretName()
    seconds = try line.number(.clearAfter, in: 1...3600) ?? 30
  }

  func run(in context: Context) throws -> Report {
    _ = try context.wallets.existing()
    let surroundings = context.surroundings
    let found = Clipboard(environment: surroundings.environment) {
      try? surroundings.find(program: $0)
    }
    guard let clipboard = found else {
      throw Report(
        because: .noClipboard,
        surroundings.hasDisplay
          ? "No program for the clipboard is installed."
          : "There is no display, and so no clipboard.",
        hint: surroundings.hasDisplay
          ? "Install wl-clipboard for Wayland, or xclip for X11."
          : "\(context.wording.command("exec \(name) -- COMMAND")) gives it to a program.")
    }
    let handout = try context.release(
      [name], to: "the clipboard", purpose: "Puts '\(name)' on the clipboard")
    guard try clipboard.copy(handout.values[0], clearingAfter: seconds) else {
      throw Report(
        because: .noClipboard, "\(clipboard.name) could not put it on the clipboard.",
        hint: "Check that it works on this display.")
    }
    if clipboard.usesDisk {
      context.messages.warn(
        "wl-copy keeps it in a file under /tmp meanwhile, and that is on a disk. Make /tmp a tmpfs, or install xclip."
      )
    }
    return Report(
      .ok, "Copied with \(clipboard.name). It is cleared in \(duration(seconds: seconds)).")
  }
}
