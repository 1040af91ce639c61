import Sodium

/// What a wallet program has made of a PSBT. Its exit status does not say.
package enum SigningResult: Equatable {
  case signed, unchanged
  /// It is no transaction, or pays otherwise than the PSBT.
  case somethingElse

  /// `output` is a PSBT, or a finished transaction in hexadecimal.
  package init(of file: TransactionFile, output: [UInt8]) {
    let result = TransactionFile(output)
    guard let before = file.psbt,
      let (outputs, counts) = result.psbt.map(SigningResult.parts) ?? result.finishedParts
    else {
      self = .somethingElse
      return
    }
    let (paid, earlier) = SigningResult.parts(of: before)
    if outputs != paid || counts.count != earlier.count {
      self = .somethingElse
    } else {
      self = zip(counts, earlier).contains { $0 > $1 } ? .signed : .unchanged
    }
  }

  /// What it pays, and each input's signatures. A finalized one has the most there can be.
  fileprivate typealias Parts = (outputs: [TxOut], signatureCounts: [Int])

  private static func parts(of psbt: PSBT) -> Parts {
    (psbt.outputs.map(\.txOut), psbt.inputs.map { $0.signatureCount ?? .max })
  }
}

extension TransactionFile {
  /// The one form that every version of Electrum reads at any length. Nil if it is no PSBT.
  package var psbtInBase64: String? { (try? psbtContent())?.bytes.base64 }

  fileprivate var psbt: PSBT? { (try? psbtContent()).flatMap { try? PSBT($0.bytes) } }

  fileprivate var finishedParts: SigningResult.Parts? {
    guard let bytes = armour?.hexadecimal?.bytes,
      let transaction = try? RawTransaction(bytes[...], mayHaveWitnesses: true)
    else { return nil }
    let count = transaction.hasSignatureScripts || transaction.hasWitnesses ? Int.max : 0
    return (transaction.outputs, transaction.inputs.map { _ in count })
  }
}
