import CommandLineKit
import PlainText
import Platform
import Sodium
import Transaction
import WalletFormats

/// A signer that is a command of the owner's own.
struct OwnCommand: SignerProgram {
  /// Linux refuses an argument of this size or more.
  private static let argumentLimit: Int = 128 << 10

  let signer: Signer
  let command: Signer.Command

  /// For `signer set`.
  func checkArguments(_ messages: Messages) throws {
    try command.delivery.check(against: command.arguments, messages)
    guard mentions("{tx}") || mentions("{tx:text}") else {
      throw UsageError("A signer must get the transaction. Put {tx} or {tx:text} in its arguments.")
    }
    guard signer.rules.expected == [Expectation.psbt.rawValue] || !mayRunTextAsCode else {
      throw UsageError(
        "{tx:text} inside a script lets a hostile file run as code. Make it an argument of its own, or use {tx}."
      )
    }
  }

  func check(_ preview: Preview) throws { _ = try placeholders(for: preview) }

  func sign(_ preview: Preview, with secret: SecretBytes, errorOutput: Descriptor) throws
    -> SignerProcess.Result
  {
    var (process, placeholders) = (
      SignerProcess(of: signer, hiding: secret), try placeholders(for: preview)
    )
    func handOver(_ bytes: SecretBytes, as word: String) {
      placeholders.set(word, to: "/dev/fd/\(3 + process.files.count)")
      process.files.append(bytes)
    }
    if mentions("{tx}") { handOver(SecretBytes(preview.file.bytes), as: "{tx}") }
    switch command.delivery {
    case .file(let placeholder): handOver(secret, as: placeholder)
    case .standardInput: process.input = secret
    case .variable(let name):
      do { process.variable = try secret.asVariable(name) } catch {
        throw SignerProcess.NotStarted(cause: error)
      }
    }
    process.arguments = command.arguments.map(placeholders.filled)
    (process.folder, process.errorOutput) = (command.folder, errorOutput)
    process.sharesTerminal = true
    return try process.run()
  }

  private func mentions(_ word: String) -> Bool {
    Placeholders.isMentioned(word, in: command.arguments)
  }

  /// With `{tx:text}`, if the command has that.
  private func placeholders(for preview: Preview) throws -> Placeholders {
    func refusal(_ reason: String) -> Report {
      Report(
        because: .badFile, "The transaction cannot be {tx:text}: \(reason).",
        hint: "Use {tx}, which is a file. For Electrum, set the signer with --electrum.")
    }
    var placeholders = Placeholders()
    guard mentions("{tx:text}") else { return placeholders }
    guard let text = preview.argumentText else { throw refusal("it is binary") }
    placeholders.set("{tx:text}", to: text)
    let limit = OwnCommand.argumentLimit
    guard command.arguments.allSatisfy({ placeholders.filled(in: $0).count < limit }) else {
      throw refusal("an argument has less than \(byteSize(limit))")
    }
    let mayBeOptions = command.arguments.prefix { $0 != Array("--".utf8) }
    if text.utf8.first == UInt8(ascii: "-"),
      mayBeOptions.contains(where: { $0.starts(with: "{tx:text}".utf8) })
    {
      throw refusal("it starts with -, and the command would take it for an option")
    }
    return placeholders
  }

  /// JSON and text can hold anything, and in a shell's script that would run with the secret at hand. So
  /// `{tx:text}` must be a whole argument or an option's value, and not the script after `-c` or `-ec` itself.
  private var mayRunTextAsCode: Bool {
    let words = command.arguments.map { String(decoding: $0, as: UTF8.self) }
    return zip([""] + words, words).contains { before, word in
      guard word.contains("{tx:text}") else { return false }
      let name = word.hasSuffix("={tx:text}") ? word.dropLast("={tx:text}".count) : nil
      let isValue = word == "{tx:text}" || name?.allSatisfy { $0.isLetter || $0 == "-" } == true
      let flags = before.hasPrefix("-") && !before.hasPrefix("--") ? before : ""
      return !isValue || (flags.contains("c") && flags.count <= 6)
    }
  }
}
