import CPlatform
import Glibc
import Platform

/// The processes that an audit has started, however they have left their parents.
struct Processes {
  private struct Entry {
    let id: pid_t
    let parent: pid_t
    let isBusy: Bool
  }

  /// A shell that has become pinctl leaves it its own children.
  private let inherited: Set<pid_t>

  init() throws {
    try systemCall("adopt", "the commands' processes", platform_adopt_orphans)
    inherited = Set(try Processes.entries().filter { $0.parent == getpid() }.map(\.id))
  }

  /// Whether each is waiting for something other than a core or the disk.
  func areIdle() throws -> Bool { try !ours().contains(where: \.isBusy) }

  /// The files that they run, and whether one hides that, as a setuid program does.
  func programs() throws -> (paths: [String], hasHidden: Bool) {
    var found: (paths: [String], hasHidden: Bool) = ([], false)
    for entry in try ours() {
      // For a moment, so does one that is starting or ending.
      for round in 1...10 {
        if let path = Path.linkTarget("/proc/\(entry.id)/exe") {
          found.paths.append(path)
          break
        }
        let line = try? Descriptor(open: "/proc/\(entry.id)/cmdline").bytes(at: 0, count: 1)
        guard line?.isEmpty == false else { break }
        if round == 10 { found.hasHidden = true } else { SystemClock.sleep(nanoseconds: 1_000_000) }
      }
    }
    return found
  }

  /// Each one's children become ours as it dies. One that has changed its user is out of reach.
  func endAll() throws {
    while case let children = try ours().filter({
      $0.parent == getpid() && kill($0.id, SIGKILL) == 0
    }), !children.isEmpty {
      for child in children { waitpid(child.id, nil, 0) }
    }
  }

  private func ours() throws -> [Entry] {
    let children = Dictionary(
      grouping: try Processes.entries().filter { !inherited.contains($0.id) }, by: \.parent)
    var (found, index) = (children[getpid()] ?? [], 0)
    while index < found.count {
      found += children[found[index].id] ?? []
      index += 1
    }
    return found
  }

  private static func entries() throws -> [Entry] {
    try Folder("/proc").names().compactMap { pid_t($0) }.compactMap { id in
      // It may have ended since. Its name comes in brackets, and may hold any of them.
      guard let line = try? Descriptor(open: "/proc/\(id)/stat").bytes(at: 0, count: 128),
        let nameEnd = line.lastIndex(of: UInt8(ascii: ")"))
      else { return nil }
      let fields = String(decoding: line[(nameEnd + 1)...], as: UTF8.self).split(separator: " ")
      guard fields.count >= 2, let parent = pid_t(fields[1]) else { return nil }
      return Entry(id: id, parent: parent, isBusy: ["R", "D"].contains(fields[0]))
    }
  }
}
