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
      try check(draft, mayReplace: path)
    }
  }

  /// A job that runs every night must not put a bad copy in the place of the last good one.
  private static func check(_ draft: String, mayReplace path: String) throws {
    let copy = try Database(path: draft, creating: false)
    var verdict = ""
    try copy.run("PRAGMA integrity_check(1)") { verdict = $0.text(0) }
    guard verdict == "ok" else {
      throw ServerError(
        "The database is damaged, so no copy was made. Restore an earlier one.", exitStatus: 65)
    }
    // A database of version 1 keeps no list of the tokens that it has retired.
    guard Path.isFile(path), try Schema.version(of: copy) > 1 else { return }
    try copy.run("ATTACH ? AS earlier", .text(path))
    let unknown = try copy.number(
      """
      SELECT count(*) FROM earlier.enrolments \
      WHERE digest NOT IN (SELECT digest FROM main.enrolments) \
      AND digest NOT IN (SELECT digest FROM main.retired)
      """)
    guard unknown == 0 else {
      throw ServerError(
        "\(path) has enrolments that this database never had, so it is a copy of another one, or a "
          + "later copy. It was left untouched.", exitStatus: 65)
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
