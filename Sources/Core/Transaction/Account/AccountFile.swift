/// The accounts in a file that a wallet has exported. Each form's reader turns it into descriptors.
package struct AccountFile {
  /// An Electrum wallet's file has its transactions too.
  package static let sizeLimit: Int = 4 << 20
  /// For every form but JSON.
  private static let textLimit: Int = 64 << 10

  package private(set) var accounts: [Account] = []
  /// Nil if its keys do not say.
  package private(set) var isMainnet: Bool?
  private var derivations: Budget = Budget(Limit.keyDerivations, "keys to derive")

  package init(_ bytes: [UInt8]) throws(AccountFailure) {
    if let failure = ForeignFile.refusal(of: bytes) { throw failure }
    guard let text = String(textIn: bytes) else {
      throw AccountFailure("is not UTF-8 text", hint: "Save it as UTF-8, not as UTF-16.")
    }
    let entries = try AccountFile.entries(in: text)
    guard entries.count <= Limit.descriptors else {
      throw AccountFailure("has more than \(Limit.descriptors) descriptors")
    }
    var skipped: AccountFailure?
    for entry in entries {
      do {
        try add(entry)
      } catch {
        var failure =
          error as? AccountFailure
          ?? AccountFailure("has more than \(Limit.keyDerivations) keys to derive")
        failure.line = entry.line
        guard entry.mayBeUnsupported, failure.isUnsupported else { throw failure }
        skipped = failure
      }
    }
    guard !accounts.isEmpty else {
      throw skipped ?? AccountFailure("holds no key", hint: AccountFailure.forms)
    }
    let bareKeys = entries.filter(\.isBareKey).count
    guard bareKeys < 2 || Set(accounts.map(\.lock.rootKeys)).count == 1 else {
      throw AccountFailure("holds more than one key", hint: AccountFailure.cosigner.hint)
    }
  }

  /// The public part of a wallet's JSON, as an account file of its own.
  package static func descriptors(inWallet bytes: [UInt8]) throws(AccountFailure) -> [UInt8] {
    guard let entries = try jsonAccounts(in: String(textIn: bytes) ?? "") else { throw .notAKey }
    return Array(entries.map { $0.text + "\n" }.joined().utf8)
  }

  private static func entries(in text: String) throws(AccountFailure) -> [AccountEntry] {
    if let entries = try jsonAccounts(in: text) { return entries }
    guard text.utf8.count <= textLimit else {
      throw AccountFailure(
        "is no JSON, and is longer than the limit of 64 KiB", hint: AccountFailure.forms)
    }
    let lines = AccountLine.all(in: text)
    if let failure = ForeignFile.refusal(of: lines) { throw failure }
    if let entries = try bsmsAccount(in: lines) { return entries }
    return try coldcardMultisig(in: lines) ?? descriptorLines(in: lines)
  }

  private mutating func add(_ entry: AccountEntry) throws {
    for descriptor in try entry.descriptors() {
      for network in descriptor.keys.compactMap(\.isMainnet) {
        guard network == isMainnet ?? network else {
          throw AccountFailure("has keys of both mainnet and a test network")
        }
        isMainnet = network
      }
      let account = try descriptor.account(&derivations)
      try entry.checkFirstAddress(of: account)
      if let index = accounts.firstIndex(where: { $0.lock == account.lock }) {
        accounts[index].add(account.chains)
      } else {
        accounts.append(account)
      }
    }
  }
}

/// What a reader has found: a descriptor with or without its checksum, or a key alone.
struct AccountEntry {
  /// ASCII, without spaces.
  let text: String
  var line: Int?
  /// What the file says that its first address is.
  var firstAddress: String?
  /// Whether it is passed over if it has a form that pinctl does not read.
  var mayBeUnsupported: Bool = false

  var isBareKey: Bool { !text.contains("(") }

  func descriptors() throws(AccountFailure) -> [OutputDescriptor] {
    guard !isBareKey else { return try OutputDescriptor.all(forBareKey: text[...]) }
    // A private key is named as that, whatever else is wrong.
    guard !text.holdsPrivateKey else { throw .privateKey }
    return [try OutputDescriptor(try withoutChecksum())]
  }

  func withoutChecksum() throws(AccountFailure) -> Substring {
    let body = text.prefix { $0 != "#" }
    guard body.count == text.count || text == body + "#" + (DescriptorChecksum.of(body) ?? "")
    else {
      throw AccountFailure(
        "has a descriptor whose checksum is wrong",
        hint: "Export it again. If you edited it on purpose, take off the # and what follows.")
    }
    return body
  }

  fileprivate func checkFirstAddress(of account: Account) throws(AccountFailure) {
    guard let firstAddress else { return }
    let script = account.script(in: account.chains[0], at: 0)
    guard Network.allCases.contains(where: { script?.address(on: $0) == firstAddress }) else {
      throw AccountFailure(
        "names a first address that its keys do not give",
        hint: "It was altered or damaged. Do not pay to it, and export it again.")
    }
  }
}

extension String {
  var holdsPrivateKey: Bool {
    utf8.split { !$0.isLetterOrDigit }.contains {
      $0.count > 50 && KeyExpression.isPrivate(Substring($0))
    }
  }
}
