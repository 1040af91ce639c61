import Sodium

/// A transaction inside a text, in a form or a wrapping that pinctl does not decode. A signer, or the
/// script before it, may take it out. As mere text it would have no warning.
enum Stowaway: String {
  case psbt = "a PSBT among other text"
  case rawBitcoin = "a raw Bitcoin transaction"
  case ethereum = "an Ethereum transaction that is signed, padded or among other text"
  case authorization = "an authorization that hands an account to a contract"
  case qrCode = "a transaction in the form of a QR code"
  case tooMuch = "more than the 4 MiB that pinctl searches"
  case base43 = "more base43 than pinctl reads"
  case jsonPayment = "a payment or a call inside other JSON"
  case jsonMessage = "an EIP-712 message inside other JSON"

  /// The shortest transaction, an Ethereum one that creates a contract, has more.
  private static let leastBytes: Int = 7
  private static let digestSizes: Set<Int> = [16, 20, 28, 32, 48, 64]
  /// The starts of Blockchain Commons' UR and of BBQr, which signers with a camera read.
  private static let qrStarts: [[UInt8]] =
    (["ur:crypto-psbt/", "ur:psbt/", "ur:eth-sign-request/"]
    + ["b$hp", "b$ht", "b$2p", "b$2t", "b$zp", "b$zt"]).map { Array($0.utf8) }

  var caution: Caution {
    Caution(.notShown, "This text holds \(rawValue). That is not decoded, and may move money.")
  }

  static func find(in text: String) -> Stowaway? {
    guard text.utf8.count <= Limit.textBytes else { return .tooMuch }
    let bytes = Array(text.utf8)
    let unwrapped = bytes.filter { (0x21...0x7e).contains($0) }
    return markedForm(in: unwrapped) ?? hexadecimal(in: bytes) ?? base43(in: bytes)
  }

  /// Forms that tell themselves by their start. Prose may name that start, so much must follow it.
  private static func markedForm(in text: [UInt8]) -> Stowaway? {
    let psbtStart = Array("cHNidP8".utf8)
    let isEncoded = { (byte: UInt8) in
      byte.isLetterOrDigit || "+/\\-".utf8.contains(byte)
    }
    for index in text.indices.dropLast(60) {
      switch Unicode.Scalar(text[index]) {
      case "c" where text[index...].starts(with: psbtStart):
        if text[index...].prefix(60).allSatisfy(isEncoded) { return .psbt }
      case "u" where text[index + 2] == UInt8(ascii: ":"),
        "U" where text[index + 2] == UInt8(ascii: ":"),
        "B" where text[index + 1] == UInt8(ascii: "$"):
        let start = text[index...].prefix(60)
        let isMarked = qrStarts.contains { start.lazy.map { $0 | 0x20 }.starts(with: $0) }
        if isMarked, start.dropFirst(3).allSatisfy(isEncoded) { return .qrCode }
      default: continue
      }
    }
    return nil
  }

  /// Each hexadecimal word, and each run of them with only spaces and line ends between.
  private static func hexadecimal(in text: [UInt8]) -> Stowaway? {
    var (run, wordsInRun): ([UInt8], Int) = ([], 0)
    var rest = text[...]
    while !rest.isEmpty {
      let word = rest.prefix(while: \.isLetterOrDigit)
      let gap = rest.dropFirst(word.count).prefix { !$0.isLetterOrDigit }
      rest = rest.dropFirst(word.count + gap.count)
      let hasPrefix =
        word.first == UInt8(ascii: "0") && (word.dropFirst().first ?? 0) | 0x20 == 0x78
      let digits = word.dropFirst(hasPrefix ? 2 : 0)
      let isHex = digits.allSatisfy(\.isHexDigit)
      if isHex {
        if let found = transaction(inHex: digits) { return found }
        run += digits
        wordsInRun += 1
      }
      if !isHex || rest.isEmpty || gap.contains(where: { (0x21...0x7e).contains($0) }) {
        if wordsInRun > 1, let found = transaction(inHex: run[...]) { return found }
        run.removeAll(keepingCapacity: true)
        wordsInRun = 0
      }
    }
    return nil
  }

