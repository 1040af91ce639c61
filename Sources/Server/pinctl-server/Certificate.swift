import CMicrohttpd
import PinServer
import PlainText
import Platform
import Sodium

/// A certificate chain and its key, known to parse and to belong together.
final class Certificate {
  private static let sizeLimit: Int = 1 << 20

  /// NUL-terminated PEM.
  let chain: SecretBytes
  let key: SecretBytes
  private(set) var credentials: gnutls_certificate_credentials_t?

  init(chainPath: String, keyPath: String) throws {
    (chain, key) = (try Certificate.read(chainPath), try Certificate.read(keyPath))
    let status = chain.withBytes { chain in
      key.withBytes { key in tls_load(&credentials, chain.baseAddress, key.baseAddress) }
    }
    guard status >= 0 else {
      throw ServerError(
        "Check that --cert and --key are PEM, and belong together. GnuTLS says: "
          + String(cString: gnutls_strerror(status)), exitStatus: 65)
    }
  }

  deinit {
    if let credentials { gnutls_certificate_free_credentials(credentials) }
  }

  private static func read(_ path: String) throws -> SecretBytes {
    do {
      let text = try Descriptor(open: path).readToEnd(limit: sizeLimit)
      text.append(0)
      return text
    } catch is InputTooLong {
      throw ServerError(
        "The --cert or --key file is longer than the limit of \(byteSize(sizeLimit)).")
    }
  }
}
