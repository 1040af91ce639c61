/// How many of how many keys must sign.
struct Quorum: Hashable {
  static let singleKey: Quorum = Quorum(needed: 1, keyCount: 1)
  private static let checkMultisig: UInt8 = 0xae

  let needed: Int
  let keyCount: Int

  var text: String { "\(needed) of \(keyCount)" }

  /// `<needed> <key>… <count> OP_CHECKMULTISIG`
  func script(keys: [[UInt8]]) -> [UInt8] {
    Quorum.push(needed) + keys.flatMap { [UInt8($0.count)] + $0 } + Quorum.push(keyCount)
      + [Quorum.checkMultisig]
  }

  /// Up to 16, a number has an opcode of its own.
  private static func push(_ number: Int) -> [UInt8] {
    number <= 16 ? [0x50 + UInt8(number)] : [1, UInt8(number)]
  }
}

extension Quorum {
  /// Nil for any other script.
  init?(script: Bytes) {
    guard let needed = (1...20).first(where: { script.starts(with: Quorum.push($0)) }) else {
      return nil
    }
    var (rest, keys): (Bytes, [[UInt8]]) = (script.dropFirst(Quorum.push(needed).count), [])
    while let size = rest.first.map(Int.init), size == 33 || size == 65, keys.count < 20 {
      keys.append(Array(rest.dropFirst().prefix(size)))
      rest = rest.dropFirst(1 + size)
    }
    self.init(needed: needed, keyCount: keys.count)
    guard needed <= keyCount, script.elementsEqual(self.script(keys: keys)) else { return nil }
  }
}
