import Backend
import Platform
import Sodium

/// Invites and enrolments. Invites and tokens are stored only as digests.
package final class Store {
  private static let version: Int = 2
  /// A PIN change needs two for a moment, and each crash may leave one more.
  static let enrolmentsPerOwner: Int = 16
  private static let applicationID: Int = 0x7069_6e63  // "pinc"

  /// An enrolment and its successors, which share an id.
  package struct Owner {
    package let id: String
    package let label: String
  }

  struct Enrolment {
    let digest: [UInt8]
    let owner: Owner
    var counter: SecretBytes
  }

  private let database: Database

  package init(path: String, creating: Bool) throws {
    // An absolute path is never one of SQLite's special names, such as ":memory:".
    database = try Database(path: Path.absolute(path), creating: creating)
    let isNew = { [database] in try database.number("SELECT count(*) FROM sqlite_schema") == 0 }
    if try !isNew() {
      guard try database.number("PRAGMA application_id") == Store.applicationID else {
        throw ServerError(
          "That database is not pinctl-server's. It was left untouched.", exitStatus: 65)
      }
      guard try database.number("PRAGMA user_version") <= Store.version else {
        throw ServerError(
          "A newer pinctl-server wrote that database. It was left untouched.", exitStatus: 69)
      }
    }
    // An attempt changes one small row, and a commit writes a whole page.
    for setting in [
      "page_size = 1024", "journal_mode = WAL", "synchronous = FULL", "secure_delete = ON",
    ] {
      try database.run("PRAGMA " + setting)
    }
    try database.transaction {
      try upgradeSchema()
    }
  }

  package func invite(label: String, date: Int, lifetime: Int) throws -> Key {
    try database.run("DELETE FROM invites WHERE expires <= ?", .number(date))
    let invite = Key.random()
    try database.run(
      "INSERT INTO invites VALUES (?, ?, ?)", .bytes(Store.digest(of: invite)), .text(label),
      .number(date + lifetime))
    return invite
  }

  package func forEachEnrolment(_ visit: (Owner, _ created: Int, Counter?) throws -> Void) throws {
    try database.run("SELECT id, label, created, counter FROM enrolments ORDER BY created, id") {
      row in
      try visit(
        Owner(id: row.text(0), label: row.text(1)), row.number(2),
        try? Counter(stored: row.secret(3)))
    }
  }

  /// Returns whether there was such an id.
  package func revoke(id: String) throws -> Bool {
    let count = try database.transaction {
      try database.run(
        "INSERT INTO retired SELECT digest, 1 FROM enrolments WHERE id = ?", .text(id))
      return try database.run("DELETE FROM enrolments WHERE id = ?", .text(id))
    }
    try purgeLog()
    return count > 0
  }

  /// Call after destroying a share, since the write-ahead log still holds it.
  func purgeLog() throws { try database.run("PRAGMA wal_checkpoint(TRUNCATE)") }

  func enrolment(token: Key) throws -> Enrolment? {
    let digest = Store.digest(of: token)
    var found: Enrolment?
    try database.run("SELECT id, label, counter FROM enrolments WHERE digest = ?", .bytes(digest)) {
      found = Enrolment(
        digest: digest, owner: Owner(id: $0.text(0), label: $0.text(1)), counter: $0.secret(2))
    }
    return found
  }

  /// Fails if another process has changed or revoked the enrolment.
  func save(_ counter: Counter, in enrolment: inout Enrolment) throws {
    let stored = counter.stored
    let changed = try database.run(
      "UPDATE enrolments SET counter = ? WHERE digest = ? AND counter = ?", .secret(stored),
      .bytes(enrolment.digest), .secret(enrolment.counter))
    guard changed == 1 else { throw ServerError("The enrolment changed during the request.") }
    enrolment.counter = stored
  }

  func transaction(mustHappen: Bool = false, _ body: () throws -> Void) throws {
    try database.transaction(mustHappen: mustHappen, body)
  }

  func retire(_ enrolment: Enrolment) throws {
    try database.transaction { try retire(digest: enrolment.digest) }
  }

  func retireSiblings(of enrolment: Enrolment) throws {
    try database.transaction {
      for digest in try digests(of: enrolment.owner) where digest != enrolment.digest {
        try retire(digest: digest)
      }
    }
  }

  /// Whether a token is or ever was in use. If a retired one could return, whoever had copied it
  /// could put an enrolment of their own in the place of the owner's.
  func isTaken(token: Key) throws -> Bool {
    var isRetired = false
    try database.run("SELECT 1 FROM retired WHERE digest = ?", .bytes(Store.digest(of: token))) {
      _ in
      isRetired = true
    }
    return try isRetired || enrolment(token: token) != nil
  }

  /// Adds an enrolment for whoever holds `voucher`: a live token, or an invite, which is then
  /// spent. Nil if it is neither. `admit` sees how many that owner has, and may throw.
  func enrol(_ counter: Counter, token: Key, voucher: Key, date: Int, admit: (Int) throws -> Void)
    throws -> Owner?
  {
    try database.transaction {
      var owner = try enrolment(token: voucher)?.owner
      if owner == nil {
        try database.run(
          "DELETE FROM invites WHERE digest = ? AND expires > ? RETURNING label",
          .bytes(Store.digest(of: voucher)), .number(date)
        ) { owner = Owner(id: Random.bytes(8).hex, label: $0.text(0)) }
      }
      guard let owner else { return nil }
      // Whatever came after the voucher is an abandoned try, or someone else's. It must not keep the
      // voucher's holder out.
      var held = try digests(of: owner)
      if held.count >= Store.enrolmentsPerOwner, held.last != Store.digest(of: voucher) {
        try retire(digest: held.removeLast())
      }
      try admit(held.count)
      try database.run(
        "INSERT INTO enrolments (digest, id, label, created, counter) VALUES (?, ?, ?, ?, ?)",
        .bytes(Store.digest(of: token)), .text(owner.id), .text(owner.label), .number(date),
        .secret(counter.stored))
      return owner
    }
  }

  private static func digest(of token: Key) -> [UInt8] { token.withBytes { Digest.blake2b($0) } }

  /// The oldest first.
  private func digests(of owner: Owner) throws -> [[UInt8]] {
    var digests: [[UInt8]] = []
    try database.run("SELECT digest FROM enrolments WHERE id = ? ORDER BY rowid", .text(owner.id)) {
      digests.append(Array($0.secret(0)))
    }
    return digests
  }

  private func retire(digest: [UInt8]) throws {
    try database.run("INSERT INTO retired VALUES (?, 0)", .bytes(digest))
    try database.run("DELETE FROM enrolments WHERE digest = ?", .bytes(digest))
  }

  /// Takes the database through each version that it lacks. A new one has version 0.
  private func upgradeSchema() throws {
    let version1 = [
      "CREATE TABLE invites (digest BLOB PRIMARY KEY, label TEXT NOT NULL, expires INTEGER NOT NULL)",
      """
      CREATE TABLE enrolments (digest BLOB PRIMARY KEY, id TEXT NOT NULL, label TEXT NOT NULL, \
      created INTEGER NOT NULL, counter BLOB NOT NULL)
      """,
      "CREATE INDEX enrolments_by_id ON enrolments (id)",
      "PRAGMA application_id = \(Store.applicationID)", "PRAGMA user_version = 1",
    ]
    let version2 = [
      "CREATE TABLE retired (digest BLOB PRIMARY KEY, revoked INTEGER NOT NULL) WITHOUT ROWID",
      "PRAGMA user_version = 2",
    ]
    let missing = [version1, version2].dropFirst(max(0, try database.number("PRAGMA user_version")))
    for statement in missing.joined() { try database.run(statement) }
  }
}
