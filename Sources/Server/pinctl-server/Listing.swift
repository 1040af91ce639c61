import Backend
import CommandLineKit
import JSONOutput
import Lockout
import PinServer
import PlainText
import Platform
import ServerAPI

extension Option {
  fileprivate static let json: Option = Option("--json", "Print one JSON object.")
}

extension Command {
  static let list: Command = Command(
    "list", "List the enrolments.", options: [.database, .json],
    example: "pinctl-server list --database pins.db")

  static let invites: Command = Command(
    "invites", "List the invites that are neither used nor expired.", options: [.database, .json],
    example: "pinctl-server invites --database pins.db")
}

func listEnrolments(_ invocation: Invocation) throws {
  let store = try Store(path: try invocation.existingDatabase(), creating: false)
  var table = try Table(
    "enrolments",
    columns: [("ID", 18), ("ENROLLED", 22), ("STATE", 11), ("FAILURES", 10), ("LABEL", 0)],
    isJSON: invocation.has(.json))
  try store.forEachEnrolment { enrolment in
    let (owner, limit) = (enrolment.owner, enrolment.counter?.policy.limit)
    let backendCount = enrolment.counter?.backendCount(at: try SystemClock().now())
    let state = backendCount.map { Reply($0).result.rawValue } ?? "unreadable"
    let enrolled = Timestamp.iso8601(enrolment.created)
    try table.add(
      cells: [
        owner.id, enrolled, state, "\(backendCount?.failures ?? 0)/\(limit ?? 0)", owner.label,
      ],
      fields: [
        "id": .text(owner.id), "label": .text(owner.label), "enrolled": .text(enrolled),
        "state": .text(state), "failures": .number(backendCount?.failures), "limit": .number(limit),
        "retry_after": .number(
          backendCount?.stage == .open ? backendCount?.wait.secondsRoundedUp : nil),
        "last_attempt": .text(enrolment.lastAttempt.map(Timestamp.iso8601)),
      ])
  }
  try table.finish()
}

func listInvites(_ invocation: Invocation) throws {
  let store = try Store(path: try invocation.existingDatabase(), creating: false)
  let invites = try store.pendingInvites(at: SystemClock().date)
  var table = try Table(
    "invites", columns: [("ID", 18), ("EXPIRES", 22), ("LABEL", 0)], isJSON: invocation.has(.json))
  for invite in invites {
    let expires = Timestamp.iso8601(invite.expires)
    try table.add(
      cells: [invite.id, expires, invite.label],
      fields: ["id": .text(invite.id), "label": .text(invite.label), "expires": .text(expires)])
  }
  try table.finish()
}

/// Prints rows as they come, as text or as a list in one JSON object.
private struct Table {
  private let widths: [Int]
  private let isJSON: Bool
  private var isEmpty: Bool = true

  init(_ name: String, columns: [(title: String, width: Int)], isJSON: Bool) throws {
    (widths, self.isJSON) = (columns.map(\.width), isJSON)
    try Descriptor.standardOutput.write(isJSON ? "{\"\(name)\":[" : line(columns.map(\.title)))
  }

  mutating func add(cells: [String], fields: [String: JSON]) throws {
    defer { isEmpty = false }
    try Descriptor.standardOutput.write(
      isJSON ? (isEmpty ? "" : ",") + JSON.object(fields).encoded() : line(cells))
  }

  func finish() throws {
    if isJSON { try Descriptor.standardOutput.write("]}\n") }
  }

  private func line(_ cells: [String]) -> String {
    zip(cells, widths).map { $0.visible.padded(to: $1) }.joined() + "\n"
  }
}
