import Glibc
import Platform
import TestSupport
import Testing

private func locked(_ box: Sandbox) throws -> LockedFolder {
  let folder = Folder(box.path + "/folder")
  try box.home.create(folder)
  return LockedFolder(
    folder, guardedBy: try #require(try FileLock(in: Folder(box.path), waiting: .never)))
}

extension LockedFolder {
  fileprivate func replace(_ name: String, withText text: String) throws {
    try Array(text.utf8).withUnsafeBytes { try replace(name, with: $0) }
  }
}

@Test(arguments: [
  ("/a/state/pinctl", "/a/share/pinctl", "../../share/pinctl"), ("/a", "/a//b/./c/", "b/c"),
  ("/a/b/../c", "/a/c", ""),
])
func relativePathsGoBySpelling(start: String, end: String, expected: String) {
  #expect(Path.relative(from: start, to: end) == expected)
}

@Test func theFolderOfAFile() {
  #expect(["a", "/a", "a/b/c"].map { Folder(containing: $0).path } == [".", "/", "a/b"])
}

@Test func aReplacedFileIsPrivateAndLeavesNoDraft() throws {
  let box = try Sandbox()
  let folder = try locked(box)
  try box.must("echo old > folder/file; chmod 644 folder/file; echo stale > folder/.file.tmp")
  try folder.replace("file", withText: "new")
  #expect(try box.must("cat folder/file; stat -c ' %a' folder/file").out == "new 600\n")
  #expect(try folder.readOnly.names() == ["file"])
}

@Test func aFailedReplacementLeavesNothingBehind() throws {
  let box = try Sandbox()
  let folder = try locked(box)
  try box.must("mkdir folder/file")
  #expect(throws: SystemError.self) { try folder.replace("file", withText: "new") }
  #expect(try folder.readOnly.names() == ["file"])
}

@Test func movingAsideOverwritesNothing() throws {
  let box = try Sandbox()
  let folder = try locked(box)
  #expect(try folder.moveAside("file") == nil)
  for text in ["one", "two"] {
    try folder.replace("file", withText: text)
    try folder.moveAside("file")
  }
  #expect(["1", "2"].map { box.read("folder/file.damaged-" + $0) } == ["one", "two"])
}

@Test func aLockKeepsOthersOutForAsLongAsItsValueLives() throws {
  let box = try Sandbox()
  let folder = Folder(box.path)
  var held = try FileLock(in: folder, waiting: .never)
  #expect(try FileLock(in: folder, waiting: .never) == nil)
  #expect(held != nil)
  held = nil
  // A child that another test is starting holds a copy of the descriptor until it has started.
  try eventually("the lock is free") { try FileLock(in: folder, waiting: .never) != nil }
  #expect(try FileLock(in: folder.subfolder("absent"), waiting: .never) == nil)
}

@Test func aStampTellsAFileFromItsCopy() throws {
  let box = try Sandbox()
  let before = Path.identity(box.path + "/pin")
  #expect(!before.isEmpty)
  #expect(Path.identity(box.path + "/pin") == before)
  try box.must("cp -a pin copy; mv copy pin")
  #expect(Path.identity(box.path + "/pin") != before)
  #expect(Path.identity(box.path + "/copy").isEmpty)
}

@Test func aChildReportsItsStatusOrItsSignal() throws {
  let statuses = try ["exit 7", "kill -KILL $$"].map {
    try Child("/bin/sh", arguments: ["-c", $0], descriptors: []).wait()
  }
  #expect(statuses == [7, 128 + SIGKILL])
}

@Test func aSealedMemoryFileCannotBeWritten() throws {
  let file = try [UInt8(1), 2].withUnsafeBytes(Descriptor.sealedMemoryFile)
  #expect(file.fileSize == 2)
  #expect(throws: SystemError.self) { try file.write("x") }
}

@Test func aLinkIsFollowedToItsEndUnlessItHasNone() throws {
  let box = try Sandbox()
  try box.must("ln -s second first; ln -s $PWD/absent second; ln -s circle circle")
  let ends = ["first", "circle", "pin"].map { Path.followingLinks(box.path + "/" + $0) }
  #expect(ends == ["absent", "circle", "pin"].map { box.path + "/" + $0 })
}

@Test func removingNeverTakesAFolderOrALinksTarget() throws {
  let box = try Sandbox()
  let folder = try locked(box)
  try box.must("mkdir folder/inner; ln -s ../pin folder/link")
  for name in ["inner", "link", "absent"] { try folder.remove(name) }
  #expect(try folder.readOnly.names() == ["inner"])
  #expect(box.has("pin"))
}
