import Backend
import Coding
import Foundation
import Lockout
import Platform
import Sodium
import TestSupport
import WalletFormats

/// What a faulted run has left, in words that leave out the random bytes. Two runs with the same
/// state differ only in their salts, nonces, keys and times, so one recovery speaks for both.
/// `Scripts/test.sh --thorough` checks that.
struct WalletState: Hashable {
  let lines: [String]

  /// `start` is the tree from before the run.
  init(of tree: FileTree, since start: FileTree) {
    let reader = StateReader(
      tree: tree, start: start, oldBytes: SecretBytes(start.files.values.reduce(Data(), +)))
    lines = tree.entries.map { reader.name(of: $0) + ": " + reader.describe($1, at: $0) }.sorted()
  }
}

private struct StateReader {
  let tree: FileTree
  let start: FileTree
  /// All that its files held.
  let oldBytes: SecretBytes

  /// The random part of a new enrolment's or counter's name is left out.
  func name(of path: String) -> String {
    guard start.entries[path] == nil, path.contains("@") else { return path }
    let parts = path.components(separatedBy: CharacterSet(charactersIn: "/."))
    return parts.map { $0.count == 32 ? age(of: [UInt8](hex: $0.utf8) ?? []) : $0 }.joined(
      separator: ".")
  }

  func describe(_ entry: FileTree.Entry, at path: String) -> String {
    guard case .file(let bytes) = entry.content else { return "\(entry)" }
    let same = start.entries.filter { $0.value == entry }.keys.sorted()
    guard same.isEmpty else { return "as \(same)" }
    return "\(entry.mode) " + ((try? contents(of: SecretBytes(bytes))) ?? "\(bytes.count) bytes")
  }

  /// Throws for a file that is cut off, or is not pinctl's.
  private func contents(of file: SecretBytes) throws -> String {
    switch file.count > 6 ? Unicode.Scalar(file[6]) : " " {
    case "K":
      let keys = try KeysFile(stored: file)
      return
        "\(age(of: keys.seedSlot.id)) \(age(of: keys.enrolmentID)) \(keys.settings.value) \(file.count)"
    case "E":
      let enrolment = try Enrolment(stored: file)
      let flags = [
        enrolment.isPending, enrolment.isBlocked, enrolment.isRetiring, enrolment.handle.isEmpty,
        enrolment.fingerprint.isEnabled,
      ]
      return "\(age(of: enrolment.seedSlot.id)) \(age(of: enrolment.predecessorID)) \(flags)"
    case "L": return lockout(file)
    case "C":
      let counter = try Counter(stored: file)
      return "\(counter.backendCount(at: try SystemClock().now())) \(counter.holdsShare)"
    case "S":
      return "\(age(of: try SecretsFile.outline(of: file[...]).seedSlot.id)) \(file.count)"
    case "H":
      var history = try History(stored: file)
      let events = history.events.map { "\($0.kind) \($0.time == nil)" }
      return "\(events) \(history.closeFailures(counted: nil).count) \(file.count)"
    case "N":
      let note = try BackupNote(stored: file)
      return "\(note.backedUp.map(places)) \(note.descendants.map(places)) \(note.paths)"
    case "Q":
      let check = try PhraseCheck(stored: file)
      let slots = tree.files.values.compactMap { try? SeedSlot(salvagedFrom: SecretBytes($0)) }
      return "\(Set(slots.filter { check.time(for: $0) != nil }.map { age(of: $0.id) }))"
    case "A":
      let places = try BackupPlaces(stored: file)
      return
        "\(places.automaticPath ?? "") \(age(of: places.automaticMark)) \(places.kept.map(\.path))"
    case "R", "D", "W", "M", "Z": return "new, of \(file.count) bytes"
    case "B":
      let backup = try BackupFile(stored: file)
      return "\(age(of: backup.seedSlot.id)) \(places(of: backup.secretsChecksum)) \(file.count)"
    default: throw FormatError.malformed
    }
  }

  private func lockout(_ file: SecretBytes) -> String {
    for enrolment in tree.files.values.compactMap({ try? Enrolment(stored: SecretBytes($0)) }) {
      guard let entry = try? enrolment.lockoutFile.decode(file) else { continue }
      let counts = [entry.failures, entry.backendFailures, entry.wrongPins]
      return "\(age(of: enrolment.id)) \(counts) \(entry.wipeTarget.isEmpty)"
    }
    return "of no enrolment, \(file.count) bytes"
  }

  /// Whether these random bytes were there before the run.
  private func age(of bytes: [UInt8]) -> String {
    if bytes.isEmpty { return "none" }
    return oldBytes.holds(SecretBytes(bytes)[...]) ? "old" : "new"
  }

  /// The files that end in this checksum.
  private func places(of checksum: [UInt8]) -> [String] {
    tree.files.filter { $0.value.suffix(checksum.count) == Data(checksum) }.keys.sorted()
  }
}
