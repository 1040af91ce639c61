import FoundationEssentials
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
    let holders = LockHolder.text(at: "/proc/locks").split(separator: "\n")
      .map { $0.split(separator: " ") }
      .filter { $0.count > 5 && $0[1] == "FLOCK" && $0[5].hasSuffix(":\(file.st_ino)") }
    guard holders.count == 1, let processID = pid_t(holders[0][4]) else { return nil }

    // The state follows the program's name, which is in brackets and may hold anything.
    let status = LockHolder.text(at: "/proc/\(processID)/stat")
    guard let nameEnd = status.lastIndex(of: ")") else { return nil }
    self.processID = processID
    isStopped = status[nameEnd...].hasPrefix(") T")
  }

  /// Empty if it cannot be read. Then the wait is only less well explained.
  private static func text(at path: String) -> String {
    String(decoding: FileManager.default.contents(atPath: path) ?? Data(), as: UTF8.self)
  }
}
