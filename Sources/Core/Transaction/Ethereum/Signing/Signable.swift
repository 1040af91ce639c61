import Sodium

/// What `pinctl-sign-ethereum` signs for a file. It comes from the decoder that made the preview, so the
/// two cannot differ. No key comes near this module.
package struct Signable {
  package let hash: [UInt8]
  /// Whom the file names as its sender.
  package let sender: EthereumAddress?
  /// Nil for a message.
  let transaction: UnsignedTransaction?

  package var isTransaction: Bool { transaction != nil }

  init(messageHash: [UInt8], from sender: EthereumAddress? = nil) {
    (hash, self.sender, transaction) = (messageHash, sender, nil)
  }

  init(_ transaction: UnsignedTransaction, from sender: EthereumAddress?) {
    (hash, self.sender, self.transaction) = (Hash.keccak256(transaction.bytes), sender, transaction)
  }

  /// The signed transaction, or a message's 65 bytes. `signature` is r and then s.
  package func signed(with signature: [UInt8], parity: Int) -> [UInt8] {
    transaction?.signed(with: signature, parity: parity) ?? signature + [27 + UInt8(parity)]
  }
}

/// Why a file is not signed. It never quotes the file, but for a field's plain name.
package struct Unsignable: Error {
  /// As in "it has no 'nonce'".
  package let reason: String

  init(_ reason: String) { self.reason = reason }

  init(missing name: String) { reason = "it has no '\(name)', and nothing is filled in" }
}

extension TransactionFile {
  /// As a transaction or an EIP-712 message. It throws `Unsignable` or `PastLimit`.
  package func signable() throws -> Signable {
    let decoded = try decodeWhole()
    guard let signable = decoded.signable else {
      throw Unsignable(
        decoded.meets == .text
          ? "it is neither a transaction nor an EIP-712 message. --message signs a text"
          : "it is not Ethereum's")
    }
    do { return try signable() } catch let error as Ambiguous { throw Unsignable(error.reason) }
  }

  /// As a text, by EIP-191.
  package func signableAsText() throws -> Signable {
    guard try decodeWhole().meets == .text else {
      throw Unsignable("the preview does not show it as a text. Leave out --message")
    }
    guard bytes.count != BigNumber.wordSize else {
      throw Unsignable("it has exactly 32 bytes, which a Safe takes as the approval of a hash")
    }
    let prefix = "\u{19}Ethereum Signed Message:\n\(bytes.count)"
    return Signable(messageHash: Hash.keccak256(Array(prefix.utf8) + bytes))
  }

  private func decodeWhole() throws -> Decoded {
    guard !bytes.isEmpty else { throw Unsignable("it is empty") }
    let decoded = try decode()
    guard decoded.meets == nil else { return decoded }
    let doubts = decoded.cautions.filter { [.ambiguous, .malformed, .notShown].contains($0.code) }
    let words = doubts.map { " (\($0.code.rawValue)). \($0.message.dropLast())" }
    throw Unsignable(text == nil ? "it is binary" : "it cannot be read whole" + (words.first ?? ""))
  }
}
