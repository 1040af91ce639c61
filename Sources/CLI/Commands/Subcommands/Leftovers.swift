import CommandLineKit
import JSONOutput
import PlainText
import SystemProtocol
import Wallet

extension Option {
  fileprivate static let retire: Option = Option(
    "--retire", value: "ID", "End this one's PIN for good; may be repeated.")
}

extension Subcommand {
  static let leftovers: Subcommand = Subcommand(
    "leftovers", "List what the system service keeps for wallets that are gone.",
    details: """
      These are your enrolments that no wallet in your state folder knows. One may still be that of a \
      wallet under another HOME, which then needs its seed phrase.
      """,
    options: [.retire, .json], example: "pinctl leftovers --retire 6f1c09b2",
    run: LeftoversCommand.init)
}

private struct LeftoversCommand: Runnable {
  let retiredIDs: Set<String>

  init(_ line: Invocation) { retiredIDs = Set(line.values(.retire)) }

  func run(in context: Context) throws -> Report {
    let service = SystemBackend()
    let all = try context.wallets.roots().leftovers(in: service)
    guard retiredIDs.isSubset(of: all.map(\.id)) else {
      throw Report(
        because: .badValue, "That is not the id of a leftover. Nothing was retired.",
        hint: "'pinctl leftovers' lists them.")
    }
    for leftover in all where retiredIDs.contains(leftover.id) { try service.retire(leftover) }
    let left = all.filter { !retiredIDs.contains($0.id) }
    let fields: [String: JSON] = ["leftovers": .list(left.map(\.json))]
    guard retiredIDs.isEmpty else {
      return Report(
        message: "\(counted(retiredIDs.count, "leftover")) retired.", isInForce: true,
        fields: fields)
    }
    var report = Report(
      message: counted(left.count, "leftover") + ".", output: left.map(\.line).joined(),
      fields: fields)
    if !left.isEmpty {
      report.hint =
        "One that was tried lately may be a wallet under another HOME or PINCTL_HOME. After --retire, that needs its seed phrase."
    }
    return report
  }
}

extension Leftover {
  fileprivate var line: String {
    "\(id)  made \(Timestamp.local(created)), "
      + (lastAttempt > 0 ? "last tried \(Timestamp.local(lastAttempt))\n" : "never tried\n")
  }

  fileprivate var json: JSON {
    .object([
      "id": .text(id), "enrolled": .text(Timestamp.iso8601(created)),
      "last_attempt": .text(lastAttempt > 0 ? Timestamp.iso8601(lastAttempt) : nil),
    ])
  }
}
