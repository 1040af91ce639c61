import Glibc

/// The process that holds an `flock`, as `/proc` tells it.
struct LockHolder {
  let processID: pid_t
  let isStopped: Bool

  /// Nil if that cannot be told: the holder is in another container, or has died and left the lock
  /// to a child.
  init?(of file: stat) {
    // A line reads "1: FLOCK ADVISORY WRITE 4242 fe:00:131 0 EOF", with device and inode together.
    // Only the inode is compared, since btrfs and overlayfs give `stat` another device number.
    let holders = OtherProcess.text(at: "/proc/locks").split(separator: "\n")
      .map { $0.split(separator: " ") }
      .filter { $0.count > 5 && $0[1] == "FLOCK" && $0[5].hasSuffix(":\(file.st_ino)") }
    guard holders.count == 1, let holder = pid_t(holders[0][4]).flatMap(OtherProcess.init) else {
      return nil
    }
    (processID, isStopped) = (holder.id, holder.state == "T")
  }
}
