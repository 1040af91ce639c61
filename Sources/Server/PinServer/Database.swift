import CSQLite
import Platform
import Sodium

/// SQLite, with each statement prepared once.
final class Database {
  enum Value {
    case number(Int)
    case text(String)
    case bytes([UInt8])
    case secret(SecretBytes)
  }

  struct Row {
    fileprivate let statement: OpaquePointer?

    func number(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }
    func text(_ column: Int32) -> String { String(decoding: bytes(column), as: UTF8.self) }
    func secret(_ column: Int32) -> SecretBytes { SecretBytes(bytes(column)) }

    private func bytes(_ column: Int32) -> UnsafeRawBufferPointer {
      UnsafeRawBufferPointer(
        start: sqlite3_column_blob(statement, column),
        count: Int(sqlite3_column_bytes(statement, column)))
    }
  }

  /// How long to wait for another writer.
  private static let busyMilliseconds: Int32 = 5000

  private var connection: OpaquePointer?
  private var statements: [String: OpaquePointer] = [:]

  init(path: String, creating: Bool) throws {
    // An absolute path is never one of SQLite's special names, such as ":memory:".
    try check(
      sqlite3_open_v2(
        Path.absolute(path), &connection,
        SQLITE_OPEN_READWRITE | (creating ? SQLITE_OPEN_CREATE : 0), nil))
    sqlite3_busy_timeout(connection, Database.busyMilliseconds)
  }

  deinit {
    for statement in statements.values { sqlite3_finalize(statement) }
    sqlite3_close(connection)
  }

  /// Returns how many rows it changed.
  @discardableResult
  func run(_ sql: String, _ values: Value..., forEach visit: (Row) throws -> Void = { _ in }) throws
    -> Int
  {
    var statement = statements[sql]
    if statement == nil { try check(sqlite3_prepare_v2(connection, sql, -1, &statement, nil)) }
    statements[sql] = statement
    defer {
      sqlite3_reset(statement)
      sqlite3_clear_bindings(statement)
    }
    let copy = unsafeBitCast(-1, to: sqlite3_destructor_type.self)  // SQLITE_TRANSIENT
    for (place, value) in zip(Int32(1)..., values) {
      switch value {
      case .number(let number): try check(sqlite3_bind_int64(statement, place, Int64(number)))
      case .text(let text): try check(sqlite3_bind_text(statement, place, text, -1, copy))
      case .bytes(let bytes):
        try check(sqlite3_bind_blob(statement, place, bytes, Int32(bytes.count), copy))
      case .secret(let secret):
        try check(
          secret.withBytes {
            sqlite3_bind_blob(statement, place, $0.baseAddress, Int32($0.count), copy)
          })
      }
    }
    while case let status = sqlite3_step(statement), status != SQLITE_DONE {
      guard status == SQLITE_ROW else { throw failure }
      try visit(Row(statement: statement))
    }
    return Int(sqlite3_changes(connection))
  }

  func number(_ sql: String) throws -> Int {
    var result = 0
    try run(sql) { result = $0.number(0) }
    return result
  }

  /// SQLite reads before it makes this change, and a reader never waits to become a writer, since two
  /// such would wait for each other. So the wait is here, where no lock is held.
  func useWriteAheadLog() throws {
    let end = SystemClock().uptime + Int(Database.busyMilliseconds) * Instant.second / 1000
    while true {
      let status = sqlite3_exec(connection, "PRAGMA journal_mode = WAL", nil, nil, nil)
      guard status == SQLITE_BUSY, SystemClock().uptime < end else { return try check(status) }
      SystemClock.sleep(nanoseconds: Instant.second / 100)
    }
  }

  func journalMode() throws -> String {
    var mode = ""
    try run("PRAGMA journal_mode") { mode = $0.text(0) }
    return mode
  }

  /// One that `mustHappen` waits for another writer however long that takes.
  func transaction<Result>(mustHappen: Bool = false, _ body: () throws -> Result) throws -> Result {
    if mustHappen { sqlite3_busy_timeout(connection, Int32.max) } else { try checkFileIsInPlace() }
    defer { sqlite3_busy_timeout(connection, Database.busyMilliseconds) }
    try run("BEGIN IMMEDIATE")
    do {
      let result = try body()
      try run("COMMIT")
      return result
    } catch {
      _ = try? run("ROLLBACK")
      throw error
    }
  }

  /// Moves the write-ahead log into the database and empties it. False if a reader or a writer is in
  /// the way. It never waits for one, since it would keep every writer out meanwhile.
  func emptyLog() throws -> Bool {
    sqlite3_busy_timeout(connection, 0)
    defer { sqlite3_busy_timeout(connection, Database.busyMilliseconds) }
    // The first column of the result is 1 if the checkpoint was blocked.
    return try number("PRAGMA wal_checkpoint(TRUNCATE)") == 0
  }

  /// What is written to a file that has lost its name is gone at the next start.
  private func checkFileIsInPlace() throws {
    var hasMoved: Int32 = 0
    try check(sqlite3_file_control(connection, "main", SQLITE_FCNTL_HAS_MOVED, &hasMoved))
    guard hasMoved == 0 else {
      throw ServerError("The database's file was moved or replaced. Restart the server.")
    }
  }

  private var failure: ServerError {
    ServerError("The database failed: \(String(cString: sqlite3_errmsg(connection))).")
  }

  private func check(_ status: Int32) throws {
    guard status == SQLITE_OK else { throw failure }
  }
}
