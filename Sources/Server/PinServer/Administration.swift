import Backend
import Sodium

/// What the operator's commands do to the database.
extension Store {
  package struct ListedEnrolment {
    package let owner: Owner
    /// Seconds since 1970.
    package let created: Int
    package let lastAttempt: Int?
    /// Nil if it is unreadable.
    package let counter: Counter?
  }

  package struct Invite {
    /// The start of its digest, which does not give the invite away.
    package let id: String
    package let label: String
    package let expires: Int
  }

  package enum Revocable: Equatable {
    case enrolment(id: String)
    case invite(id: String)
  }

  private static let inviteID: String = "lower(hex(substr(digest, 1, 8)))"
  private static let pageSize: Int = 200

  package func invite(label: String, date: Int, lifetime: Int) throws -> Key {
    try database.run("DELETE FROM invites WHERE expires <= ?", .number(date))
    let invite = Key.random()
    try database.run(
      "INSERT INTO invites VALUES (?, ?, ?)", .bytes(Store.digest(of: invite)), .text(label),
      .number(date + lifetime))
    return invite
  }

  /// The soonest to expire first.
  package func pendingInvites(at date: Int) throws -> [Invite] {
    var invites: [Invite] = []
    try database.run(
      "SELECT \(Store.inviteID), label, expires FROM invites WHERE expires > ? ORDER BY expires",
      .number(date)
    ) { invites.append(Invite(id: $0.text(0), label: $0.text(1), expires: $0.number(2))) }
    return invites
  }

  /// The oldest first. No read is open while `visit` runs, since a paused pager would keep the
  /// write-ahead log from being emptied.
  package func forEachEnrolment(_ visit: (ListedEnrolment) throws -> Void) throws {
    var lastRow = 0
    while true {
      var page: [ListedEnrolment] = []
      try database.run(
        """
        SELECT rowid, id, label, created, last_attempt, counter FROM enrolments \
        WHERE rowid > ? ORDER BY rowid LIMIT ?
        """, .number(lastRow), .number(Store.pageSize)
      ) { row in
        lastRow = row.number(0)
        page.append(
          ListedEnrolment(
            owner: Owner(id: row.text(1), label: row.text(2)), created: row.number(3),
            lastAttempt: row.number(4) > 0 ? row.number(4) : nil,
            counter: try? Counter(stored: row.secret(5))))
      }
      if page.isEmpty { return }
      try page.forEach(visit)
    }
  }

  /// Returns all that has this id or, failing that, this label. It is revoked only if it is one.
  package func revoke(_ name: String, date: Int) throws -> [Revocable] {
    try database.transaction {
      let found = try find(name, date: date)
      guard found.count == 1 else { return found }
      switch found[0] {
      case .invite(let id):
        try database.run("DELETE FROM invites WHERE \(Store.inviteID) = ?", .text(id))
      case .enrolment(let id):
        try database.run(
          "INSERT INTO retired SELECT digest, 1 FROM enrolments WHERE id = ?", .text(id))
        try database.run("DELETE FROM enrolments WHERE id = ?", .text(id))
      }
      return found
    }
  }

  private func find(_ name: String, date: Int) throws -> [Revocable] {
    for (enrolmentColumn, inviteColumn) in [("id", Store.inviteID), ("label", "label")] {
      var found: [Revocable] = []
      try database.run(
        "SELECT DISTINCT id FROM enrolments WHERE \(enrolmentColumn) = ?", .text(name)
      ) {
        found.append(.enrolment(id: $0.text(0)))
      }
      try database.run(
        "SELECT \(Store.inviteID) FROM invites WHERE \(inviteColumn) = ? AND expires > ?",
        .text(name), .number(date)
      ) { found.append(.invite(id: $0.text(0))) }
      if !found.isEmpty { return found }
    }
    return []
  }
}
