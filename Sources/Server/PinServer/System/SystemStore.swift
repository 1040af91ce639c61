import Backend
import Dispatch
import Glibc
import Sodium
import SystemProtocol

/// Lends the store to one thread at a time, in the order in which they ask.
final class SharedStore: @unchecked Sendable {
  private let path: String
  private let turns: DispatchQueue = DispatchQueue(label: "store")
  private var store: Store?

  init(path: String) { self.path = path }

  /// It opens the database at need, so that a full disk costs answers and never the service.
  func use<Result>(_ body: (Store) throws -> Result) throws -> Result {
    try turns.sync {
      let open = try store ?? Store(systemPath: path)
      store = open
      return try body(open)
    }
  }
}

/// What the system service needs of a store beyond what the server does.
extension Store {
  struct Held {
    let digest: [UInt8]
    /// Shared with its successors.
    let wallet: String
    let label: String
    let listed: Leftover
  }

  fileprivate convenience init(systemPath: String) throws {
    try self.init(path: systemPath, creating: true)
    // A row without an enrolment is an index that has yet to be removed.
    try database.run(
      "CREATE TABLE IF NOT EXISTS chips (owner INTEGER NOT NULL, id TEXT NOT NULL, handle BLOB NOT NULL, digest BLOB)"
    )
  }

  /// The enrolments of a user and of their subordinate ids, the oldest first.
  func held(by owner: uid_t) throws -> [Held] {
    var all: [Held] = []
    try database.run(
      "SELECT digest, id, label, created, last_attempt FROM enrolments WHERE label GLOB ? ORDER BY rowid",
      .text("\(owner):*")
    ) {
      let digest = Array($0.secret(0))
      let listed = Leftover(
        id: Array(digest.prefix(4)).hex, created: $0.number(3), lastAttempt: $0.number(4))
      all.append(Held(digest: digest, wallet: $0.text(1), label: $0.text(2), listed: listed))
    }
    return all
  }

  /// The users who have any.
  package func systemUsers() throws -> [uid_t] {
    var users: Set<uid_t> = []
    try database.run("SELECT DISTINCT label FROM enrolments") {
      if let owner = uid_t($0.text(0).prefix { $0 != ":" }) { users.insert(owner) }
    }
    return users.sorted()
  }

  /// Nil if the enrolment's counter has its share.
  func chipHandle(of digest: [UInt8]) throws -> SecretBytes? {
    var handle: SecretBytes?
    try database.run("SELECT handle FROM chips WHERE digest = ?", .bytes(digest)) {
      handle = $0.secret(0)
    }
    return handle
  }

  /// Whose each index in the chip is.
  func chipHolders() throws -> [(owner: uid_t, wallet: String)] {
    var all: [(owner: uid_t, wallet: String)] = []
    try database.run("SELECT owner, id FROM chips") {
      all.append((uid_t($0.number(0)), $0.text(1)))
    }
    return all
  }

  /// Returns its row.
  func rememberChipHandle(_ handle: SecretBytes, owner: uid_t, wallet: String) throws -> Int {
    try database.run(
      "INSERT INTO chips VALUES (?, ?, ?, NULL)", .number(Int(owner)), .text(wallet),
      .secret(handle))
    return try database.number("SELECT last_insert_rowid()")
  }

  func completeChipRow(_ row: Int, handle: SecretBytes, token: Key) throws {
    try database.run(
      "UPDATE chips SET handle = ?, digest = ? WHERE rowid = ?", .secret(handle),
      .bytes(Store.digest(of: token)), .number(row))
  }

  func unusedChipRows(of owner: uid_t) throws -> [(row: Int, handle: SecretBytes)] {
    var all: [(row: Int, handle: SecretBytes)] = []
    try database.run(
      """
      SELECT rowid, handle FROM chips WHERE owner = ? \
      AND NOT EXISTS (SELECT 1 FROM enrolments WHERE enrolments.digest = chips.digest)
      """, .number(Int(owner))
    ) { all.append(($0.number(0), $0.secret(1))) }
    return all
  }

  func forgetChipRow(_ row: Int) throws {
    try database.run("DELETE FROM chips WHERE rowid = ?", .number(row))
  }
}
