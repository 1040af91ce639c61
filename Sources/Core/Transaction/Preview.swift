import JSONOutput
import PlainText
import Sodium

/// A transaction as it is shown for consent. It never shows a part as if it were the whole.
package struct Preview {
  /// Whether a text is too long is decided at this width, so that no window changes the warnings.
  package static let standardWidth: Int = 80

  package let file: TransactionFile
  private let audience: Audience
  private let decoded: Decoded
  private let quoted: QuotedText?
  private var cautions: [Caution]

  /// It throws nothing but `PastLimit`.
  package init(_ file: TransactionFile, for audience: Audience = Audience()) throws {
    (self.file, self.audience) = (file, audience)
    decoded = try file.decode()
    cautions = decoded.cautions.filter { $0.code != .signerMayDiffer || !audience.goesToOwnSigner }
    let isWhole = audience.reader != .inspector || audience.isFull
    quoted = decoded.quotedText.map {
      QuotedText($0, rowLimit: isWhole ? Limit.wholeTextRows : Limit.briefTextRows)
    }
    let fields = decoded.lines.compactMap(\.quoted)
    if quoted?.hasLookAlikes == true || fields.contains(where: \.hasLookAlikes) {
      cautions.append(
        Caution(
          .mixedScripts,
          "A word mixes alphabets that look alike. The odd letters are shown as <U+...>."))
    }
    if quoted?.isCut == true || fields.contains(where: \.isCut) {
      let cut = "This is a summary: the rest is too long to show, but an approval covers all of it."
      cautions.append(
        Caution(.notShown, cut + (isWhole || quoted == nil ? "" : " --full shows it.")))
    }
    if audience.warnsOfOtherChains, let chain = outflow.chainID, chain != "1" {
      cautions.append(
        Caution(.otherChain, "It is for chain \(chain), and the signer has no --chain for that."))
    }
    if audience.warnsOfOtherFiles, meets?.isTransaction != true {
      cautions.append(
        Caution(.noTransaction, "This is no transaction, and the signer has no --expect for it."))
    }
  }

  package var warnings: [Caution] { cautions.filter(\.code.isWarning) }
  package var notes: [Caution] { cautions.filter { !$0.code.isWarning } }

  /// The warnings that no typed yes gets past, since signing would be in vain.
  package var obstacles: [Caution] {
    guard audience.reader != .inspector else { return [] }
    return cautions.filter {
      $0.code == .invalid || ($0.code == .notOurCoins && audience.goesToSigner)
    }
  }

  /// The `--expect` that it meets. Nil if it is broken, or holds more than it seems to.
  package var meets: Expectation? { decoded.meets }

  /// No row is wider than `width` cells. The warnings come last, where they stay in sight.
  package func rows(width: Int = standardWidth) -> [String] {
    let ending =
      [PreviewLine(file.digest, label: "SHA-256: ")]
      + notes.map { PreviewLine($0.message, label: "Note: ") }
      + warnings.map { PreviewLine($0.message, label: "Warning: ") }
    return (decoded.lines + dataLines).flatMap { $0.rows(width: width) }
      + (quoted?.rows(width: width) ?? []) + ending.flatMap { $0.rows(width: width) }
  }

  /// What stays in sight beside the PIN pad: the amount, the recipient and the fee, or else the digest.
  package var summary: [String] { decoded.summary }

  /// The digest comes first, since the history cuts a long detail.
  package var historyDetail: String { "SHA-256 \(file.digest): " + decoded.historyLine }

  package var outflow: Outflow { decoded.outflow() }

  /// What the history keeps of an approval, beside its words.
  package var historyFields: [String: JSON] {
    let hash = (try? decoded.signable?())?.hash
    let ids: [String: JSON] = [
      "sha256": .text(file.digest), "signing_hash": .text(hash.map { "0x" + $0.hex }),
    ]
    return outflow.fields.merging(ids) { $1 }
  }

  package var kind: String { decoded.kind }

  package var network: Network { file.facts.network }

  /// What it took for the highest address that its signer has used.
  package var assumedIndex: Int { file.facts.highestUsedIndex }

  /// By what a built-in signer has printed for it. Nil unless that is a finished transaction.
  package func transactionID(signedAs output: [UInt8]) -> String? {
    guard let bytes = TransactionFile(output).armour?.hexadecimal?.bytes else { return nil }
    if meets == .ethereum { return "0x" + Hash.keccak256(bytes).hex }
    guard meets == .psbt, let signed = try? RawTransaction(bytes[...], mayHaveWitnesses: true)
    else {
      return nil
    }
    return Array(signed.txid.reversed()).hex
  }

  /// The file as one argument of a command. Nil if it has no such form.
  package var argumentText: String? { decoded.argument?() }

  /// What it adds to a command's JSON output.
  package var fields: [String: JSON] {
    [
      "transaction": .object(decoded.fields.merging(["kind": .text(kind)]) { $1 }),
      "warnings": .list(warnings.map(\.json)), "notes": .list(notes.map(\.json)),
      "sha256": .text(file.digest), "size": .number(file.bytes.count),
    ]
  }

  /// A word to a line, after the selector. Whoever types the PIN sees what is not decoded.
  private var dataLines: [PreviewLine] {
    let shown =
      audience.isFull ? [decoded.callData] : audience.reader == .person ? decoded.undecodedData : []
    return shown.filter { !$0.isEmpty }.flatMap { data in
      let words = stride(from: ABIFunction.selectorSize, to: data.count, by: BigNumber.wordSize)
      return [PreviewLine("All data:", "0x" + Array(data.prefix(ABIFunction.selectorSize)).hex)]
        + words.map { PreviewLine("", Array(data[$0...].prefix(BigNumber.wordSize)).hex) }
    }
  }
}
