import CommandLineKit
import Platform
import Transaction
import WalletFormats

extension Option {
  fileprivate static let electrum: Option = Option(
    "--electrum", value: "WALLET", "Sign PSBTs with Electrum and this wallet file.", .file)
  fileprivate static let keystore: Option = Option(
    "--keystore", value: "FILE", "Sign Ethereum transactions with this keystore.", .file)
  fileprivate static let program: Option = Option(
    "--program", value: "PATH", "An Electrum that is not on PATH.", .file)
}

extension [Option] {
  static let builtInSigners: [Option] = [.electrum, .keystore, .program]
}

/// What one `signer set` names.
struct SignerOptions {
  let name: String
  fileprivate let electrum: String?
  fileprivate let keystore: String?
  fileprivate let program: String?
  fileprivate let tail: [String]
  fileprivate let delivery: Signer.Delivery?
  fileprivate let warning: String?
  fileprivate let expectedKinds: [String]
  fileprivate let ownerFiles: OwnerFileOptions
  fileprivate let rules: RuleChange

  init(_ line: Invocation) throws {
    (name, tail) = (try line.secretName(), line.tail)
    try line.allowOnlyOne(of: .electrum, .keystore)
    if !tail.isEmpty, let option = [Option].builtInSigners.first(where: line.has) {
      throw UsageError("\(option.name) and a command do not go together.")
    }
    let options: [Option] = .builtInSigners + .delivery + .reading + .rules
    guard !tail.isEmpty || options.contains(where: line.has) else {
      throw UsageError("Name --electrum WALLET, --keystore FILE, or what is to change.")
    }
    try line.refuseSharedInput(with: [])
    (electrum, keystore, program) = (
      line.value(.electrum), line.value(.keystore), line.value(.program)
    )
    (delivery, warning) = (try Signer.Delivery(line), line.warningOfRepeatedVariable)
    (expectedKinds, ownerFiles, rules) = (
      line.expectedKinds, OwnerFileOptions(line), try RuleChange(line)
    )
  }
}

/// Those options, with the program and the files that they name. All else stays as it is stored.
struct SignerChange {
  private let options: SignerOptions
  private let context: Context
  private let command: GivenCommand?
  private let ownerFiles: Signer.OwnerFiles

  private var name: String { options.name }
  private var delivery: Signer.Delivery? { options.delivery }

  /// Whether it names a built-in signer's program or file, so that the password is to be tried.
  var namesBuiltIn: Bool { (options.electrum ?? options.keystore ?? options.program) != nil }

  init(_ options: SignerOptions, in context: Context) throws {
    (self.options, self.context) = (options, context)
    if let warning = options.warning { context.messages.say(warning, as: .warning) }
    command = options.tail.isEmpty ? nil : try GivenCommand(options.tail, in: context.surroundings)
    ownerFiles = try options.ownerFiles.read(by: context.input)
  }

  func applied(to stored: Signer?) throws -> Signer {
    var signer = try withProgram(over: stored)
    signer.ownerFiles = try ownerFiles(over: stored, for: signer.kind)
    signer.rules = try options.rules.applied(
      to: stored?.rules ?? Signer.Rules(), knowing: try OwnerFacts(signer.ownerFiles))
    try chooseKinds(of: &signer)
    if case .command(let command) = signer.kind {
      try OwnCommand(signer: signer, command: command).checkArguments(context.messages)
    } else if delivery != nil {
      throw UsageError("--stdin, --env and --placeholder are for a command of your own.")
    }
    return signer
  }

  /// With no references and no rules.
  private func withProgram(over stored: Signer?) throws -> Signer {
    var (program, kind) = (stored?.program, stored?.kind)
    if let command {
      (program, kind) = (command.program, .command(try own(command, replacing: stored)))
    } else if let path = options.keystore {
      (program, kind) = (try ethereumProgram(), try keystore(at: path, replacing: stored))
    } else if let path = options.electrum {
      let wallet = try lastingPath(path, of: .electrum)
      try Electrum.refuseIfNoWallet(wallet, context.input)
      if case .electrum = kind, program.map(Path.isExecutable) == true {} else { program = nil }
      kind = .electrum(wallet: wallet)
    } else if case .command(var command) = kind, let delivery {
      command.delivery = delivery
      kind = .command(command)
    }
    guard let kind else {
      throw UsageError(
        "'\(name)' has no signer yet. Name --electrum WALLET, --keystore FILE, or -- COMMAND.")
    }
    if options.program != nil {
      guard case .electrum = kind else { throw UsageError("--program is for --electrum.") }
      program = nil
    }
    let home = command == nil && !namesBuiltIn ? stored?.home : nil
    return Signer(
      name: name, program: SignerChange.absolute(try program ?? electrumProgram()), kind: kind,
      home: home ?? Path.absolute(context.surroundings.environment("HOME") ?? "/"))
  }

