import Glibc

/// An exclusive `flock` on a file named `lock`. It ends with this value, or with the process.
package struct FileLock {
  package static let fileName: String = "lock"
  package let descriptor: Descriptor

  /// Nil if the folder does not exist or, when not `waiting`, if someone else holds the lock.
  package init?(in folder: Folder, waiting: Bool = true) throws(SystemError) {
    let path = folder.path(of: FileLock.fileName)
    while true {
      let file: Descriptor
      do throws(SystemError) {
        file = try Descriptor(open: path, flags: O_RDWR | O_CREAT | O_NOFOLLOW)
        try systemCall("lock", path) { flock(file.number, waiting ? LOCK_EX : LOCK_EX | LOCK_NB) }
      } catch {
        if error.isMissing || (error.code == EWOULDBLOCK && !waiting) { return nil }
        throw error
      }
      var held = stat()
      try systemCall("lock", path) { fstat(file.number, &held) }
      if held.st_mode & 0o777 != 0o600 { fchmod(file.number, 0o600) }
      // A file that was removed or replaced while we waited keeps nobody out.
      if Path.information(path)?.st_ino == held.st_ino {
        descriptor = file
        return
      }
    }
  }
}
