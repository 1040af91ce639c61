import FoundationEssentials
import Glibc

/// A process as `/proc` tells it.
package struct OtherProcess {
  package let id: pid_t
  package let name: String
  /// Such as `T` for stopped, and `Z` for ended.
  package let state: Character
  package let parent: pid_t
  package let group: pid_t

  /// Nil if it is gone, or hidden.
  package init?(id: pid_t) {
    // The name is in brackets, and may hold anything.
    let line = OtherProcess.text(at: "/proc/\(id)/stat")
    guard let start = line.firstIndex(of: "("), let end = line.lastIndex(of: ")"), start < end
    else {
      return nil
    }
    let fields = line[end...].split(separator: " ", maxSplits: 4)
    guard fields.count > 3, let state = fields[1].first, let parent = pid_t(fields[2]),
      let group = pid_t(fields[3])
    else { return nil }
    (self.id, name) = (id, String(line[start..<end].dropFirst()))
    (self.state, self.parent, self.group) = (state, parent, group)
  }

  /// Those of our own job that still run, without the ones that have started us.
  package static var besideUs: [OtherProcess] {
    let ancestors = sequence(first: getpid()) { OtherProcess(id: $0)?.parent }.prefix(100)
    let (ours, group) = (Set(ancestors), getpgrp())
    return ((try? Folder("/proc").names()) ?? []).compactMap { pid_t($0) }
      .filter { !ours.contains($0) && getpgid($0) == group }
      .compactMap(OtherProcess.init).filter { $0.state != "Z" }
  }

  /// Empty if it cannot be read.
  static func text(at path: String) -> String {
    String(decoding: FileManager.default.contents(atPath: path) ?? Data(), as: UTF8.self)
  }
}
