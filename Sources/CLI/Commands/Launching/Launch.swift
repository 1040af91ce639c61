import Glibc
import Platform
import Sodium
import Wallet
import WalletFormats

/// The command of `exec`, from the checks before the PIN until this process becomes it.
struct Launch {
  private let command: GivenCommand
  private let delivery: Signer.Delivery
  private var placeholders: Placeholders = Placeholders()
  /// The files that the placeholders name.
  private var files: [Descriptor] = []

  init(_ command: GivenCommand, delivery: Signer.Delivery) {
    self.command = command
    self.delivery = delivery
  }

  /// `furtherNames` are those of the secrets after the first.
  mutating func become(
    with handout: Handout, furtherNames: [String], from wallet: Wallet, in context: Context
  ) throws -> Never {
    context.input.releaseTerminal(keepingTypeAhead: true)
    context.printer.endPrompting()
    context.automaticBackup.catchUp()
    do {
      for (name, value) in zip(furtherNames, handout.values.dropFirst()) {
        try handOver(value, as: "{\(name)}")
      }
      try become(with: handout.values[0]) { context.printer.writeStatus(Report()) }
    } catch {
      Gate(of: wallet).takeBack(handout)
      throw error
    }
  }

  private mutating func become(with secret: SecretBytes, lastWords: () -> Void) throws -> Never {
    var (environment, entry) = (Process.environmentEntries, SecretBytes())
    var input: Descriptor?
    switch delivery {
    case .file(let placeholder): try handOver(secret, as: placeholder)
    case .standardInput: input = try secret.withBytes(Descriptor.sealedMemoryFile)
    case .variable(let name):
      entry = try secret.asVariable(name)
      environment.removeAll { $0.starts(with: "\(name)=".utf8) }
    }
    lastWords()
    do {
      try entry.withBytes { entry in
        try Process.replace(
          with: command.program,
          arguments: [command.ownName] + command.arguments.map(placeholders.filled),
          environment: environment, extraEntry: entry.isEmpty ? nil : entry.baseAddress,
          input: input, kept: files)
      }
    } catch let error as SystemError {
      throw Report(cannotRun: error.code)
    }
  }

  private mutating func handOver(_ secret: SecretBytes, as word: String) throws {
    let file = try secret.withBytes(Descriptor.sealedMemoryFile)
    files.append(file)
    placeholders.set(word, to: "/dev/fd/\(file.number)")
  }
}

extension SecretBytes {
  /// `NAME=value`, with a NUL at its end.
  func asVariable(_ name: String) throws -> SecretBytes {
    guard !contains(0) else {
      throw Report(
        because: .badValue, "The secret has a NUL byte, which no variable can hold.",
        hint: "Use {} or --stdin.")
    }
    let entry = SecretBytes("\(name)=".utf8)
    entry.append(contentsOf: self)
    entry.append(0)
    return entry
  }
}

extension Report {
  init(cannotRun code: Int32, hint: String = "Check the word after --. A script needs a #! line.") {
    self.init(
      outcome: .badInput, reason: .cannotRun,
      message: SystemError("run", "the command", code: code).message,
      hint: hint, ownExitStatus: code == ENOENT ? 127 : 126)
  }
}
