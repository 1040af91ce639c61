import CBotan
import SecretText
import Sodium
import Transaction

/// It never quotes the file.
package enum KeystoreError: Error, Equatable {
  /// With what is wrong, as in "has no 'mac'".
  case unreadable(String)
  case wrongPassword
  case outOfMemory
}

/// A key under a password, by version 3 of the Web3 Secret Storage Definition.
package struct Keystore {
  package static let sizeLimit: Int = 64 << 10
  /// Botan 2 refuses an HMAC key that is longer than this.
  package static let passwordLimit: Int = 4 << 10
  private static let blockSize: Int = 16

  let derivation: Derivation
  private let iv: [UInt8]
  private let ciphertext: [UInt8]
  private let mac: [UInt8]
  /// Foundry writes none.
  private let statedAddress: [UInt8]?

  package init(_ bytes: [UInt8]) throws(KeystoreError) {
    let file: JSONValue?
    do {
      file = try JSONValue(text: String(textIn: bytes) ?? "")
    } catch {
      throw .unreadable("is JSON that programs read differently: \(error.reason)")
    }
    guard let file else { throw .unreadable("is not whole JSON in UTF-8") }
    // ethers writes the name with a capital.
    guard let crypto = file["crypto"] ?? file["Crypto"] else {
      throw .unreadable("has no 'crypto', and so is no keystore")
    }
    guard file["version"]?.wholeNumberText == "3" else { throw .unreadable("is not of version 3") }
    guard crypto["cipher"]?.ascii == "aes-128-ctr" else {
      throw .unreadable("has another cipher than aes-128-ctr")
    }
    derivation = try Derivation(crypto)
    // Some writers have dropped leading zeros: eth-account's from the IV, and geth's from the key.
    let counter = try crypto["cipherparams"].bytes("iv", size: 1...Keystore.blockSize)
    iv = repeatElement(0, count: Keystore.blockSize - counter.count) + counter
    ciphertext = try Optional(crypto).bytes("ciphertext", size: 30...PrivateKey.size)
    mac = try Optional(crypto).bytes("mac", size: 32...32)
    statedAddress = try? Optional(file).bytes("address", size: 20...20)
  }

  package func open(with password: SecretBytes) throws(KeystoreError) -> PrivateKey {
    for spelling in Keystore.spellings(of: password) {
      let derived = try derivation.key(from: spelling)
      let authenticated = SecretBytes(derived.dropFirst(Keystore.blockSize))
      authenticated.append(contentsOf: ciphertext)
      guard SecretBytes(Hash.keccak256(authenticated)) == SecretBytes(mac) else { continue }
      guard let key = PrivateKey(decrypt(with: derived)) else {
        throw .unreadable("holds no valid key")
      }
      // The MAC leaves out the IV, so a damaged one would yield another key without a word.
      guard statedAddress ?? key.address.bytes == key.address.bytes else {
        throw .unreadable("is damaged: its key is not that of its 'address'")
      }
      return key
    }
    throw .wrongPassword
  }

  /// The writers differ in what they made of a password's file: geth takes its first line, Foundry drops
  /// all spaces at its end, and ethers normalises. Each that differs costs one more derivation.
  private static func spellings(of password: SecretBytes) -> [SecretBytes] {
    let text = password.droppingByteOrderMark()
    let (line, first) = (SecretBytes(text), SecretBytes(text.prefix { $0 != 0x0a }))
    line.dropLineEnd()
    if first.last == 0x0d { first.truncate(to: first.count - 1) }
    var end = 0
    let isText = text.forEachScalar { if !$0.properties.isWhitespace { end = $1.upperBound } }
    let all = [
      line, password, first, isText ? SecretBytes(text.prefix(end)) : nil, line.normalized(),
    ]
    return all.compactMap { $0 }.filter { $0.count <= passwordLimit }
      .reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
  }

  private func decrypt(with derived: SecretBytes) -> SecretBytes {
    var cipher: botan_cipher_t?
    defer { botan_cipher_destroy(cipher) }
    let key = SecretBytes(repeatElement(0, count: PrivateKey.size - ciphertext.count))
    key.append(upTo: ciphertext.count) { room in
      var (written, consumed) = (0, 0)
      let statuses = [
        botan_cipher_init(&cipher, "CTR-BE(AES-128)", UInt32(BOTAN_CIPHER_INIT_FLAG_DECRYPT)),
        derived.withBytes { botan_cipher_set_key(cipher, $0.baseAddress, Keystore.blockSize) },
        botan_cipher_start(cipher, iv, iv.count),
        botan_cipher_update(
          cipher, UInt32(BOTAN_CIPHER_UPDATE_FLAG_FINAL), room.baseAddress, room.count, &written,
          ciphertext, ciphertext.count, &consumed),
      ]
      precondition(statuses == [0, 0, 0, 0] && written == room.count, "Botan lacks AES-CTR")
      return written
    }
    return key
  }
}

extension JSONValue? {
  /// From hexadecimal, with or without `0x`.
  func bytes(_ name: String, size: ClosedRange<Int>) throws(KeystoreError) -> [UInt8] {
    guard let text = self?[name]?.ascii,
      let bytes = [UInt8](hex: text.utf8.dropFirst(text.hasPrefix("0x") ? 2 : 0)),
      size.contains(bytes.count)
    else { throw .unreadable("has no valid '\(name)'") }
    return bytes
  }
}
