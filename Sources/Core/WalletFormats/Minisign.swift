import Sodium

/// Signs in minisign's prehashed format, with a key that follows from the wallet key alone.
package struct Minisign {
  /// `Ed`, an 8-byte key id, and the Ed25519 key.
  package static let publicKeySize: Int = 42

  private let key: SigningKey

  package init(walletKey: Key) { key = SigningKey(seed: walletKey.derive("pinctl signing")) }

  package var publicKey: [UInt8] { Array("Ed".utf8) + keyID + key.publicKey }

  /// What `minisign -p` reads.
  package static func publicKeyFile(_ publicKey: [UInt8]) -> String {
    "untrusted comment: minisign public key \(idText(in: publicKey))\n\(publicKey.base64)\n"
  }

  /// Whose signature a file says that it is. Nil if it is none.
  package static func keyID(inSignatureFile file: some Collection<UInt8>) -> String? {
    guard file.starts(with: "untrusted comment:".utf8),
      let line = file.split(whereSeparator: { $0 == 0x0a || $0 == 0x0d }).dropFirst().first,
      let bytes = [UInt8](base64: line), bytes.count == 74
    else { return nil }
    return idText(in: bytes)
  }

  /// Keys and signatures both have the id after two bytes.
  private static func idText(in bytes: [UInt8]) -> String {
    Array(bytes[2..<10].reversed()).hex.uppercased()
  }

  /// The trusted comment must be one line.
  package func signatureFile(for content: some Collection<UInt8>, trustedComment: String) -> String
  {
    let signature = key.signature(for: Digest.blake2b(content, size: 64))
    return """
      untrusted comment: confirmed with pinctl
      \((Array("ED".utf8) + keyID + signature).base64)
      trusted comment: \(trustedComment)
      \(key.signature(for: signature + trustedComment.utf8).base64)

      """
  }

  private var keyID: [UInt8] { Array(Digest.blake2b(key.publicKey).prefix(8)) }
}
