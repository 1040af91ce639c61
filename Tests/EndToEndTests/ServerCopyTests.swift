import Foundation
import TestSupport
import Testing

private let backUp = "pinctl-server backup --database"

extension Sandbox {
  /// With `pins.db` as that release left it. It has one enrolment, labelled `fixture`.
  fileprivate convenience init(database version: String) throws {
    try self.init()
    try must("cp \(projectRoot)/Tests/Fixtures/\(version)/pins.db .")
  }

  /// One without a mark is what version 1.1 made.
  fileprivate func makeCopy(isMarked: Bool) throws {
    if isMarked {
      try must("\(backUp) pins.db copy.db")
      return
    }
    try must(
      "sqlite3 pins.db \"VACUUM INTO 'copy.db'\"; sqlite3 copy.db 'DROP TABLE IF EXISTS copies'")
  }

  fileprivate func expectCopySpared(by database: String) throws {
    let before = try bytes("copy.db")
    let run = try sh("\(backUp) \(database) copy.db")
    #expect(run.ended(65, "untouched"), "\(run)")
    #expect(try bytes("copy.db") == before)
  }
}

@Suite struct ServerCopies {
  @Test(arguments: ["version-1", "version-2"], [true, false])
  func anEmptyDatabaseOfVersion1ReplacesNoCopy(version: String, isMarked: Bool) throws {
    let box = try Sandbox(database: version)
    try box.makeCopy(isMarked: isMarked)
    try box.must(
      "cp \(projectRoot)/Tests/Fixtures/version-1/pins.db empty.db; sqlite3 empty.db 'DELETE FROM enrolments'"
    )
    try box.expectCopySpared(by: "empty.db")
  }

  @Test(arguments: [
    ("pinctl-server revoke --database pins.db fixture", true),
    ("pinctl-server revoke --database pins.db fixture", false),
    ("sqlite3 pins.db 'UPDATE enrolments SET last_attempt = last_attempt + 1'", false),
    ("pinctl-server invite --database pins.db", true),
  ])
  func mondayNeverReplacesTuesday(change: String, isMarked: Bool) throws {
    let box = try Sandbox(database: "version-2")
    try box.must("cp pins.db monday.db; \(backUp) pins.db monday-copy.db; " + change)
    try box.makeCopy(isMarked: isMarked)
    for monday in ["monday.db", "monday-copy.db"] { try box.expectCopySpared(by: monday) }
    #expect(try box.must("\(backUp) pins.db copy.db; \(backUp) pins.db monday-copy.db").err == "")
  }

  @Test(arguments: ["true", "pinctl-server list --database copy.db"])
  func aCopyFromBeforeAnUpgradeIsKeptAndReplaced(use: String) throws {
    let box = try Sandbox(database: "version-1")
    try box.makeCopy(isMarked: false)
    // A PIN change under version 1 left no trace of the old token. Listing upgrades the database.
    try box.must(
      "\(use); cp copy.db before; sqlite3 pins.db 'UPDATE enrolments SET digest = randomblob(32)'; pinctl-server list --database pins.db"
    )
    #expect(try box.sh("\(backUp) pins.db copy.db").ended(0, "is kept as"))
    try box.must("cmp before copy.db.2*; test $(stat -c %a copy.db.2*) = 600")
    #expect(try box.must("\(backUp) pins.db copy.db").err == "")
  }

  @Test func aSharedMarkHidesNoRevocation() throws {
    let box = try Sandbox(database: "version-2")
    try box.must(
      """
      \(backUp) pins.db monday.db; cp monday.db restored.db
      pinctl-server revoke --database restored.db fixture; \(backUp) restored.db copy.db
      """)
    try box.expectCopySpared(by: "monday.db")
  }

  @Test func aDatabaseThatCouldNotTakeItsMarkIsStillBackedUp() throws {
    let box = try Sandbox(database: "version-2")
    let full = "strace -o trace -P $PWD/pins.db-wal -e inject=pwrite64:error=ENOSPC"
    #expect(try box.sh("\(full) \(backUp) pins.db copy.db").ended(0, "could not note"))
    #expect(try box.must("\(backUp) pins.db copy.db").err == "")
  }

  @Test func aRestoredCopyGoesOnReplacingItself() throws {
    let box = try Sandbox(database: "version-2")
    try box.must("\(backUp) pins.db copy.db; \(backUp) copy.db second.db; cp copy.db pins.db")
    try box.invite()
    #expect(try box.must("for name in copy second; do \(backUp) pins.db $name.db; done").err == "")
  }

  @Test(arguments: ["pins.db-journal", "pins.db-wal", "pins.db-shm", "link"])
  func aNameThatSQLiteUsesIsRefused(name: String) throws {
    let box = try Sandbox(database: "version-2")
    #expect(
      try box.sh("ln -s pins.db-journal link; \(backUp) pins.db \(name)").ended(65, "SQLite uses"))
    #expect(try box.must("ls pins.db*").out == "pins.db\n")
  }

  @Test func aScriptsOwnLockHoldsNothingUp() throws {
    let box = try Sandbox(database: "version-2")
    #expect(
      try box.must("mkdir usb; timeout 20 flock usb \(backUp) pins.db usb/copy; ls -A usb").out
        == "copy\n")
  }
}
