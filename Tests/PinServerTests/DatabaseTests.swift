import Foundation
import TestSupport
import Testing

@testable import PinServer

@Suite struct OpeningTheDatabase {
  /// As when `serve` and `invite` start together, on a new database or on a restored copy.
  @Test(arguments: [false, true]) func itWaitsForAnotherWriter(isCopy: Bool) throws {
    let box = try Sandbox()
    let path = box.path + "/pins.db"
    if isCopy {
      _ = try Store(path: box.path + "/original.db", creating: true)
      _ = try DatabaseCopy.make(of: box.path + "/original.db", at: path)
    }
    nonisolated(unsafe) let other = try Database(path: path, creating: true)
    try other.run("BEGIN IMMEDIATE")
    Thread.detachNewThread {
      Thread.sleep(forTimeInterval: 0.2)
      _ = try? other.run("ROLLBACK")
    }
    #expect(try Store(path: path, creating: true).database.journalMode() == "wal")
  }
}
