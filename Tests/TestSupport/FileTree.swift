import Foundation
import Platform

/// Everything below a folder, held in memory.
package struct FileTree: Equatable {
  package struct Entry: Equatable {
    package enum Content: Equatable {
      case folder, other
      case file(Data)
      case link(String)
    }

    package let content: Content
    package let mode: mode_t
  }

  package let root: String
  /// By their paths from the root.
  package private(set) var entries: [String: Entry] = [:]
  private let ignored: Set<String>

  package init(at root: String, ignoring ignored: Set<String> = []) throws {
    self.root = root
    self.ignored = ignored
    try addEntries(below: "")
  }

  package var files: [String: Data] {
    entries.compactMapValues { if case .file(let bytes) = $0.content { bytes } else { nil } }
  }

  /// The same folder, as it is now.
  package func readAgain() throws -> FileTree { try FileTree(at: root, ignoring: ignored) }

  /// Puts the folder back as it was, touching only what differs.
  package func restore() throws {
    let now = try readAgain().entries
    // A folder sorts before all that is in it.
    for path in now.keys.sorted(by: >) where now[path] != entries[path] {
      try systemCall("remove", path) { remove(root + "/" + path) }
    }
    for (path, entry) in entries.sorted(by: { $0.key < $1.key }) where now[path] != entry {
      let place = root + "/" + path
      switch entry.content {
      case .folder: try systemCall("create", path) { mkdir(place, entry.mode) }
      case .link(let target): try systemCall("link", path) { symlink(target, place) }
      case .file(let bytes):
        let file = try Descriptor(open: place, flags: O_WRONLY | O_CREAT | O_EXCL, mode: entry.mode)
        try bytes.withUnsafeBytes { try file.write($0) }
      case .other: throw TestFailure("\(path) cannot be put back")
      }
    }
  }

  private mutating func addEntries(below prefix: String) throws {
    for name in try Folder(root + "/" + prefix).names() where !ignored.contains(prefix + name) {
      let (path, place) = (prefix + name, root + "/" + prefix + name)
      var information = stat()
      try systemCall("examine", path) { lstat(place, &information) }
      let content: Entry.Content =
        switch information.st_mode & S_IFMT {
        case S_IFDIR: .folder
        case S_IFREG:
          .file(try Data(contentsOf: URL(filePath: place, directoryHint: .notDirectory)))
        case S_IFLNK: .link(try FileManager.default.destinationOfSymbolicLink(atPath: place))
        default: .other
        }
      entries[path] = Entry(content: content, mode: information.st_mode & 0o777)
      if content == .folder { try addEntries(below: path + "/") }
    }
  }
}
