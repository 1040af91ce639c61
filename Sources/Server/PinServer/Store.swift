import Backend
import Sodium

/// Invites and enrolments, as requests use them. Invites and tokens are stored only as digests.
package final class Store {
  /// A PIN change needs two for a moment, and each crash may leave one more.
  static let enrolmentsPerOwner: Int = 16

  /// An enrolment and its successors, which share an id.
  package struct Owner {
    package let id: String
    package let label: String
  }

  struct Enrolment {
    let digest: [UInt8]
    let owner: Owner
    var counter: SecretBytes
    /// Seconds since 1970, or 0.
    var lastAttempt: Int
  }

  let database: Database
  /// Whether the write-ahead log may hold a share that was destroyed. After a crash it may.
  private var isPurgeOwed: Bool = true
  /// SQLite changes it when another process commits, as `revoke` does.
  private var dataVersion: Int = 0

  package init(path: String, creating: Bool) throws {
    database = try Database(path: path, creating: creating)
    try Schema.check(database)
    // The file keeps these two, and a backup that is only listed must stay one file.
    if creating {
      // An attempt changes one small row, and a commit writes a whole page.
      try database.run("PRAGMA page_size = 1024")
      try database.useWriteAheadLog()
    }
    try database.run("PRAGMA synchronous = FULL")
    try database.run("PRAGMA secure_delete = ON")
    try Schema.upgrade(database)
  }

  /// Clears destroyed shares out of the write-ahead log. False if a reader is in the way, and the
  /// next call must try again.
  @discardableResult
  package func purgeLogIfOwed() throws -> Bool {
    let version = try database.number("PRAGMA data_version")
    isPurgeOwed = isPurgeOwed || version != dataVersion
    dataVersion = version
    if isPurgeOwed { isPurgeOwed = try !database.emptyLog() }
    return !isPurgeOwed
  }

  func enrolment(token: Key) throws -> Enrolment? {
    let digest = Store.digest(of: token)
    var found: Enrolment?
    try database.run(
      "SELECT id, label, counter, last_attempt FROM enrolments WHERE digest = ?", .bytes(digest)
    ) {
      found = Enrolment(
        digest: digest, owner: Owner(id: $0.text(0), label: $0.text(1)), counter: $0.secret(2),
        lastAttempt: $0.number(3))
    }
    return found
  }

  /// Fails if another process has changed or revoked the enrolment.
  func save(_ counter: Counter, in enrolment: inout Enrolment) throws {
    let stored = counter.stored
    let changed = try database.run(
      "UPDATE enrolments SET counter = ?, last_attempt = ? WHERE digest = ? AND counter = ?",
      .secret(stored), .number(enrolment.lastAttempt), .bytes(enrolment.digest),
      .secret(enrolment.counter))
    guard changed == 1 else { throw ServerError("The enrolment changed during the request.") }
    enrolment.counter = stored
    if !counter.holdsShare { isPurgeOwed = true }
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
    try wasRevoked(token: token) != nil || enrolment(token: token) != nil
  }

  /// Whether it was the operator who ended a token. Nil unless it has ended.
  func wasRevoked(token: Key) throws -> Bool? {
    var answer: Bool?
    try database.run(
      "SELECT revoked FROM retired WHERE digest = ?", .bytes(Store.digest(of: token))
    ) {
      answer = $0.number(0) == 1
    }
    return answer
  }

  /// Adds an enrolment for whoever holds `credential`: a live token, or an invite, which is then
  /// spent. Nil if it is neither. `admit` sees how many that owner has, and may throw.
  func enrol(
    _ counter: Counter, token: Key, credential: Key, date: Int, admit: (Int) throws -> Void
  )
    throws -> Owner?
  {
    try database.transaction {
      let predecessor = try enrolment(token: credential)
      var owner = predecessor?.owner
      if owner == nil {
        try database.run(
          "DELETE FROM invites WHERE digest = ? AND expires > ? RETURNING label",
          .bytes(Store.digest(of: credential)), .number(date)
        ) { owner = Owner(id: Random.bytes(8).hex, label: $0.text(0)) }
      }
      guard let owner else { return nil }
      // Whatever came after the credential is an abandoned try, or someone else's. It must not keep the
      // credential's holder out.
      var held = try digests(of: owner)
      if held.count >= Store.enrolmentsPerOwner, held.last != Store.digest(of: credential) {
        try retire(digest: held.removeLast())
      }
      try admit(held.count)
      try add(
        counter, token: token, for: owner, date: date, lastAttempt: predecessor?.lastAttempt ?? 0)
      return owner
    }
  }

  func add(_ counter: Counter, token: Key, for owner: Owner, date: Int, lastAttempt: Int = 0) throws
  {
    try database.run(
      "INSERT INTO enrolments VALUES (?, ?, ?, ?, ?, ?)",
      .bytes(Store.digest(of: token)), .text(owner.id), .text(owner.label), .number(date),
      .secret(counter.stored), .number(lastAttempt))
  }

  static func digest(of token: Key) -> [UInt8] { token.withBytes { Digest.blake2b($0) } }

  /// The oldest first.
  private func digests(of owner: Owner) throws -> [[UInt8]] {
    var digests: [[UInt8]] = []
    try database.run("SELECT digest FROM enrolments WHERE id = ? ORDER BY rowid", .text(owner.id)) {
      digests.append(Array($0.secret(0)))
    }
    return digests
  }

  func retire(digest: [UInt8]) throws {
    try database.run("INSERT INTO retired VALUES (?, 0)", .bytes(digest))
    try database.run("DELETE FROM enrolments WHERE digest = ?", .bytes(digest))
    isPurgeOwed = true
  }
}
