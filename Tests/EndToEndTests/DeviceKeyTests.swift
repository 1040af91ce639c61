import Backend
import Foundation
import Pin
import Sodium
import TestSupport
import Testing
import WalletFormats

@Suite struct DeviceKeys {
  /// Whether the proof and the PIN slot each show the right PIN to someone who has the server's
  /// database, `keys`, and this device key.
  private func confirmsPin(in box: Sandbox, deviceKey: Key?) throws -> [Bool] {
    let keys = try KeysFile(stored: SecretBytes(try box.bytes("home/data/server/keys")))
    let pin = try Pin(SecretBytes(rightPin.utf8), kind: .digits)
    let guess = try HashedPin(pin, salt: keys.pinSalt, cost: keys.settings.value.cost).keys(
      deviceKey: deviceKey)
    // The proof's digest and the share lie before the counter's checksum.
    let text = try box.must(
      "sqlite3 pins.db 'SELECT hex(substr(counter, -96, 64)) FROM enrolments'"
    ).out
    let stored = try #require([UInt8](hex: text.utf8.dropLast()))
    let share = try #require(Key(stored[32...]))
    return [
      Counter.digest(of: guess.proof) == Array(stored[..<32]),
      guess.slotKey(share: share).open(keys.pinSlot) != nil,
    ]
  }

  /// The wallet of 1.1 is the control: the same search does find its PIN.
  @Test func aServersDatabaseAndTheDataFolderAllowNoGuessing() throws {
    let box = try Sandbox(fixture: "version-2", wallet: "server")
    try box.must("pinctl verify < pin")
    #expect(try confirmsPin(in: box, deviceKey: nil) == [true, true])
    for command in ["status", "simulate --wallet server --scenario offline --invite-file invite"] {
      let protection = try box.must("pinctl \(command) --json").text("protection")
      #expect(protection?.contains("After 'pinctl set-pin'") == true)
    }

    try box.must("pinctl set-pin --keep-pin --pin-file pin")
    #expect(try confirmsPin(in: box, deviceKey: nil) == [false, false])
    #expect(try box.status().text("protection") == BackendKind.server.protection)
    let enrolment = try Enrolment(
      stored: SecretBytes(try box.must("cat home/state/server@*/*.enrolment").bytes))
    #expect(try confirmsPin(in: box, deviceKey: enrolment.deviceKey) == [true, true])
  }
}
