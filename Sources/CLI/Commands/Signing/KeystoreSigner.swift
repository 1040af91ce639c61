import Platform
import Sodium
import Transaction
import WalletFormats

/// The signer of `--keystore`, which is `pinctl-sign-ethereum`.
struct KeystoreSigner: BuiltInSigner {
  let signer: Signer
  let keystore: String
  let address: String

  /// The one that is installed beside pinctl, and so reads a file as the preview does.
  static func ownProgram() throws -> String {
    Folder(containing: try Process.executablePath()).path(of: "pinctl-sign-ethereum")
  }

  func tryPassword(_ secret: SecretBytes) throws -> Signer {
    let result = try process(["--address"], secret).run()
    let found = try? CheckedAddress(result.output.lastLine)
    guard result.status == 0, let found else {
      let errors = SecretMask(secret).covering(result.errors)
      let lines = errors.split(separator: 0x0a).map { String(decoding: $0, as: UTF8.self) }
      let cause = lines.first?.trimmingPrefix("Error: ") ?? "The keystore could not be opened."
      throw Report(because: .programFailed, String(cause), hint: "The signer was not changed.")
    }
    var tried = signer
    tried.kind = .keystore(path: keystore, address: found.text)
    return tried
  }

  func check(_ preview: Preview) throws {
    let reason: String
    do {
      let file = preview.file
      let signable = try preview.meets == .text ? file.signableAsText() : file.signable()
      guard let sender = signable.sender, sender.text != address else { return }
      reason = "its 'from' is \(sender.text), and the keystore is \(address)"
    } catch let error as Unsignable {
      reason = error.reason
    }
    throw Report(
      because: .badFile, "It cannot be signed: \(reason).",
      hint: "No attempt was spent. Check what made the file.")
  }

  func sign(_ preview: Preview, with secret: SecretBytes, errorOutput: Descriptor) throws
    -> SignerProcess.Result
  {
    let form = preview.meets == .text ? ["--message"] : []
    var process = process(["--sender", address, "/dev/fd/3"] + form, secret)
    (process.files, process.errorOutput) = ([SecretBytes(preview.file.bytes)], errorOutput)
    return try process.run()
  }

  private func process(_ arguments: [String], _ secret: SecretBytes) -> SignerProcess {
    var process = SignerProcess(of: signer, hiding: secret)
    process.arguments = (["--keystore", keystore, "--password-file", "-"] + arguments).map {
      Array($0.utf8)
    }
    process.input = secret
    return process
  }
}
