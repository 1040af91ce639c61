import Coding
import Glibc
import PlainText
import Platform
import Sodium

/// A consistent copy of a database that may be in use.
///
/// Each copy gets a random *mark*, which is added to the original too. So a database that lacks a
/// copy's latest mark is another database, or an earlier state of the original.
package enum DatabaseCopy {
  package struct Outcome {
    /// Where the file that stood at the path is now, if it may not have been an earlier copy.
    package var keptPath: String?
    /// Why the original could not take a mark. The copy is then known by its rows alone.
    package var markFailure: ServerError?
    /// False on a disk that has no modes.
    package var isPrivate: Bool = true
  }

  /// SQLite takes a file with such an ending for a part of the database beside it, and deletes it.
  private static let reservedEndings: [String] = ["-journal", "-wal", "-shm"]

  /// It leaves the original at whatever version it has.
  package static func make(of original: String, at given: String) throws -> Outcome {
    let path = Path.followingLinks(Path.absolute(given))
    try checkName(path)
    let database = try Database(path: original, creating: false)
    try Schema.check(database)
    return try LockedFolder.reserving(path) { folder, name in
      guard try Path.kind(of: path) == nil || isCopy(path, of: original) else {
        throw refusal("\(path) exists, and is not an earlier copy.")
      }
      var outcome = Outcome()
      // Unlike SQLite's backup API, this does not start again at each write of the server's.
      try folder.replace(name) { tempFile in
        try database.run("VACUUM INTO ?", .text(tempFile))
        let copy = try Database(path: tempFile, creating: false)
        try checkIntegrity(of: copy)
        if Path.isFile(path) { outcome.keptPath = try makeWay(for: copy, in: folder, name: name) }
        // A copy of a copy is the same in all, and keeps that one's mark.
        guard try database.journalMode() == "wal", Path.isWritable(original) else { return }
        let mark = Random.bytes(16)
        do {
          try CopyRecord.add(mark, to: database)
        } catch let error as ServerError {
          // With a mark that its original lacks, no later copy could replace this one.
          outcome.markFailure = error
          return
        }
        try CopyRecord.add(mark, to: copy)
      }
      outcome.isPrivate = try Descriptor(open: path).isPrivate
      return outcome
    }
  }

  private static func checkName(_ path: String) throws {
    if let ending = reservedEndings.first(where: path.hasSuffix) {
      throw ServerError(
        "SQLite uses names that end in \(ending) for files of its own, and may delete them. Choose another.",
        exitStatus: 65)
    }
    if let beside = try reservedEndings.map({ path + $0 }).first(where: {
      try Path.kind(of: $0) != nil
    }) {
      throw refusal("\(path) seems to be a database in use, since \(beside) is beside it.")
    }
  }

  /// A job that runs every night must not put a bad copy in the place of the last good one.
  private static func checkIntegrity(of copy: Database) throws {
    var verdict = ""
    try copy.run("PRAGMA integrity_check(1)") { verdict = $0.text(0) }
    guard verdict == "ok" else {
      throw ServerError(
        "The database is damaged, so no copy was made. Restore an earlier one.", exitStatus: 65)
    }
  }

  /// Throws unless the file of that name may go. Returns where it was kept, if it was.
  private static func makeWay(for copy: Database, in folder: LockedFolder, name: String) throws
    -> String?
  {
    let path = folder.readOnly.path(of: name)
    let existing = try Database(path: path, creating: false)
    try Schema.check(existing)
    switch try CopyRecord(of: existing).relation(to: CopyRecord(of: copy)) {
    case .earlier: return nil
    case .laterOrForeign:
      throw refusal("\(path) is a copy of another database, or of a later state of this one.")
    case .unknown:
      let made = Path.information(path)?.st_mtim.tv_sec ?? 0
      return try folder.keep(name, day: Timestamp.day(made))
    }
  }

  /// A database that has been served has a write-ahead log, and may be the only one of its kind.
  private static func isCopy(_ path: String, of original: String) -> Bool {
    guard Path.isFile(path), !Path.isSameFile(path, original),
      let existing = try? Database(path: path, creating: false),
      (try? existing.number("PRAGMA application_id")) == Schema.applicationID
    else { return false }
    return (try? existing.journalMode()) == "delete"
  }

  private static func refusal(_ fact: String) -> ServerError {
    ServerError(fact + " It was left untouched.", exitStatus: 65)
  }
}
