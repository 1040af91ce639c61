import Glibc

/// A folder together with the lock that guards it. Only this type changes the files in a folder, so
/// a write without the lock cannot be expressed.
///
/// A file may be a symbolic link, as dotfile managers make them. Writes go to where it leads.
package struct LockedFolder {
  package let readOnly: Folder
  /// Kept so that the lock lasts as long as this value.
  private let lock: FileLock
  private let privacy: Descriptor.Privacy

  package init(_ folder: Folder, guardedBy lock: FileLock, privacy: Descriptor.Privacy = .required)
  {
    readOnly = folder
    self.lock = lock
    self.privacy = privacy
  }

  /// Lends the folder of a file that the user named, with that file to ourselves: two writers would
  /// share its temporary file. The lock is a file of its own for the time being, since the user's script may
  /// hold one on the folder or on the file.
  package static func reserving<Result>(
    _ path: String, privacy: Descriptor.Privacy = .required,
    _ body: (LockedFolder, _ name: String) throws -> Result
  ) throws -> Result {
    let (folder, name) = (Folder(containing: path), Path.lastName(of: path))
    guard !path.hasSuffix("/") else { throw SystemError("write", path, code: ENOENT) }
    let lockName = ".pinctl-lock"
    let lock: FileLock?
    do {
      lock = try FileLock(
        named: lockName, in: folder, waiting: .whileHolderRuns(announce: { _ in }))
    } catch let error as SystemError {
      throw SystemError("write", path, code: error.code)
    }
    guard let lock else { throw SystemError("write", path, code: ENOENT) }
    // It is empty, and if it stays, the next writer takes it over.
    defer { withExtendedLifetime(lock) { _ = unlink(folder.path(of: lockName)) } }
    return try body(LockedFolder(folder, guardedBy: lock, privacy: privacy), name)
  }

  /// Creates the folder, and the missing ones above it.
  package func create() throws(SystemError) { try readOnly.create() }

  /// Removes the folder if nothing is in it, and then the one above it likewise. A folder that stays
  /// is no error: what keeps it there is not pinctl's, or is another wallet.
  package func removeIfEmpty() {
    rmdir(readOnly.path)
    rmdir(readOnly.parent.path)
  }

  /// After a crash the file holds either all of its old bytes or all of the new.
  package func replace(_ name: String, with bytes: UnsafeRawBufferPointer) throws {
    try renameIntoPlace(name, with: bytes).synchronize()
  }

  /// The same, for a library that writes the file itself. `fill` gets the path of an empty temporary file.
  package func replace(_ name: String, by fill: (_ tempFile: String) throws -> Void) throws {
    let path = readOnly.path(of: name)
    let tempFile = StrayName.tempFilePath(for: path)
    unlink(tempFile)
    do {
      let file = try Descriptor.create(tempFile, name: path, privacy: privacy)
      try fill(tempFile)
      try file.synchronize()
      try systemCall("replace", path) { rename(tempFile, path) }
    } catch {
      unlink(tempFile)
      throw error
    }
    try readOnly.synchronize()
  }

  /// The first half of `replace`. If it throws, the file is as it was. If it returns, the new bytes
  /// are in place, and will outlast a power cut once the returned folder is synchronized.
  package func renameIntoPlace(_ name: String, with bytes: UnsafeRawBufferPointer)
    throws -> Folder
  {
    try renameIntoPlace(name) { try $0.write(bytes) }
  }

  /// The same, for a file that is too large to hold twice.
  package func renameIntoPlace(_ name: String, filledBy fill: (Descriptor) throws -> Void) throws
    -> Folder
  {
    let path = Path.followingLinks(readOnly.path(of: name))
    let tempFile = StrayName.tempFilePath(for: path)
    // If a stale temporary file cannot be removed, creating the new one says so.
    unlink(tempFile)
    do {
      let file = try Descriptor.create(tempFile, name: path, privacy: privacy)
      try fill(file)
      try file.synchronize()
      try systemCall("replace", path) { rename(tempFile, path) }
    } catch {
      unlink(tempFile)
      throw error
    }
    return Folder(containing: path)
  }

  /// Puts bytes after the first `size` of a file. A crash may leave a part of them there.
  package func append(_ bytes: UnsafeRawBufferPointer, to name: String, after size: Int) throws {
    let file = try Descriptor(
      open: readOnly.path(of: name), flags: O_WRONLY | O_APPEND | O_NONBLOCK)
    if file.fileSize != size { try systemCall("write", file.name) { ftruncate(file.number, size) } }
    do {
      try file.write(bytes)
      try file.synchronize()
    } catch {
      // If this fails too, it is as after a crash.
      ftruncate(file.number, size)
      throw error
    }
  }

  /// Renames an entry, if it is there, to `NAME.damaged-N`, and returns that name. A link is moved
  /// as a link, since what it leads to may not be pinctl's.
  @discardableResult
  package func moveAside(_ name: String, asCopyOf original: String? = nil) throws(SystemError)
    -> String?
  {
    let (taken, original) = (try readOnly.names(), original ?? name)
    guard taken.contains(name) else { return nil }
    let latest = taken.compactMap { StrayName.movedAsideNumber(of: $0, original: original) }.max()
    let aside = StrayName.movedAside(original, number: (latest ?? 0) + 1)
    try move(name, to: aside)
    return aside
  }

  /// Renames an entry over another, so that it outlasts a power cut.
  package func install(_ name: String, as newName: String) throws(SystemError) {
    try move(name, to: newName)
    try readOnly.synchronize()
  }

  package func move(_ name: String, to newName: String) throws(SystemError) {
    let path = readOnly.path(of: name)
    try systemCall("move", path) { rename(path, readOnly.path(of: newName)) }
  }

  /// Removes a file or a link, with its temporary file. A missing one is no error. Anything else in its place,
  /// such as a folder, is not pinctl's and stays.
  package func remove(_ name: String) throws(SystemError) {
    try LockedFolder.removeFile(at: readOnly.path(of: name))
  }

  package func removeTempFile(of name: String) throws(SystemError) {
    try LockedFolder.removeFile(at: StrayName.tempFilePath(for: readOnly.path(of: name)))
  }

  /// Does nothing unless the entry is a link.
  package func removeTempFile(behindLink name: String) throws(SystemError) {
    let target = Path.followingLinks(readOnly.path(of: name))
    if target != readOnly.path(of: name) {
      try LockedFolder.removeFile(at: StrayName.tempFilePath(for: target))
    }
  }

  /// Removes the file that a link leads to, and leaves the link.
  package func removeTarget(ofLink name: String) throws(SystemError) {
    try LockedFolder.removeFile(at: Path.followingLinks(readOnly.path(of: name)))
  }

  private static func removeFile(at path: String) throws(SystemError) {
    var hasRemoved = false
    var failure: SystemError?
    // The temporary file may hold the same secrets, so neither failure excuses us from the other.
    for entry in [path, StrayName.tempFilePath(for: path)] {
      do {
        guard let kind = try Path.kind(of: entry), kind != .other else { continue }
        try systemCall("remove", entry) { unlink(entry) }
        hasRemoved = true
      } catch {
        failure = failure ?? error
      }
    }
    if hasRemoved { try Folder(containing: path).synchronize() }
    if let failure { throw failure }
  }
}

extension Folder {
  /// Creates this folder and the missing ones above it.
  func create() throws(SystemError) {
    if Path.information(path) != nil { return }
    if parent.path != path { try parent.create() }
    guard mkdir(path, 0o700) == 0 || errno == EEXIST else { throw SystemError("create", path) }
    try systemCall("protect", path) { chmod(path, 0o700) }
    try parent.synchronize()
  }
}