  private func own(_ command: GivenCommand, replacing stored: Signer?) throws -> Signer.Command {
    let folder = Path.resolved(Path.absolute("."))
    guard folder.hasPrefix("/"), Path.isFolder(folder) else {
      throw Report(
        because: .badValue, "The present folder has no usable path.", hint: "Run it in another.")
    }
    var kept: Signer.Delivery = .usual
    // A {} that stands by itself names the way as well as an option does.
    if case .command(let old) = stored?.kind, !command.arguments.contains(Array("{}".utf8)) {
      kept = old.delivery
    }
    return Signer.Command(arguments: command.arguments, delivery: delivery ?? kept, folder: folder)
  }

  private func keystore(at given: String, replacing stored: Signer?) throws -> Signer.Kind {
    let path = try lastingPath(given, of: .keystore)
    if let kind = stored?.kind, case .keystore(path, _) = kind { return kind }
    return .keystore(path: path, address: "")
  }

  private func ethereumProgram() throws -> String {
    let path = try KeystoreSigner.ownProgram()
    guard Path.isExecutable(path) else {
      throw Report(
        because: .notInstalled, "pinctl-sign-ethereum is not installed beside pinctl.",
        hint: "Install that package, or run Scripts/install.sh in a clone.")
    }
    return path
  }

  private func electrumProgram() throws -> String {
    do {
      return try context.surroundings.find(program: options.program ?? "electrum")
    } catch {
      throw Report(
        because: .cannotRun, "Electrum was not found, or cannot be run.",
        hint: "Name it with --program PATH. An AppImage must be executable.")
    }
  }

  private func lastingPath(_ path: String, of option: Option) throws -> String {
    guard Descriptor.number(in: path) == nil, Path.isFile(path) else {
      throw Report(
        because: .noSuchFile, "\(option.name) names no file that stays.",
        hint: "Give its path. Electrum keeps its wallets in ~/.electrum/wallets.")
    }
    return SignerChange.absolute(path)
  }

  private static func absolute(_ path: String) -> String {
    Path.absolute(String(path.trimmingPrefix("./")))
  }

  private func ownerFiles(over stored: Signer?, for kind: Signer.Kind) throws -> Signer.OwnerFiles {
    var result = stored?.ownerFiles ?? Signer.OwnerFiles()
    if !ownerFiles.abis.isEmpty || options.rules.drops(.abi) { result.abis = ownerFiles.abis }
    if !ownerFiles.tokenLists.isEmpty || options.rules.drops(.tokens) {
      result.tokenLists = ownerFiles.tokenLists
    }
    if ownerFiles.network != nil || options.rules.drops(.network) {
      result.network = ownerFiles.network
    }
    // A wallet that is named brings its own account.
    if ownerFiles.account != nil || options.rules.drops(.account) || options.electrum != nil {
      result.account = ownerFiles.account
    }
    if case .electrum(let wallet) = kind, options.electrum != nil, ownerFiles.network == nil {
      // Electrum keeps the wallets of each test network in a folder of that name.
      let folder = Path.lastName(of: Folder(containing: wallet).parent.path)
      result.network = Network(rawValue: folder)?.rawValue ?? result.network
    }
    return result
  }

  private func chooseKinds(of signer: inout Signer) throws {
    let possible: [Expectation] =
      switch signer.kind {
      case .command: Expectation.allCases
      case .electrum: [.psbt]
      case .keystore: [.ethereum, .typedData, .text]
      }
    let names = possible.map(\.rawValue)
    if !options.expectedKinds.isEmpty {
      guard options.expectedKinds.allSatisfy(names.contains) else {
        throw UsageError("This signer can only --expect \(names.joined(separator: " or ")).")
      }
      (signer.rules.expected, signer.rules.namesNoKind) = (options.expectedKinds, false)
    } else if command != nil || namesBuiltIn {
      let kept = signer.rules.namesNoKind ? [] : signer.rules.expected.filter(names.contains)
      guard command == nil || !kept.isEmpty else {
        throw UsageError("A command of your own needs --expect, for what it may be given.")
      }
      (signer.rules.expected, signer.rules.namesNoKind) = (kept.isEmpty ? [names[0]] : kept, false)
    }
  }
}
