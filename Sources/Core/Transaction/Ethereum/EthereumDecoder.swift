import JSONOutput
import Sodium

func decodeEthereumRLP(_ file: TransactionFile) -> Decoded? {
  EthereumTransaction(unsignedRLP: file.armour?.hexadecimal ?? file.bytes)?.decoded(from: file)
}

func decodeEthereumJSON(_ file: TransactionFile) -> Decoded? {
  guard let text = file.text else { return nil }
  do throws(Ambiguous) {
    guard let object = try JSONValue.object(in: text) else {
      // A lenient reader would sign this, and as mere text it would have no warning.
      if ["{", "\"to\"", "\"0x"].allSatisfy({ text.utf8.contains($0.utf8) }) {
        throw Ambiguous("it looks like a transaction, and is not one strict JSON object")
      }
      return nil
    }
    if let read = try EthereumJSON(object) {
      return read.transaction.decoded(from: file, quotesFile: read.hasOtherFields)
    }
    if EthereumJSON.wrapsCall(.object(object)) {
      throw Ambiguous("a call to a contract is wrapped inside it")
    }
    return nil
  } catch {
    var asText = decodeText(file)
    asText?.cautions.append(
      Caution(
        .ambiguous,
        "This JSON is not decoded, since not every program would read it as one transaction: \(error.reason)."
      ))
    return asText
  }
}

extension EthereumTransaction {
  /// The file is quoted if it has fields that the decoded form leaves out.
  fileprivate func decoded(from file: TransactionFile, quotesFile: Bool = false) -> Decoded {
    var decoded = Decoded(
      understood: file, kind: "ethereum",
      lines: lines + (quotesFile ? [PreviewLine("The file has other fields too:")] : []),
      summary: summary(digest: file.digest), cautions: cautions, fields: fields)
    if quotesFile { decoded.quotedText = file.text }
    return decoded
  }

  private var cautions: [Caution] {
    var cautions: [Caution] = []
    if call?.isUnlimitedApproval == true {
      cautions.append(
        Caution(
          .unlimitedApproval, "This lets the spender take all of these tokens, now and later."))
    }
    if call == nil, !data.isEmpty {
      cautions.append(Caution(.unknownCall, "The data is not decoded. It can do anything."))
    }
    if chainID?.isZero != false {
      cautions.append(Caution(.noChainID, "It names no chain, so it can be replayed on any."))
    }
    if type == 4 || !delegates.isEmpty {
      cautions.append(Caution(.delegation, "It hands control of an account to a contract."))
    }
    return cautions
  }

  private var fields: [String: JSON] {
    let call = call.map {
      JSON.object(["name": .text($0.name), "arguments": .list($0.arguments.map(JSON.text))])
    }
    return [
      "type": .number(type), "chain_id": .text(chainID?.decimal), "nonce": .text(nonce?.decimal),
      "to": .text(to?.text), "value": .text(value.decimal), "max_fee": .text(maxFee?.decimal),
      "data": .text("0x" + data.hex), "signing_hash": .text(signingHash.map { "0x" + $0.hex }),
      "call": call ?? .text(nil),
    ]
  }
}
