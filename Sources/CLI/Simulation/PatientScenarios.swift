import Backend
import Glibc
import Lockout
import Pin
import Platform
import Sodium
import Wallet
import WalletFormats

/// Scenarios that run in this process, on the simulated clock.
extension ThrowawayWallet {
  typealias Result = (held: Bool, checked: Int)

  /// How many guesses the policy lets through in this time.
  func allowedGuesses(seconds: Int) -> Int {
    var left = seconds
    return 1
      + policy.schedule.prefix { wait in
        left -= wait
        return left >= 0
      }.count
  }

  func sweep(_ pins: PinList?) throws -> Simulation.Sweep {
    try begin(.simulated)
    let start = clock.elapsed
    var times: [Int] = []
    func attempt(_ typed: SecretBytes) throws -> Bool {
      guard try guessPatiently(typed) else { return false }
      times.append((clock.elapsed - start) / Instant.second)
      return times.count < cutOff
    }
    // A blocked wallet refuses every later PIN alike, so they need not be put to it.
    if let pins { return Simulation.Sweep(listed: try pins.read(attempt), times: times) }
    for number in 0..<Exposure.sixDigitPins {
      let digits = String(Exposure.sixDigitPins + number).utf8.dropFirst()
      guard try attempt(SecretBytes(digits)) else { break }
    }
    return Simulation.Sweep(listed: Exposure.sixDigitPins, times: times)
  }

  func moveTheClock() throws -> Result {
    try begin(.simulated)
    var checked = 0
    while checked < cutOff, try guess() == nil { checked += 1 }
    let (clock, day) = (clock, 86_400 * Instant.second)
    let moves: [() -> Void] = [
      { clock.since1970 += 2 * day }, { clock.since1970 = 0 }, { clock.sinceBoot /= 2 },
      clock.reboot,
    ]
    for move in moves {
      move()
      if try guess() == nil { checked += 1 }
    }
    return (checked <= allowedGuesses(seconds: 0), checked)
  }

  func deleteLockout() throws -> Result {
    try begin(.simulated)
    let path = location.data.path(of: DataFile.lockout.name)
    return try guessOn { try systemCall("remove", path) { unlink(path) } }
  }

  func restore(_ folders: [Folder]) throws -> Result {
    try begin(.simulated)
    let copies = try folders.map { try FolderCopy(of: $0, in: home) }
    return try guessOn {
      for copy in copies { try copy.restore() }
    }
  }

  /// Searches a copy of both folders for anything that tells the right PIN from wrong ones: the
  /// proof, its digest, or a share that opens the slot.
  func guessOffline() throws -> Result {
    try begin(.simulated)
    let files = try [location.data, location.state].flatMap {
      try FolderCopy(of: $0, in: home).files
    }
    let keys = try KeysFile(
      stored: files.first { $0.name == DataFile.keys.name }?.bytes ?? SecretBytes())
    let windows = files.flatMap { file in
      file.bytes.indices.dropLast(Key.size - 1).map { file.bytes[$0..<$0 + Key.size] }
    }
    // The copy has the device key, which the PIN's keys are mixed with.
    let enrolment = try Enrolment(
      stored: files.first { $0.name == Enrolment.fileName(id: keys.enrolmentID) }?.bytes
        ?? SecretBytes())
    func hash(_ pin: Pin) throws -> PinKeys {
      try Interrupted.check()
      let hashed = try HashedPin(pin, salt: keys.pinSalt, cost: settings.cost)
      return keys.pinKeys(from: hashed, deviceKey: enrolment.deviceKey)
    }
    func confirms(_ window: Slice<SecretBytes>, _ hashed: PinKeys) -> Bool {
      Key(window) == hashed.proof
        || window.elementsEqual(Counter.digest(of: hashed.proof))
        || Key(window).flatMap { hashed.slotKey(share: $0).open(keys.pinSlot) } != nil
    }
    let right = try hash(pin)
    guard let giveaway = windows.first(where: { confirms($0, right) }) else { return (true, 0) }
    let ruledOut = try (1..<cutOff).count { _ in !confirms(giveaway, try hash(.random())) }
    return (false, ruledOut + 1)
  }

  /// Where a scenario that does not hold is stopped.
  var cutOff: Int { 2 * policy.limit }

  private func guessOn(tampering tamper: () throws -> Void) throws -> Result {
    let start = clock.elapsed
    var checked = 0
    while checked < cutOff, try guessPatiently() {
      checked += 1
      try tamper()
    }
    return (checked <= allowedGuesses(seconds: (clock.elapsed - start) / Instant.second), checked)
  }
}
