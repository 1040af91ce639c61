/// The tables, and how a database of an earlier version gets them.
enum Schema {
  static let applicationID: Int = 0x7069_6e63  // "pinc"

  /// The statements that lead to each version. A new database has version 0.
  private static let steps: [[String]] = [
    [
      "CREATE TABLE invites (digest BLOB PRIMARY KEY, label TEXT NOT NULL, expires INTEGER NOT NULL)",
      """
      CREATE TABLE enrolments (digest BLOB PRIMARY KEY, id TEXT NOT NULL, label TEXT NOT NULL, \
      created INTEGER NOT NULL, counter BLOB NOT NULL)
      """,
      "CREATE INDEX enrolments_by_id ON enrolments (id)",
      "PRAGMA application_id = \(applicationID)",
    ],
    [
      "CREATE TABLE retired (digest BLOB PRIMARY KEY, revoked INTEGER NOT NULL) WITHOUT ROWID",
      "ALTER TABLE enrolments ADD COLUMN last_attempt INTEGER NOT NULL DEFAULT 0",
    ],
  ]

  /// Throws unless the database is empty, or ours and of a version that we know.
  static func check(_ database: Database) throws {
    guard try database.number("SELECT count(*) FROM sqlite_schema") > 0 else { return }
    guard try database.number("PRAGMA application_id") == applicationID else {
      throw ServerError(
        "That database is not pinctl-server's. It was left untouched.", exitStatus: 65)
    }
    guard try version(of: database) <= steps.count else {
      throw ServerError(
        "A newer pinctl-server wrote that database. It was left untouched.", exitStatus: 69)
    }
  }

  static func upgrade(_ database: Database) throws {
    guard try version(of: database) < steps.count else { return }
    try database.transaction {
      // Another process may have done it while this one waited.
      for statement in steps.dropFirst(try version(of: database)).joined() {
        try database.run(statement)
      }
      try database.run("PRAGMA user_version = \(steps.count)")
    }
  }

  static func version(of database: Database) throws -> Int {
    max(0, try database.number("PRAGMA user_version"))
  }
}
