import Sodium

/// What a file that is up for approval says. Decoding is pure: it has no key, no network and no state.
package enum Transaction {
  case psbt(Payment)
  /// It starts as a PSBT and breaks the format, so nothing of it can be trusted.
  case malformedPSBT(reason: String)
  /// `undecoded` is the file's text, if that has fields which the decoded form leaves out.
  case ethereum(EthereumTransaction, undecoded: String?)
  /// `ambiguity` says how two readers of this JSON could differ, if they could.
  case text(String, ambiguity: String?)
  case binary

  /// `network` and `account` matter only to a PSBT, which names no network and cannot prove its change.
  package init(_ bytes: [UInt8], network: Network = .mainnet, account: Account? = nil) {
    let text = Transaction.text(of: bytes)
    let armour = text.map(Armour.init)
    do throws(Malformed) {
      if let psbt = bytes.starts(with: PSBT.magic) ? bytes : try armour?.psbt() {
        self = .psbt(try Payment(try PSBT(psbt), network: network, account: account))
        return
      }
    } catch {
      self = .malformedPSBT(reason: error.reason)
      return
    }

    if let transaction = EthereumTransaction(unsignedRLP: armour?.hexadecimal ?? bytes) {
      self = .ethereum(transaction, undecoded: nil)
    } else if let text {
      self.init(text: text)
    } else {
      self = .binary
    }
  }

  private init(text: String) {
    do throws(Ambiguous) {
      guard let object = try JSONValue.object(in: text) else {
        // A lenient reader would sign this, and as mere text it would have no warning.
        if ["{", "\"to\"", "\"0x"].allSatisfy({ text.utf8.contains($0.utf8) }) {
          throw Ambiguous("it looks like a transaction, and is not one strict JSON object")
        }
        self = .text(text, ambiguity: nil)
        return
      }
      if let read = try EthereumJSON(object) {
        self = .ethereum(read.transaction, undecoded: read.hasOtherFields ? text : nil)
      } else if EthereumJSON.wrapsCall(.object(object)) {
        throw Ambiguous("a call to a contract is wrapped inside it")
      } else {
        self = .text(text, ambiguity: nil)
      }
    } catch {
      self = .text(text, ambiguity: error.reason)
    }
  }

  /// Nil unless the bytes are UTF-8 without a NUL.
  package static func text(of bytes: [UInt8]) -> String? {
    bytes.contains(0) ? nil : String(validating: bytes, as: UTF8.self)
  }

  /// The bytes as one argument of a command: their text, or base64 for a binary PSBT.
  package static func argumentText(of bytes: [UInt8]) -> String? {
    bytes.starts(with: PSBT.magic) ? bytes.base64 : text(of: bytes)
  }

  package var kind: String {
    switch self {
    case .psbt, .malformedPSBT: "psbt"
    case .ethereum: "ethereum"
    case .text: "text"
    case .binary: "binary"
    }
  }
}

/// A reason never quotes the file, so it is safe to print.
struct Malformed: Error {
  let reason: String

  init(_ reason: String) { self.reason = reason }
}

/// The same for JSON that two readers could take differently.
struct Ambiguous: Error {
  let reason: String

  init(_ reason: String) { self.reason = reason }
}
