import Glibc

/// A private folder. The files in it are changed through a `LockedFolder`.
package struct Folder: Sendable {
  package let path: String

  package init(_ path: String) { self.path = path }

  /// The folder that holds a file.
  package init(containing file: String) {
    guard let slash = file.utf8.lastIndex(of: UInt8(ascii: "/")) else {
      self.init(".")
      return
    }
    self.init(slash == file.startIndex ? "/" : String(file[..<slash]))
  }

  package static func temporary(prefix: String) throws(SystemError) -> Folder {
    let parent = Process.environment("TMPDIR") ?? "/tmp"
    var template = Array(Path.absolute("\(parent)/\(prefix)XXXXXX").utf8CString)
    guard
      let made = template.withUnsafeMutableBufferPointer({ buffer in
        buffer.baseAddress.flatMap(mkdtemp).map { String(cString: $0) }
      })
    else { throw SystemError("create a folder in", parent) }
    try systemCall("protect", made) { chmod(made, 0o700) }
    return Folder(made)
  }

  package func path(of name: String) -> String { path + "/" + name }
  package func subfolder(_ name: String) -> Folder { Folder(path(of: name)) }
  package var parent: Folder { Folder(containing: path) }

  /// The owner of this folder or, while it does not exist, of the nearest one above it.
  package var owner: uid_t? {
    Path.information(path)?.st_uid ?? (parent.path == path ? nil : parent.owner)
  }

  /// Creates this folder and the missing ones above it.
  package func create() throws(SystemError) {
    if Path.information(path) != nil { return }
    if parent.path != path { try parent.create() }
    guard mkdir(path, 0o700) == 0 || errno == EEXIST else { throw SystemError("create", path) }
    try systemCall("protect", path) { chmod(path, 0o700) }
    try parent.synchronize()
  }

  /// The entries in order, or none if the folder does not exist.
  package func names() throws(SystemError) -> [String] {
    guard let stream = opendir(path) else {
      guard errno == ENOENT else { throw SystemError("list", path) }
      try refuseBrokenLink()
      return []
    }
    defer { closedir(stream) }
    var names: [String] = []
    while true {
      errno = 0
      guard let entry = readdir(stream) else { break }
      let name = withUnsafePointer(to: &entry.pointee.d_name.0) { String(cString: $0) }
      if name != ".", name != ".." { names.append(name) }
    }
    guard errno == 0 else { throw SystemError("list", path) }
    return names.sorted()
  }

  /// Opens a file for reading, or returns nil if there is none. A FIFO in its place cannot hang us.
  package func open(_ name: String) throws(SystemError) -> Descriptor? {
    do {
      return try Descriptor(open: path(of: name), flags: O_RDONLY | O_NONBLOCK)
    } catch {
      if error.code == ELOOP { return nil }
      guard error.isMissing else { throw error }
      try refuseBrokenLink()
      // A link into a folder that is not there, such as an unmounted disk, says nothing of the file.
      let target = Path.followingLinks(path(of: name))
      guard target == path(of: name) || Path.isFolder(Folder(containing: target).path) else {
        throw SystemError("follow the link", path(of: name), code: ENOENT)
      }
      return nil
    }
  }

  /// A folder behind a link that leads nowhere, as to an unmounted disk, is not known to be missing.
  private func refuseBrokenLink() throws(SystemError) {
    guard Path.information(path) == nil else { return }
    if Path.linkTarget(path) != nil { throw SystemError("follow the link", path, code: ENOENT) }
    if parent.path != path { try parent.refuseBrokenLink() }
  }

  package func removeIfEmpty() { rmdir(path) }

  /// Removes this folder and everything in it, without following links. It is for a temporary
  /// folder, in which everything is ours.
  package func removeAll() throws(SystemError) { try Folder.removeTree(path) }

  package func synchronize() throws(SystemError) {
    try Descriptor(open: path, flags: O_RDONLY | O_DIRECTORY).synchronize()
  }

  private static func removeTree(_ path: String) throws(SystemError) {
    if unlink(path) == 0 || errno == ENOENT { return }
    guard errno == EISDIR else { throw SystemError("remove", path) }
    for name in try Folder(path).names() { try removeTree(path + "/" + name) }
    try systemCall("remove", path) { rmdir(path) }
  }
}
