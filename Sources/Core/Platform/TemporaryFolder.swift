import Glibc

/// A new folder in which everything is ours, so that it is changed without a lock.
package struct TemporaryFolder: Sendable {
  package let folder: Folder

  package init(prefix: String, in parent: String = Process.environment("TMPDIR") ?? "/tmp")
    throws(SystemError)
  {
    var template = Array(Path.absolute("\(parent)/\(prefix)XXXXXX").utf8CString)
    guard
      let made = template.withUnsafeMutableBufferPointer({ buffer in
        buffer.baseAddress.flatMap(mkdtemp).map { String(cString: $0) }
      })
    else { throw SystemError("create a folder in", parent) }
    try systemCall("protect", made) { chmod(made, 0o700) }
    folder = Folder(made)
  }

  /// Removes a folder inside it, or by default all of it. Links are not followed.
  package func remove(_ part: Folder? = nil) throws(SystemError) {
    try TemporaryFolder.removeTree(inside(part ?? folder).path)
  }

  package func create(_ part: Folder) throws(SystemError) { try inside(part).create() }

  private func inside(_ part: Folder) -> Folder {
    precondition(!(Path.relative(from: folder.path, to: part.path) + "/").hasPrefix("../"))
    return part
  }

  private static func removeTree(_ path: String) throws(SystemError) {
    if unlink(path) == 0 || errno == ENOENT { return }
    guard errno == EISDIR else { throw SystemError("remove", path) }
    for name in try Folder(path).names() { try removeTree(path + "/" + name) }
    try systemCall("remove", path) { rmdir(path) }
  }
}
