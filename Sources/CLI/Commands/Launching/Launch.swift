import CommandLineKit
import Glibc
import PlainText
import Platform
import Sodium
import Transaction
import Wallet
import WalletFormats

/// A command that is to get a secret, from the checks before the PIN until this process becomes it.
struct Launch {
  /// Linux refuses an argument of this size or more.
  private static let argumentLimit: Int = 128 << 10

  /// The path that runs.
  let program: String
  /// What the program is told that it is called.
  private let ownName: [UInt8]
  /// Those after its name, byte for byte.
  let arguments: [[UInt8]]
  let delivery: Signer.Delivery
  private var environment: [[UInt8]] = Process.environmentEntries
  /// Nil if it stays in the caller's, and keeps the caller's standard input too.
  private var folder: String?
  /// The words in its arguments that could be placeholders.
  private let mentioned: Set<ArraySlice<UInt8>>
  private var placeholders: Placeholders = Placeholders()
  /// The files that the placeholders name.
  private var files: [Descriptor] = []

  init(program: String, ownName: [UInt8], arguments: [[UInt8]], delivery: Signer.Delivery) {
    self.program = program
    self.ownName = ownName
    self.arguments = arguments
    self.delivery = delivery
    mentioned = Set(arguments.flatMap(Placeholders.words))
  }

  /// It takes nothing from the caller, who may be trusted less than the owner who set it.
  init(_ signer: Signer) throws {
    self.init(
      program: signer.program, ownName: Array(signer.program.utf8), arguments: signer.arguments,
      delivery: signer.delivery)
    let variables = ["PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8", "HOME=" + signer.home]
    (environment, folder) = (variables.map { Array($0.utf8) }, signer.folder)
    let hint = "Put it back, or set the signer again."
    guard Path.isFolder(signer.folder) else {
      throw Report(.badInput, "The signer's folder \(signer.folder) is not there.", hint: hint)
    }
    guard Path.isExecutable(program) else {
      throw Launch.cannotRun(Path.information(program) == nil ? ENOENT : EACCES, hint: hint)
    }
  }

  func mentions(_ word: String) -> Bool { mentioned.contains(Array(word.utf8)[...]) }

  var handover: Use.Handover {
    guard mentions("{tx}") || mentions("{tx:text}") else { return .nothing }
    let own = (try? Process.executablePath()).map { Folder(containing: $0) }
    let isOwnSigner = own.map { Path.isSameFile(program, $0.path(of: "pinctl-sign-ethereum")) }
    return isOwnSigner == true ? .fileToOwnSigner : .file
  }

  /// Call before the PIN is asked for.
  mutating func take(_ approval: Approval) throws {
    if mentions("{tx}") { try approval.file.bytes.withUnsafeBytes { try handOver($0, as: "{tx}") } }
    if mentions("{tx:text}") { try setText(of: approval.preview) }
  }

  /// `furtherNames` are those of the secrets after the first.
  mutating func become(
    with released: Released, furtherNames: [String] = [], from wallet: Wallet, in context: Context
  ) throws -> Never {
    context.input.releaseTerminal(keepingTypeAhead: true)
    context.printer.endPrompting()
    do {
      for (name, value) in zip(furtherNames, released.values.dropFirst()) {
        try value.withBytes { try handOver($0, as: "{\(name)}") }
      }
      try become(with: released.values[0])
    } catch {
      wallet.takeBack(released)
      throw error
    }
  }

  static func cannotRun(
    _ code: Int32, hint: String = "Check the word after --. A script needs a #! line."
  ) -> Report {
    Report(
      outcome: .badInput, message: SystemError("run", "the command", code: code).message,
      hint: hint,
      ownExitStatus: code == ENOENT ? 127 : 126)
  }

  private mutating func become(with secret: SecretBytes) throws -> Never {
    var input = folder == nil ? nil : try Descriptor(open: "/dev/null")
    let entry = SecretBytes()
    switch delivery {
    case .file(let placeholder): try secret.withBytes { try handOver($0, as: placeholder) }
    case .standardInput: input = try secret.withBytes(Descriptor.sealedMemoryFile)
    case .variable(let name):
      guard !secret.contains(0) else {
        throw Report(
          .badInput, "The secret has a NUL byte, which no variable can hold.",
          hint: "Use {} or --stdin.")
      }
      environment.removeAll { $0.starts(with: "\(name)=".utf8) }
      entry.append("\(name)=")
      entry.append(contentsOf: secret)
      entry.append(0)
    }
    if let folder { try systemCall("enter", folder) { chdir(folder) } }
    do {
      try entry.withBytes { entry in
        try Process.replace(
          with: program, arguments: [ownName] + arguments.map(placeholders.filled),
          environment: environment, extraEntry: entry.isEmpty ? nil : entry.baseAddress,
          input: input, kept: files)
      }
    } catch let error as SystemError {
      throw Launch.cannotRun(error.code)
    }
  }

  private mutating func handOver(_ bytes: UnsafeRawBufferPointer, as word: String) throws {
    let file = try Descriptor.sealedMemoryFile(bytes)
    files.append(file)
    placeholders.set(word, to: "/dev/fd/\(file.number)")
  }

  private mutating func setText(of preview: Preview) throws {
    func refusal(_ reason: String) -> Report {
      Report(
        .badInput, "The transaction cannot be {tx:text}: \(reason).",
        hint: "Use {tx}, which is a file. Electrum reads none: the manual's Recipes have a way.")
    }
    guard let text = preview.argumentText else {
      throw refusal(preview.kind == "psbt" ? "it is a broken PSBT" : "it is binary")
    }
    placeholders.set("{tx:text}", to: text)
    guard arguments.allSatisfy({ placeholders.filled(in: $0).count < Launch.argumentLimit }) else {
      throw refusal("an argument has less than \(byteSize(Launch.argumentLimit))")
    }
    let mayBeOptions = arguments.prefix { $0 != Array("--".utf8) }
    if text.utf8.first == UInt8(ascii: "-"),
      mayBeOptions.contains(where: { $0.starts(with: "{tx:text}".utf8) })
    {
      throw refusal("it starts with -, and the command would take it for an option")
    }
  }
}