  private static func base43(in text: [UInt8]) -> Stowaway? {
    var charactersLeft = Limit.base43Characters
    var rest = text[...]
    while !rest.isEmpty {
      let word = rest.prefix(while: Base43.isDigit)
      rest = rest.dropFirst(word.count + 1)
      guard word.count >= 80, !word.allSatisfy(\.isHexDigit) else { continue }
      charactersLeft -= word.count
      guard charactersLeft >= 0 else { return .base43 }
      if let found = Base43.decode(word).flatMap(bitcoinTransaction) { return found }
    }
    return nil
  }

  private static func transaction(inHex digits: Bytes) -> Stowaway? {
    // A digit too many is no reason to overlook it.
    guard digits.count >= 2 * leastBytes,
      let bytes = [UInt8](hex: digits.dropLast(digits.count % 2))
    else { return nil }
    if isAuthorization(bytes) { return .authorization }
    return bitcoinTransaction(in: bytes) ?? (isEthereum(bytes) ? .ethereum : nil)
  }

  /// What EIP-7702 has an account sign: the byte 5, and a list of a chain, an address and a nonce.
  private static func isAuthorization(_ bytes: [UInt8]) -> Bool {
    var cursor = ByteCursor(bytes.dropFirst())
    guard bytes[0] == 5, let fields = RLP.leadingItems(lenientlyFrom: &cursor) else { return false }
    return fields.count == 3 && fields[1].payload.count == EthereumAddress.size
  }

  private static func bitcoinTransaction(in bytes: [UInt8]) -> Stowaway? {
    // The second is the partial transaction of Electrum before version 4.
    if bytes.starts(with: PSBT.magic) || bytes.starts(with: "EPTF".utf8) { return .psbt }
    // A version, one input, one output and a locktime take 60 bytes.
    guard bytes.count >= 60, let raw = try? RawTransaction(bytes[...], mayHaveWitnesses: true)
    else { return nil }
    return raw.inputs.isEmpty || raw.outputs.isEmpty ? nil : .rawBitcoin
  }

  /// Whether it has the shape of a transaction of any type, in RLP however padded.
  private static func isEthereum(_ bytes: [UInt8]) -> Bool {
    let type = bytes[0] < 0x80 ? bytes[0] : 0
    var cursor = ByteCursor(bytes.dropFirst(bytes[0] < 0x80 ? 1 : 0))
    guard cursor.rest.first ?? 0 >= 0xc0, var fields = RLP.leadingItems(lenientlyFrom: &cursor)
    else { return false }
    // A blob transaction travels in a list with its blobs.
    if type == 3, let body = fields.first, body.isList {
      var inner = ByteCursor(body.encoded)
      fields = RLP.leadingItems(lenientlyFrom: &inner) ?? []
    }
    // Chance gives one digest in some thousands a part of the shape, so those must have all of it.
    let isDigestSized = digestSizes.contains(bytes.count)
    let recipient = type == 0 ? 3 : type == 1 ? 4 : 5
    guard fields.count >= recipient + 3, !fields[...(recipient + 2)].contains(where: \.isList),
      cursor.rest.isEmpty || !isDigestSized
    else { return false }
    let size = fields[recipient].payload.count
    return size == EthereumAddress.size || (size == 0 && cursor.rest.isEmpty && !isDigestSized)
  }
}

extension UInt8 {
  var isLetterOrDigit: Bool { (0x30...0x39).contains(self) || (0x61...0x7a).contains(self | 0x20) }
  var isHexDigit: Bool { (0x30...0x39).contains(self) || (0x61...0x66).contains(self | 0x20) }
}
