import Glibc
import Platform

/// A file for a result. Whether it can be written is checked before the work, and it is written after.
struct Destination {
  let path: String
  private let name: String

  init(_ path: String, name: String) throws {
    (self.path, self.name) = (path, name)
    guard !Path.isFolder(path) else { throw SystemError("write", name, code: EISDIR) }
    let target = Path.information(path) == nil ? Folder(containing: path).path + "/" : path
    guard path == "-" || Path.isWritable(target) else { throw SystemError("write", name) }
  }

  func write(_ text: String) throws {
    let file =
      path == "-"
      ? Descriptor.standardOutput
      : try Descriptor(open: path, flags: O_WRONLY | O_CREAT | O_TRUNC, mode: 0o666, name: name)
    try file.write(text)
    if file.fileSize != nil { try file.synchronize() }
  }
}
