import Sodium

/// What a database shows of where it comes from, and how far it has come.
struct CopyRecord {
  enum Relation {
    case earlier, laterOrForeign
    /// Version 1 deleted an enrolment without a trace, so the rows cannot tell which came first.
    case unknown
  }

  private typealias Digest = [UInt8]

  /// Of the copies that were made of it or of its ancestors, oldest first.
  private var marks: [[UInt8]] = []
  private var enrolments: [Digest: (owner: String, lastAttempt: Int)] = [:]
  private var retired: Set<Digest> = []

  /// The table belongs to no version: servers pass over it, and the first copy makes it.
  static func add(_ mark: [UInt8], to database: Database) throws {
    try database.transaction {
      try database.run("CREATE TABLE IF NOT EXISTS copies (mark BLOB NOT NULL)")
      try database.run("INSERT INTO copies VALUES (?)", .bytes(mark))
    }
  }

  init(of database: Database) throws {
    let version = try Schema.version(of: database)
    guard version >= 1 else { return }
    if try database.number("SELECT count(*) FROM sqlite_schema WHERE name = 'copies'") > 0 {
      try database.run("SELECT mark FROM copies ORDER BY rowid") {
        marks.append(Array($0.secret(0)))
      }
    }
    try database.run("SELECT digest, id, \(version >= 2 ? "last_attempt" : "0") FROM enrolments") {
      enrolments[Array($0.secret(0))] = ($0.text(1), $0.number(2))
    }
    guard version >= 2 else { return }
    try database.run("SELECT digest FROM retired") { retired.insert(Array($0.secret(0))) }
  }

  /// How this copy stands to the database that would replace it.
  func relation(to new: CopyRecord) -> Relation {
    let isMarked = !marks.isEmpty
    if let mark = marks.last, !new.marks.contains(mark) { return .laterOrForeign }

    // Not every copy has a mark of its own. But retired tokens and attempts only ever go forward.
    let isAhead = enrolments.contains { digest, own in
      new.enrolments[digest].map { $0.lastAttempt < own.lastAttempt } ?? false
    }
    guard !isAhead, retired.isSubset(of: new.retired) else { return .laterOrForeign }
    let unknown = enrolments.keys.filter { new.enrolments[$0] == nil && !new.retired.contains($0) }
    // Listing a copy upgrades it, so its version does not tell that. Its rows do.
    let isFromVersion2 = !retired.isEmpty || enrolments.values.contains { $0.lastAttempt > 0 }
    if isFromVersion2 { return unknown.isEmpty ? .earlier : .laterOrForeign }
    if isMarked || Set(enrolments.keys) == Set(new.enrolments.keys) { return .earlier }

    let sharesNoWallet =
      unknown.count == enrolments.count
      && Set(enrolments.values.map(\.owner)).isDisjoint(with: new.enrolments.values.map(\.owner))
    return sharesNoWallet && !enrolments.isEmpty ? .laterOrForeign : .unknown
  }
}
