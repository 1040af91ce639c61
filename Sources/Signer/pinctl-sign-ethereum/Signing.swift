import CommandLineKit
import Glibc
import JSONOutput
import Keystore
import PlainText
import Platform
import Sodium
import Transaction

/// Carries out a parsed command line, and returns what to print.
func run(_ invocation: Invocation) throws -> String {
  if let text = invocation.helpOrVersion { return text }
  if invocation.has(.manual) {
    let statuses = Failure.Result.allCases.map { ("\($0.exit.status)", $0.exit.meaning) }
    return CommandPath(program).manual(
      version: productVersion, sections: [("EXIT STATUS", [("0", "Done.")] + statuses)])
  }
  try invocation.allowOnlyOne(of: .address, .message)
  guard invocation.has(.address) == invocation.arguments.isEmpty else {
    throw UsageError(invocation.has(.address) ? "--address takes no FILE." : "Missing FILE.")
  }
  let paths = (try invocation.required(.keystore), try invocation.required(.passwordFile))
  let streams = (invocation.arguments + [paths.0, paths.1]).compactMap(Descriptor.number(in:))
  guard Set(streams).count == streams.count else {
    throw UsageError("FILE, the keystore and the password cannot share one stream.")
  }

  // All that can be refused is refused before the key is opened.
  let signable = try invocation.arguments.first.map { path in
    let file = TransactionFile(Array(try read(path, "FILE", limit: TransactionFile.sizeLimit)))
    return try invocation.has(.message) ? file.signableAsText() : file.signable()
  }
  let keystore = try Keystore(Array(try read(paths.0, "the keystore", limit: Keystore.sizeLimit)))
  let key = try keystore.open(
    with: try read(paths.1, "the password file", limit: Keystore.passwordLimit))
  if let sender = invocation.value(.sender), sender.lowercased() != key.address.text.lowercased() {
    throw Failure(
      .badInput,
      "Nothing was signed: the keystore now holds the key of another address, \(key.address.text).")
  }
  let (line, fields) =
    try signable.map { try sign($0, with: key) }
    ?? (key.address.text, ["address": .text(key.address.text)])
  guard invocation.has(.json) else { return line + "\n" }
  return try JSON.object(fields.merging(["result": .text("ok")]) { $1 }).encoded() + "\n"
}

private func sign(_ signable: Signable, with key: PrivateKey) throws -> (String, [String: JSON]) {
  if let sender = signable.sender, sender != key.address {
    throw Failure(
      .badInput,
      "Nothing was signed: its 'from' is \(sender.text), and the keystore is \(key.address.text).")
  }
  guard let (signature, parity) = key.sign(hash: signable.hash) else {
    throw Failure(.fault, "The signature did not verify, and is withheld. Check this machine.")
  }
  let signed = signable.signed(with: signature, parity: parity)
  let hash = signable.isTransaction ? Hash.keccak256(signed) : signable.hash
  let fields: [String: JSON] = [
    signable.isTransaction ? "transaction" : "signature": .text("0x" + signed.hex),
    "sender": .text(key.address.text), "hash": .text("0x" + hash.hex),
    "signing_hash": .text("0x" + signable.hash.hex),
  ]
  return ("0x" + signed.hex, fields)
}

/// Errors call the file by `name`, since what stands in for its path may be the password.
private func read(_ path: String, _ name: String, limit: Int) throws -> SecretBytes {
  do {
    let file =
      try Descriptor.number(in: path).map { Descriptor(borrowing: $0, name) }
      ?? Descriptor(open: path, name: name)
    guard !file.isTerminal else {
      throw Failure(.badInput, "Could not read \(name): it is a terminal, which would echo it.")
    }
    return try file.readToEnd(limit: limit)
  } catch is InputTooLong {
    throw Failure(.badInput, "Could not read \(name): it has more than \(byteSize(limit)).")
  } catch let error as SystemError where [ENOENT, ENOTDIR, EISDIR, EBADF].contains(error.code) {
    throw Failure(.badInput, error.message)
  }
}
