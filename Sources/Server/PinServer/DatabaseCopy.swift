import Glibc
import Platform

/// A consistent copy of a database that may be in use.
package enum DatabaseCopy {
  /// It leaves the original as it is, at whatever version.
  package static func make(of original: String, at path: String) throws {
    let database = try Database(path: original, creating: false)
    try Schema.check(database)
    let path = Path.followingLinks(Path.absolute(path))
    let folder = Folder(containing: path)
    // Two copies at once would share a draft.
    guard let lock = try FileLock(on: folder, waiting: .whileHolderRuns(announce: { _ in })) else {
      throw SystemError("write", path, code: ENOENT)
    }
    guard try Path.kind(of: path) == nil || isEarlierCopy(path, of: original) else {
      throw ServerError(
        "\(path) exists, and is not an earlier copy. It was left untouched.", exitStatus: 65)
    }
    // Unlike SQLite's backup API, this does not start again at each write of the server's.
    try LockedFolder(folder, guardedBy: lock).replace(Path.lastName(of: path)) { draft in
      try database.run("VACUUM INTO ?", .text(draft))
    }
  }

  /// A database that has been served has a write-ahead log, and may be the only one of its kind.
  private static func isEarlierCopy(_ path: String, of original: String) -> Bool {
    guard Path.isFile(path), !Path.isSameFile(path, original),
      let existing = try? Database(path: path, creating: false),
      (try? existing.number("PRAGMA application_id")) == Schema.applicationID
    else { return false }
    var mode = ""
    _ = try? existing.run("PRAGMA journal_mode") { mode = $0.text(0) }
    return mode == "delete"
  }
}
