/// Why an account file is refused. It never quotes the file, which may hold a private key by mistake.
package struct AccountFailure: Error, Equatable {
  /// A sentence about the file, without its subject: "holds a private key".
  package let fault: String
  package let hint: String
  package var line: Int?
  /// Whether the descriptor may be sound, and is of a form that pinctl does not read.
  private(set) var isUnsupported: Bool = false

  init(_ fault: String, hint: String = "Export the wallet's descriptor again.") {
    (self.fault, self.hint) = (fault, hint)
  }

  static let notAKey: AccountFailure = AccountFailure(
    "has something that is neither a public key nor a descriptor", hint: forms)
  static let mistypedKey: AccountFailure = AccountFailure("has a key that is mistyped or cut off")
  static let privateKey: AccountFailure = AccountFailure(
    "holds a private key",
    hint: "pinctl needs only the public one. Export that, or use a watching wallet.")
  static let badPath: AccountFailure = AccountFailure("has a key whose path or origin is malformed")
  static let malformed: AccountFailure = AccountFailure(
    "has a descriptor that is malformed or cut off")
  static let cosigner: AccountFailure = AccountFailure(
    "has the keys of a multisig's cosigners, but not its policy",
    hint: "Export the whole wallet's descriptor, or its setup file.")

  static let forms: String =
    "It takes an extended public key, descriptors, BSMS, or the export of Bitcoin Core, Specter, Caravan, Coldcard or Electrum."

  static func unsupported(_ what: String) -> AccountFailure {
    var failure = AccountFailure(
      "has \(what), which pinctl does not read",
      hint:
        "It reads pkh, wpkh, sh(wpkh) and tr of one key, and multi or sortedmulti in sh, wsh or sh(wsh)."
    )
    failure.isUnsupported = true
    return failure
  }

  static func seems(toBe what: String, hint: String = forms) -> AccountFailure {
    AccountFailure("seems to be \(what)", hint: hint)
  }
}
