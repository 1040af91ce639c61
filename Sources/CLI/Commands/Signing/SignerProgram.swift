import Glibc
import Platform
import Sodium
import Transaction
import Wallet
import WalletFormats

/// How one kind of signer is given a transaction and the secret.
protocol SignerProgram {
  /// Throws for a file that it could not sign. It runs before the PIN, so that nothing is spent on one.
  func check(_ preview: Preview) throws
  func sign(_ preview: Preview, with secret: SecretBytes, errorOutput: Descriptor) throws
    -> SignerProcess.Result
}

/// One that pinctl knows well enough to try its password.
protocol BuiltInSigner: SignerProgram {
  /// Returns the signer with its account. It throws unless the secret opens the file.
  func tryPassword(_ secret: SecretBytes) throws -> Signer
}

extension Signer {
  /// It throws if a file that the signer needs is gone.
  func findProgram() throws -> any SignerProgram {
    let hint = "Put it back, or change it with 'pinctl signer set \(name)'."
    func require(_ isThere: (String) -> Bool, _ what: String, _ path: String) throws {
      guard !isThere(path) else { return }
      throw Report(because: .noSuchFile, "The signer's \(what) \(path) is not there.", hint: hint)
    }
    guard Path.isExecutable(program) else {
      throw Report(cannotRun: Path.information(program) == nil ? ENOENT : EACCES, hint: hint)
    }
    switch kind {
    case .command(let command):
      try require(Path.isFolder, "folder", command.folder)
      return OwnCommand(signer: self, command: command)
    case .electrum(let wallet):
      try require(Path.isFile, "wallet", wallet)
      return Electrum(signer: self, wallet: wallet)
    case .keystore(let path, let address):
      try require(Path.isFile, "keystore", path)
      return KeystoreSigner(signer: self, keystore: path, address: address)
    }
  }
}

extension Gate {
  /// Runs a signer with its secret. If the program never started, the history does not say that it got it.
  func handing<Result>(_ handout: Handout, to run: (SecretBytes) throws -> Result) throws
    -> Result
  {
    do {
      return try run(handout.values[0])
    } catch let error as SignerProcess.NotStarted {
      takeBack(handout)
      throw error.cause
    }
  }
}
