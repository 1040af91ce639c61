import Glibc

/// A private folder, to read. Changing it takes a `LockedFolder`.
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

  package func path(of name: String) -> String { path + "/" + name }
  package func subfolder(_ name: String) -> Folder { Folder(path(of: name)) }
  package var parent: Folder { Folder(containing: path) }

  /// The owner of this folder or, while it does not exist, of the nearest one above it.
  package var owner: uid_t? {
    Path.information(path)?.st_uid ?? (parent.path == path ? nil : parent.owner)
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

  /// Waits until its entries are on the disk.
  package func synchronize() throws(SystemError) {
    try Descriptor(open: path, flags: O_RDONLY | O_DIRECTORY).synchronize()
  }
}
