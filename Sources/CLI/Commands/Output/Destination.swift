import Glibc
import Platform

/// A file for a result. Whether it can be written is checked before the work, and it is written after.
struct Destination {
  private let path: String
  private let name: String
  private let isChosen: Bool
  private let standardOutput: Descriptor

  /// A path that the user did not choose may be a planted link, so it is replaced and not followed.
  init(_ path: String, name: String, isChosen: Bool = true, in surroundings: Surroundings) throws {
    standardOutput = surroundings.standardOutput
    (self.path, self.name, self.isChosen) = (path, name, isChosen)
    guard !Path.isFolder(path) else { throw SystemError("write", name, code: EISDIR) }
    let isNew = !isChosen || Path.information(path) == nil
    guard path == "-" || Path.information(Folder(containing: path).path) != nil || errno != ENOENT
    else {
      throw Report(.ioError, "The folder for \(name) does not exist.", hint: "Make it first.")
    }
    guard path == "-" || Path.isWritable(isNew ? Folder(containing: path).path + "/" : path) else {
      throw SystemError("write", name)
    }
  }

  func write(_ text: String) throws {
    if !isChosen { unlink(path) }
    let flags = O_WRONLY | O_CREAT | (isChosen ? O_TRUNC : O_EXCL)
    let file =
      path == "-"
      ? standardOutput : try Descriptor(open: path, flags: flags, mode: 0o666, name: name)
    try file.write(text)
    if file.fileSize != nil { try file.synchronize() }
  }
}
