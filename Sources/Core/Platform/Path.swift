import Glibc

package enum Path {
  package static func information(_ path: String) -> stat? {
    var info = stat()
    return stat(path, &info) == 0 ? info : nil
  }

  package enum Kind {
    case file, link
    /// A folder, a FIFO, a device or a socket.
    case other
  }

  /// What an entry is in itself, without following a link. Nil if there is none.
  package static func kind(of path: String) throws(SystemError) -> Kind? {
    var info = stat()
    guard lstat(path, &info) == 0 else {
      if errno == ENOENT { return nil }
      throw SystemError("examine", path)
    }
    switch info.st_mode & S_IFMT {
    case S_IFREG: return .file
    case S_IFLNK: return .link
    default: return .other
    }
  }

  /// Where a link leads, whether or not anything is there yet. Any other path, and a link that goes
  /// round in a circle, comes back as it is.
  package static func followingLinks(_ path: String) -> String {
    let kernelsLinkLimit = 40
    var current = path
    for _ in 0...kernelsLinkLimit {
      guard let target = linkTarget(current) else { return current }
      current = target.hasPrefix("/") ? target : Folder(containing: current).path(of: target)
    }
    return path
  }

  /// Nil unless the path is a link.
  package static func linkTarget(_ path: String) -> String? {
    var target = [UInt8](repeating: 0, count: Int(PATH_MAX))
    let count = readlink(path, &target, Int(PATH_MAX))
    return count < 0 ? nil : String(decoding: target[..<count], as: UTF8.self)
  }

  /// An absolute path without links, as far as it exists. The rest stays as it is spelled.
  package static func resolved(_ path: String) -> String {
    if let real = realpath(path, nil) {
      defer { free(real) }
      return String(cString: real)
    }
    let folder = Folder(containing: path).path
    guard let name = path.split(separator: "/").last, folder != path else { return path }
    let parent = resolved(folder)
    return (parent == "/" ? "" : parent) + "/" + name
  }

  package static func lastName(of path: String) -> String {
    String(path.split(separator: "/").last ?? "")
  }

  package static func isFile(_ path: String) -> Bool {
    information(path).map { $0.st_mode & S_IFMT == S_IFREG } ?? false
  }

  package static func isFolder(_ path: String) -> Bool {
    information(path).map { $0.st_mode & S_IFMT == S_IFDIR } ?? false
  }

  /// Whether a path is that folder or lies below it, once the links in both are followed.
  package static func isInside(_ path: String, _ folder: Folder) -> Bool {
    components(resolved(absolute(path))).starts(with: components(resolved(absolute(folder.path))))
  }

  package static func isSameFile(_ first: String, _ second: String) -> Bool {
    guard let one = information(first), let other = information(second) else { return false }
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino
  }

  /// Tells a file from any copy of it, even one put back in its place. Empty if there is none.
  package static func identity(_ path: String) -> String {
    information(path).map { "\($0.st_ino):\($0.st_ctim.tv_sec).\($0.st_ctim.tv_nsec)" } ?? ""
  }

  package static func isExecutable(_ path: String) -> Bool {
    isFile(path) && access(path, X_OK) == 0
  }

  package static func isWritable(_ path: String) -> Bool { access(path, W_OK) == 0 }

  package static func absolute(_ path: String) -> String {
    guard path.utf8.first != UInt8(ascii: "/"), let current = getcwd(nil, 0) else { return path }
    defer { free(current) }
    return String(cString: current) + "/" + path
  }

  /// The way from one absolute path to another, going by their spelling and not by links.
  package static func relative(from start: String, to end: String) -> String {
    let (start, end) = (components(start), components(end))
    var shared = 0
    while shared < min(start.count, end.count), start[shared] == end[shared] { shared += 1 }
    return (Array(repeating: "..", count: start.count - shared) + end[shared...]).joined(
      separator: "/")
  }

  private static func components(_ path: String) -> [String] {
    var kept: [String] = []
    for bytes in path.utf8.split(separator: UInt8(ascii: "/")) {
      switch String(Substring(bytes)) {
      case ".": break
      case "..": _ = kept.popLast()
      case let part: kept.append(part)
      }
    }
    return kept
  }
}
