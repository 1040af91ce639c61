/// One of a PSBT's maps of keys and values, checked against the shapes that BIPs 174, 370 and 371 give
/// its fields. Fields of other types are allowed, and ignored.
struct PSBTMap {
  struct Entry {
    let type: Int
    /// What follows the type in the key, such as a public key.
    let keyData: Bytes
    let value: Bytes
  }

  /// The sizes that a field's key data and value may have.
  struct Shape: Sendable {
    var keySize: @Sendable (Int) -> Bool = { $0 == 0 }
    var valueSize: ClosedRange<Int> = 0...Int.max
    var isVersion2Only: Bool = false
  }

  private var entries: [Entry] = []

  init(from cursor: inout ByteCursor, shapes: [Int: Shape], fields: inout Budget) throws {
    var seen: Set<Bytes> = []
    while case let key = try cursor.sized(), !key.isEmpty {
      try fields.spend()
      guard seen.insert(key).inserted else { throw Malformed("a key is repeated") }
      var keyCursor = ByteCursor(key)
      let entry = Entry(
        type: try keyCursor.count(), keyData: keyCursor.rest, value: try cursor.sized())
      guard let shape = shapes[entry.type] else { continue }
      guard shape.keySize(entry.keyData.count), shape.valueSize.contains(entry.value.count) else {
        throw Malformed("a field of type \(entry.type) has the wrong size")
      }
      hasVersion2Field = hasVersion2Field || shape.isVersion2Only
      entries.append(entry)
    }
  }

  private(set) var hasVersion2Field: Bool = false

  func all(_ type: Int) -> [Entry] { entries.filter { $0.type == type } }
  func value(_ type: Int) -> Bytes? { entries.first { $0.type == type }?.value }

  /// A field that version 2 must have.
  func required(_ type: Int) throws -> Bytes {
    guard let value = value(type) else { throw Malformed("a field of type \(type) is missing") }
    return value
  }

  func number(_ type: Int) throws -> Int? {
    guard let value = value(type) else { return nil }
    var cursor = ByteCursor(value)
    return try cursor.number(size: value.count)
  }
}

extension PSBTMap.Shape {
  fileprivate static let any: Self = Self()
  fileprivate static let byPublicKey: Self = Self(keySize: { $0 == 33 || $0 == 65 })

  fileprivate static func sized(_ size: Int) -> Self { Self(valueSize: size...size) }
  fileprivate static func keyed(by size: Int) -> Self { Self(keySize: { $0 == size }) }

  fileprivate var inVersion2: Self {
    Self(keySize: keySize, valueSize: valueSize, isVersion2Only: true)
  }
}

/// The types of the fields in each kind of map.
enum PSBTField {
  enum Global {
    static let unsignedTransaction: Int = 0x00
    static let transactionVersion: Int = 0x02
    static let fallbackLocktime: Int = 0x03
    static let inputCount: Int = 0x04
    static let outputCount: Int = 0x05
    static let version: Int = 0xfb

    static let shapes: [Int: PSBTMap.Shape] = [
      unsignedTransaction: .any,
      0x01: .keyed(by: 78),  // An extended public key. The file's own word is never trusted.
      transactionVersion: .sized(4).inVersion2, fallbackLocktime: .sized(4).inVersion2,
      inputCount: .any.inVersion2, outputCount: .any.inVersion2,
      0x06: .sized(1).inVersion2,  // What may still be modified.
      version: .sized(4),
    ]
  }

  enum Input {
    static let previousTransaction: Int = 0x00
    static let witnessUTXO: Int = 0x01
    static let partialSignature: Int = 0x02
    static let sighash: Int = 0x03
    static let redeemScript: Int = 0x04
    static let witnessScript: Int = 0x05
    static let derivation: Int = 0x06
    static let finalScript: Int = 0x07
    static let finalWitness: Int = 0x08
    static let previousTxid: Int = 0x0e
    static let outputIndex: Int = 0x0f
    static let sequence: Int = 0x10
    static let requiredTime: Int = 0x11
    static let requiredHeight: Int = 0x12
    static let taprootKeySignature: Int = 0x13
    static let taprootScriptSignature: Int = 0x14
    static let taprootDerivation: Int = 0x16

    static let shapes: [Int: PSBTMap.Shape] = [
      previousTransaction: .any, witnessUTXO: .any,
      partialSignature: .byPublicKey,
      sighash: .sized(4), redeemScript: .any, witnessScript: .any, derivation: .byPublicKey,
      finalScript: .any,
      finalWitness: .any,
      // The preimages of four kinds of hash.
      0x0a: .keyed(by: 20), 0x0b: .keyed(by: 32), 0x0c: .keyed(by: 20), 0x0d: .keyed(by: 32),
      previousTxid: .sized(32).inVersion2, outputIndex: .sized(4).inVersion2,
      sequence: .sized(4).inVersion2,
      requiredTime: .sized(4).inVersion2, requiredHeight: .sized(4).inVersion2,
      taprootKeySignature: PSBTMap.Shape(valueSize: 64...65),
      taprootScriptSignature: PSBTMap.Shape(keySize: { $0 == 64 }, valueSize: 64...65),
      // A Taproot leaf, by its control block.
      0x15: PSBTMap.Shape(keySize: { $0 >= 33 && $0 % 32 == 1 }, valueSize: 1...Int.max),
      taprootDerivation: .keyed(by: 32),
      // Taproot: the internal key and the Merkle root.
      0x17: .sized(32), 0x18: .sized(32),
    ]
  }

  enum Output {
    static let derivation: Int = 0x02
    static let amount: Int = 0x03
    static let script: Int = 0x04
    static let taprootDerivation: Int = 0x07

    static let shapes: [Int: PSBTMap.Shape] = [
      0x00: .any, 0x01: .any,  // The redeem script and the witness script.
      derivation: .byPublicKey, amount: .sized(8).inVersion2, script: .any.inVersion2,
      0x05: .sized(32), 0x06: .any,  // Taproot: the internal key and the tree.
      taprootDerivation: .keyed(by: 32),
    ]
  }
}
