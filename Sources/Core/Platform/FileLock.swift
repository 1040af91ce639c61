import Glibc

/// An exclusive `flock`. It ends with this value, or with the process.
package struct FileLock {
  /// What to do while another process holds the lock.
  package enum Waiting {
    case never
    /// For as long as the holder runs. `announce` is called once, if that takes a while, with the
    /// holder's process id where it is known.
    case whileHolderRuns(announce: (pid_t?) -> Void)
  }

  /// The holder was stopped, as by Ctrl-Z, and so may never let go.
  package struct HolderStopped: Error {
    package let processID: pid_t
  }

  package static let fileName: String = "lock"
  private static let secondsBeforeAnnouncing: Int = 2

  package let descriptor: Descriptor

  /// Locks a file in a folder, and creates it if need be. Nil if the folder does not exist or, when not
  /// waiting, if someone else holds the lock.
  package init?(named name: String = FileLock.fileName, in folder: Folder, waiting: Waiting) throws
  {
    try self.init(
      path: folder.path(of: name), flags: O_RDWR | O_CREAT | O_NOFOLLOW,
      waiting: waiting)
  }

  /// The same, in a folder that is created if need be. That is the one write which precedes a lock.
  package init?(creating folder: Folder, waiting: Waiting) throws {
    try folder.create()
    try self.init(in: folder, waiting: waiting)
  }

  /// Locks a folder itself, which leaves no file in it. Nil in the same cases.
  package init?(on folder: Folder, waiting: Waiting) throws {
    try self.init(path: folder.path, flags: O_RDONLY | O_DIRECTORY, waiting: waiting)
  }

  private init?(path: String, flags: Int32, waiting: Waiting) throws {
    while true {
      let file: Descriptor
      do {
        file = try Descriptor(open: path, flags: flags)
      } catch {
        if error.isMissing { return nil }
        throw error
      }
      var held = stat()
      try systemCall("lock", path) { fstat(file.number, &held) }
      // The umask may have made a new lock file unusable to its own owner.
      if flags & O_CREAT != 0, held.st_mode & 0o777 != 0o600 { fchmod(file.number, 0o600) }
      guard try FileLock.acquire(file, held, waiting: waiting) else { return nil }
      // A file that was removed or replaced while we waited keeps nobody out.
      if Path.information(path)?.st_ino == held.st_ino {
        descriptor = file
        return
      }
    }
  }

  /// It polls, since a blocking `flock` could not look up from its wait to see who holds the lock.
  private static func acquire(_ file: Descriptor, _ information: stat, waiting: Waiting) throws
    -> Bool
  {
    if try tryToLock(file) { return true }
    guard case .whileHolderRuns(let announce) = waiting else { return false }
    var nextLook = SystemClock().uptime + secondsBeforeAnnouncing * Instant.second
    var hasAnnounced = false
    while try !tryToLock(file) {
      if SystemClock().uptime >= nextLook {
        let holder = LockHolder(of: information)
        if !hasAnnounced { announce(holder?.processID) }
        if let holder, holder.isStopped { throw HolderStopped(processID: holder.processID) }
        hasAnnounced = true
        nextLook = SystemClock().uptime + Instant.second
      }
      SystemClock.sleep(nanoseconds: Instant.second / 100)
    }
    return true
  }

  private static func tryToLock(_ file: Descriptor) throws(SystemError) -> Bool {
    do {
      try systemCall("lock", file.name) { flock(file.number, LOCK_EX | LOCK_NB) }
      return true
    } catch {
      guard error.code == EWOULDBLOCK else { throw error }
      return false
    }
  }
}
