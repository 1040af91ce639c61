import PlainText

/// The owner's payees, by which a preview names an address or warns of it.
package struct PayeeBook {
  /// Wallets shorten an address to its two ends, so a forger matches those. With so many characters in
  /// all, and two at each end, one honest address in 5,000 is taken for one of a thousand payees.
  private static let alikeCharacters: Int = 6

  private var names: [String: String] = [:]
  private var byEnds: [[UInt8]: [String]] = [:]
  private var isKnown: Bool = true

  /// For a wallet whose payees cannot be read, which is not one that has none.
  package static var unknown: PayeeBook {
    var book = PayeeBook()
    book.isKnown = false
    return book
  }

  package init(_ payees: [(name: String, address: String)] = []) {
    for (name, address) in payees {
      names[address] = name
      byEnds[PayeeBook.ends(of: address), default: []].append(address)
    }
  }

  subscript(address: String?) -> String? { address.flatMap { names[$0] } }

  /// What stands beside an address.
  func remark(on address: String?) -> String? {
    if let name = self[address] { return "your payee '\(name.visible)'" }
    return address.map(hasLookAlike) == true ? "a LOOK-ALIKE of a payee" : nil
  }

  package func hasLookAlike(of address: String) -> Bool {
    caution(for: address)?.code == .lookAlike
  }

  /// For an address that gets something. Nil if it is a payee's, or if there are none.
  func caution(for address: String) -> Caution? {
    guard isKnown else {
      return Caution(
        .payeesUnknown,
        "Your payees cannot be read, so a look-alike would not show. 'pinctl payee list' renews them."
      )
    }
    guard !names.isEmpty, names[address] == nil else { return nil }
    let body = PayeeBook.body(of: address)
    let isAlike = byEnds[PayeeBook.ends(of: address), default: []].contains { known in
      let other = PayeeBook.body(of: known)
      let start = zip(body, other).prefix { $0 == $1 }.count
      let end = zip(body.reversed(), other.reversed()).prefix { $0 == $1 }.count
      return start + end >= PayeeBook.alikeCharacters
    }
    return isAlike
      ? Caution(.lookAlike, "An address begins and ends like one of your payees, and IS NOT it.")
      : Caution(.newPayee, "An address is not among your payees. Check all of it.")
  }

  /// Without the start that all addresses of its kind share, and in one case.
  private static func body(of address: String) -> [UInt8] {
    let shared = ["0x": 2, "bc1": 4, "tb1": 4, "bcrt1": 6].first { address.hasPrefix($0.key) }
    return address.utf8.dropFirst(shared?.value ?? 1).map { $0 | 0x20 }
  }

  private static func ends(of address: String) -> [UInt8] {
    let body = body(of: address)
    return Array(body.prefix(2) + body.suffix(2))
  }
}

/// An address of either chain as somebody typed or pasted it.
package struct CheckedAddress {
  /// As a preview spells it.
  package let text: String
  /// False for one of Ethereum in a single case, in which a typo does not show.
  package let hasChecksum: Bool

  package init(_ given: String) throws(Unreadable) {
    let typed = try CheckedAddress.address(inURI: given) ?? given
    if typed.contains("."), !typed.hasPrefix("0x"), typed.last?.isLetter == true,
      !typed.contains(":")
    {
      throw Unreadable("is a name, and pinctl resolves none")
    }
    let armour = Armour(typed)
    let plain = String(decoding: armour.characters.prefix(100), as: UTF8.self)
    if let extra = CheckedAddress.extra(in: armour.characters) { throw Unreadable("has \(extra)") }
    let isEthereum = typed.unicodeScalars.lazy.filter { !Armour.isSpace($0) }.first == "0"
    if isEthereum {
      guard let address = JSONValue.string("0x" + plain).uncheckedAddress else {
        throw Unreadable("is not 0x and 40 hexadecimal digits")
      }
      guard address.fitsChecksum(in: "0x" + plain) else {
        throw Unreadable("has a wrong checksum in the case of its letters")
      }
      guard !address.isZero else { throw Unreadable("is the zero address") }
      (text, hasChecksum) = (
        address.text, plain != plain.lowercased() && plain != plain.uppercased()
      )
    } else {
      let candidates = [Base58Check.script(of: plain), Bech32.script(of: plain)].compactMap { $0 }
      let spellings = candidates.flatMap { script in Network.allCases.compactMap(script.address) }
      // Writing it out again checks its checksum, its prefix and its padding at once.
      let isIt = { (spelling: String) in
        spelling == plain || (spelling == spelling.lowercased() && spelling.uppercased() == plain)
      }
      guard let found = spellings.first(where: isIt) else {
        throw Unreadable("is of neither Bitcoin nor Ethereum, or has a typo")
      }
      (text, hasChecksum) = (found, true)
    }
  }

  /// By BIP 21 or EIP-681. Nil for anything else.
  private static func address(inURI text: String) throws(Unreadable) -> String? {
    let parts = text.drop(while: \.isWhitespace).split(separator: ":", maxSplits: 1)
    guard parts.count == 2, ["bitcoin", "ethereum"].contains(parts[0].lowercased()) else {
      return nil
    }
    let target = parts[1].prefix { $0 != "?" }
    guard !target.contains("/") else {
      throw Unreadable(
        "is a request for a call, whose first address is a contract and not who is paid")
    }
    return String(target.trimmingPrefix("pay-").prefix { $0 != "@" })
  }

  /// What was copied along with an address. Its owner would look for a typo in vain.
  private static func extra(in characters: ArraySlice<UInt8>) -> String? {
    if characters.contains(UInt8(ascii: ":")) { return "a prefix, such as 'eth:'" }
    let letters: [Character] = characters.map { Character(Unicode.Scalar($0)) }
    if !letters.allSatisfy(\.isASCII) { return "an invisible character, or one outside ASCII" }
    return letters.contains(where: \.isPunctuation) ? "quotes or other punctuation" : nil
  }
}

extension Base58Check {
  fileprivate static func script(of address: String) -> Script? {
    guard let payload = decode(address[...]), payload.count == 21 else { return nil }
    return [0x00, 0x6f].contains(payload[0]) ? .keyHash(payload[1...]) : .scriptHash(payload[1...])
  }
}

extension Bech32 {
  /// Nothing is checked here but its shape.
  fileprivate static func script(of address: String) -> Script? {
    let data = address.lowercased().utf8.reversed().prefix { $0 != UInt8(ascii: "1") }.reversed()
    let symbols = data.dropLast(6).compactMap(BCHCode.alphabet.firstIndex)
    guard let version = symbols.first, version <= 16 else { return nil }
    var (program, pending, pendingBits): ([UInt8], Int, Int) = ([], 0, 0)
    for symbol in symbols.dropFirst() {
      (pending, pendingBits) = ((pending << 5 | symbol) & 0xfff, pendingBits + 5)
      guard pendingBits >= 8 else { continue }
      pendingBits -= 8
      program.append(UInt8(pending >> pendingBits & 0xff))
    }
    return Script(
      ([version == 0 ? 0 : 0x50 + UInt8(version), UInt8(program.count)] + program)[...])
  }
}
