import Glibc

/// A folder together with the lock that guards it. Only this type changes the files in a folder, so
/// a write without the lock cannot be expressed.
package struct LockedFolder {
  package let readOnly: Folder
  /// Kept so that the lock lasts as long as this value.
  private let lock: FileLock

  package init(_ folder: Folder, guardedBy lock: FileLock) {
    readOnly = folder
    self.lock = lock
  }

  /// After a crash the file holds either all of its old bytes or all of the new.
  package func replace(_ name: String, with bytes: UnsafeRawBufferPointer) throws(SystemError) {
    let path = readOnly.path(of: name)
    let draft = readOnly.path(of: LockedFolder.draftName(for: name))
    unlink(draft)
    do throws(SystemError) {
      let file = try Descriptor.create(draft, name: path)
      try file.write(bytes)
      try file.synchronize()
      try systemCall("replace", path) { rename(draft, path) }
    } catch {
      unlink(draft)
      throw error
    }
    try readOnly.synchronize()
  }

  /// Renames a file, if it is there, to `NAME.damaged-N`, and returns that path.
  @discardableResult
  package func moveAside(_ name: String) throws(SystemError) -> String? {
    let taken = try readOnly.names()
    guard taken.contains(name) else { return nil }
    var number = 1
    while taken.contains("\(name).damaged-\(number)") { number += 1 }
    let (path, aside) = (readOnly.path(of: name), readOnly.path(of: "\(name).damaged-\(number)"))
    try systemCall("move aside", path) { rename(path, aside) }
    return aside
  }

  /// Removes an entry with its draft and whatever is inside it. A missing one is no error.
  package func remove(_ name: String) throws(SystemError) {
    guard Path.information(readOnly.path) != nil else { return }
    try readOnly.subfolder(LockedFolder.draftName(for: name)).removeAll()
    try readOnly.subfolder(name).removeAll()
    try readOnly.synchronize()
  }

  private static func draftName(for name: String) -> String { ".\(name).tmp" }
}
