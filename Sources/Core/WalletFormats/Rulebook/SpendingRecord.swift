import Coding
import Sodium

/// The state folder's `spending`: what the signers with a daily limit have let leave, and how far each
/// signer's addresses have come.
package struct SpendingRecord: Equatable {
  package struct Entry: Equatable {
    package let signer: String
    /// The SHA-256 of the transaction, in hexadecimal. Empty where the record was lost, or the key has changed.
    package fileprivate(set) var digest: String
    /// Nil where the record was lost, which counts as all of the limit.
    package let amounts: Amounts?
    package fileprivate(set) var exclusion: Exclusion
    /// Seconds since 1970. It counts for a day from each. The two differ once the date was turned back:
    /// the first keeps the owner from waiting for a date far ahead, and the second makes it count
    /// again when the date is put right.
    fileprivate var countsFrom: Int
    fileprivate let dated: Int

    fileprivate func counts(at now: Int) -> Bool {
      now < countsFrom + SpendingRecord.day || (dated..<dated + SpendingRecord.day).contains(now)
    }
  }

  package static let name: String = "spending"
  /// The same under the key of a rotation, while that waits for its commit.
  package static let stagedName: String = "spending.staged"
  package static let format: StoredFormat = StoredFormat(letter: "D", version: 2)
  package static let sizeLimit: Int = 32 << 20
  /// For one signer in a day.
  package static let dailyEntryLimit: Int = 2000
  private static let day: Int = 24 * 3600

  private var entries: [Entry] = []
  /// The latest date that it has seen. Nothing is dated earlier, however the date is turned back.
  private var latest: Int = 0

  /// By signer, the highest address of its account that it has used.
  package var highestIndices: [String: Int] = [:]

  package init() {}

  /// In place of one that is lost. `latest` is the latest date that the wallet is known to have seen.
  package init(exhausting signers: [String], at now: Int, latest: Int = 0) {
    self.latest = latest
    for name in signers { add(for: name, digest: "", amounts: nil, at: now) }
  }

  package func entries(of signer: String, at now: Int) -> [Entry] {
    entries.filter { $0.signer == signer && $0.counts(at: now) }
  }

  package func isAhead(of now: Int) -> Bool { entries.contains { $0.countsFrom > now } }

  package mutating func add(
    for signer: String, digest: String, amounts: Amounts?, exclusion: Exclusion = .none, at now: Int
  ) {
    latest = max(latest, now)
    entries.append(
      Entry(
        signer: signer, digest: digest, amounts: amounts, exclusion: exclusion, countsFrom: now,
        dated: latest))
  }

  /// For a signer that may have another key from now on, whose nonces and addresses are its own.
  package mutating func forgetAccount(of signer: String) {
    highestIndices[signer] = nil
    for index in entries.indices where entries[index].signer == signer {
      (entries[index].digest, entries[index].exclusion) = ("", .none)
    }
  }

  /// Lets what is dated ahead count from now, and drops what cannot count again within a week.
  package mutating func advance(to now: Int) {
    latest = max(latest, now)
    for index in entries.indices { entries[index].countsFrom = min(entries[index].countsFrom, now) }
    entries.removeAll {
      !$0.counts(at: now) && (now > $0.dated || now > $0.countsFrom + 7 * SpendingRecord.day)
    }
  }
}

/// It is sealed under a key that the state folder holds, so that a refusal can come before the PIN. Its
/// tag takes the wallet key.
extension SpendingRecord {
  package init(stored: SecretBytes, walletKey: Key) throws {
    let (tag, sealed, version) = try SpendingRecord.parts(of: stored)
    guard tag == walletKey.derive("pinctl spending tag").tag(for: sealed) else {
      throw FormatError.malformed
    }
    try self.init(sealed: sealed, version: version, keyBeforePin: walletKey.beforePin)
  }

  package init(uncheckedFrom stored: SecretBytes, keyBeforePin: Key) throws {
    let (_, sealed, version) = try SpendingRecord.parts(of: stored)
    try self.init(sealed: sealed, version: version, keyBeforePin: keyBeforePin)
  }

  private init(sealed: [UInt8], version: Int, keyBeforePin: Key) throws {
    guard let plain = keyBeforePin.derive("pinctl spending").open(sealed) else {
      throw FormatError.malformed
    }
    try Reader.whole(plain[...]) { reader in
      latest = try reader.date()
      entries = try reader.list {
        Entry(
          signer: try $0.text(), digest: try $0.text(),
          amounts: try $0.optional { try $0.amounts() },
          exclusion: version >= 2 ? try Exclusion(from: &$0) : .none, countsFrom: try $0.date(),
          dated: try $0.date())
      }
      guard version >= 2 else { return }
      highestIndices = Dictionary(try reader.list { (try $0.text(), try $0.number()) }) { $1 }
    }
  }

  package func stored(walletKey: Key) -> SecretBytes {
    let plain = Writer { writer in
      writer.date(latest)
      writer.list(entries) { entry in
        writer.text(entry.signer)
        writer.text(entry.digest)
        writer.optional(entry.amounts, writer.amounts)
        entry.exclusion.write(to: writer)
        writer.date(entry.countsFrom)
        writer.date(entry.dated)
      }
      writer.list(highestIndices.sorted { $0.key < $1.key }) {
        writer.text($0.key)
        writer.number($0.value)
      }
    }
    let sealed = walletKey.beforePin.derive("pinctl spending").seal(plain.bytes)
    return SpendingRecord.format.encode { writer in
      writer.fixed(walletKey.derive("pinctl spending tag").tag(for: sealed))
      writer.sized(sealed)
    }
  }

  private static func parts(of stored: SecretBytes) throws -> (
    tag: [UInt8], sealed: [UInt8], version: Int
  ) {
    try format.decode(stored) { reader, version in
      (try reader.fixed(Digest.size), try reader.sizedBytes(), version)
    }
  }
}
