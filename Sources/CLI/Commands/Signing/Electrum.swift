import Platform
import Sodium
import Transaction
import WalletFormats

/// The signer of `--electrum`, for versions 4.3 to 4.8.
///
/// Each run gets a folder of its own with a copy of the wallet. So it works beside a daemon, loads none of
/// the user's plugins, and never writes to a file that a daemon has open. Electrum replaces an argument `?`
/// with a line of standard input, and `-` with the rest. That keeps the password out of the arguments, and
/// takes a PSBT of any length.
struct Electrum: BuiltInSigner {
  private static let walletSizeLimit: Int = 512 << 20
  /// What it prints for each `?`.
  private static let prompt: String = "Enter argument:"
  /// Version 4.3 hangs once it has said this.
  private static let lastWords: String = "This password does not decode this wallet."
  private static let wordsOfWrongPassword: [String] = [
    lastWords, "Incorrect password", "Invalid password", "has no password",
  ]

  let signer: Signer
  let wallet: String

  /// For before the PIN.
  static func refuseIfNoWallet(_ path: String, _ input: Input) throws {
    let file = try input.open(path, name: "the --electrum wallet")
    let content = try Input.limited("The wallet", to: walletSizeLimit, file.readToEnd)
    // A wallet is JSON, or base64 that starts so if it is encrypted as a whole.
    guard !content.starts(with: "QklFM".utf8) else { return }
    guard content.first == UInt8(ascii: "{") else {
      throw Report(
        because: .badFile, "The --electrum file is no Electrum wallet.",
        hint: "Electrum keeps its wallets in ~/.electrum/wallets.")
    }
    // Version 4.3 would take any password for a watching wallet.
    guard content.holds(SecretBytes(#""use_encryption": true"#.utf8)[...]) else {
      throw Report(
        because: .badFile, "The --electrum wallet has no password, or only watches.",
        hint: "Name the one that has the keys. 'electrum --offline password' gives it a password.")
    }
  }

  func tryPassword(_ secret: SecretBytes) throws -> Signer {
    try withCopy { copy in
      // It asks for the password only if the whole file is encrypted, and takes no option for it.
      let key = try run(["getmpk"], input: [("", secret)], in: copy, secret).lastLine
      // Only such a wallet has a Lightning key, which must not be written out in the clear.
      let isOneKey = ["zpub", "ypub", "vpub", "upub"].contains(where: key.hasPrefix)
      _ = try run(
        ["password", "--encrypt_file", "\(isOneKey)", "?", "-"],
        input: [("--new_password=", secret), ("--password=", secret)], in: copy, secret)
      var tried = signer
      guard signer.ownerFiles.account == nil else {
        if isOneKey { try requireAccount(toBeOf: key) }
        return tried
      }
      tried.ownerFiles.account = isOneKey ? Array(key.utf8) : try descriptors(in: copy)
      return tried
    }
  }

  func check(_ preview: Preview) throws {}

  func sign(_ preview: Preview, with secret: SecretBytes, errorOutput: Descriptor) throws
    -> SignerProcess.Result
  {
    let psbt = SecretBytes((preview.file.psbtInBase64 ?? "").utf8)
    let output = try withCopy {
      try run(
        ["signtransaction", "?", "-"], input: [("", psbt), ("--password=", secret)], in: $0, secret)
    }
    let line = output.split(separator: 0x0a).last ?? output[...]
    let signed = SecretBytes(line.trimmingPrefix(Electrum.prompt.utf8))
    signed.append("\n")
    switch SigningResult(of: preview.file, output: Array(signed)) {
    case .signed: return SignerProcess.Result(status: 0, output: signed, errors: SecretBytes())
    case .unchanged:
      throw Report(
        because: .programFailed, "Electrum added no signature.",
        hint: "The coins are not this wallet's, or it has signed already, or it only watches.")
    case .somethingElse:
      throw Report(
        because: .programFailed, "What Electrum printed is not this transaction, and is withheld.",
        hint: "Check that \(signer.program) is Electrum 4.3 or later.")
    }
  }

  /// Lends a folder in which the wallet is `wallet`.
  private func withCopy<Result>(_ body: (Folder) throws -> Result) throws -> Result {
    try Process.catchingInterrupts { try lendCopy(to: body) }
  }

  private func lendCopy<Result>(to body: (Folder) throws -> Result) throws -> Result {
    let temporary: TemporaryFolder
    do {
      // The caller's TMPDIR could be a folder in which another user swaps ours.
      temporary = try TemporaryFolder(prefix: "pinctl-electrum-", in: "/tmp")
    } catch {
      throw SignerProcess.NotStarted(cause: error)
    }
    let result = Swift.Result {
      do {
        let content = try Input.limited(
          "The wallet", to: Electrum.walletSizeLimit, Descriptor(open: wallet).readToEnd)
        try Descriptor.create(temporary.folder.path(of: "wallet")).write(content)
      } catch {
        throw SignerProcess.NotStarted(cause: error)
      }
      return try body(temporary.folder)
    }
    try temporary.remove()
    return try result.get()
  }

  /// Returns its output, and throws if it fails. Each part of `input` is a line.
  private func run(
    _ words: [String], input: [(start: String, rest: SecretBytes)], in folder: Folder,
    _ secret: SecretBytes
  ) throws -> SecretBytes {
    let network = signer.ownerFiles.network.flatMap { $0 == "mainnet" ? nil : ["--" + $0] } ?? []
    let place = ["--offline", "--dir", folder.path, "--wallet", folder.path(of: "wallet")]
    var process = SignerProcess(of: signer, hiding: secret)
    process.arguments = ([words[0]] + place + network + words.dropFirst()).map { Array($0.utf8) }
    for (index, part) in input.enumerated() {
      process.input.append((index > 0 ? "\n" : "") + part.start)
      process.input.append(contentsOf: part.rest)
    }
    (process.folder, process.lastWords) = (folder.path, Electrum.lastWords)
    let result = try process.run()
    guard result.status != 0 else { return result.output }

    let printed = [result.errors, result.output]
    let words = Electrum.wordsOfWrongPassword.map { SecretBytes($0.utf8)[...] }
    if printed.contains(where: { words.contains(where: $0.holds) }) {
      throw Report(
        because: .programFailed,
        "The stored password does not open \(wallet). The PIN is not at fault.",
        hint: "Store the wallet's own with 'pinctl secret set \(signer.name) --force'.")
    }
    let said = printed.map { SecretMask(secret).covering($0).lastLine }
    throw Report(
      because: .programFailed,
      "Electrum failed with status \(result.status): \(said.first { !$0.isEmpty } ?? "")",
      hint:
        "It ran for \(signer.ownerFiles.network ?? "mainnet"). If the wallet is of another network, "
        + "give --network to 'pinctl signer set'.")
  }

  private func requireAccount(toBeOf key: String) throws {
    var own = signer.ownerFiles
    own.account = Array(key.utf8)
    let firstAddresses = try [own, signer.ownerFiles].map(OwnerFacts.init).map { facts in
      (facts.accounts?.accounts ?? []).flatMap {
        $0.addresses(forChange: false, at: 0..<1, on: facts.network)?.map(\.address) ?? []
      }
    }
    guard Set(firstAddresses[0]).isDisjoint(with: firstAddresses[1]) else { return }
    throw Report(
      because: .badFile, "The account is not that of the Electrum wallet.",
      hint: "Leave out --account: --electrum takes it from the wallet.")
  }

  /// One key says neither a multisig's cosigners, nor whether an xpub is one of several.
  private func descriptors(in copy: Folder) throws -> [UInt8] {
    let hint = "Give the wallet's public keys with --account too."
    do {
      let file = try Descriptor(open: copy.path(of: "wallet"))
      return try AccountFile.descriptors(
        inWallet: Array(try file.readToEnd(limit: AccountFile.sizeLimit)))
    } catch let error as AccountFailure {
      throw Report(because: .badFile, "The --electrum file \(error.fault).", hint: hint)
    } catch is InputTooLong {
      throw Report(
        because: .badFile, "The --electrum file is too large to take its keys from.", hint: hint)
    }
  }
}
