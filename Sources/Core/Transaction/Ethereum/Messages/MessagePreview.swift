import JSONOutput
import PlainText
import Sodium

extension TypedMessage {
  /// Every field that is signed, then what that means, then the hashes.
  func decoded(from file: TransactionFile) throws -> Decoded {
    let isOfSafe = SafeTransaction.types.contains { $0.utf8.elementsEqual(wholeType.utf8) }
    let transaction = isOfSafe ? SafeTransaction(fields) : nil
    let data = transaction?.call.data ?? []
    try refuse(data.count, past: Limit.callDataBytes, "bytes of data")

    var reading = Reading(on: Chain(id: chainID), knowing: file.facts)
    reading.add(PreviewLine("EIP-712 message"))
    let signed = NamedValues(all: [
      ("domain", .tuple(domain)), (primaryType, .tuple(isOfSafe ? fieldsWithoutData : fields)),
    ])
    reading.add(PreviewLine(quoting: signed.text))
    if !otherFields.isEmpty { reading.add(.otherFieldsAreNotSigned) }
    reading.row("Chain:", reading.chain.text ?? "not given")
    if let transaction {
      reading.row("Safe:", contract?.text ?? "not given")
      try reading.read(transaction, of: contract)
    } else if let permit = Permit(self), let contract {
      reading.read(permit, fields, at: contract)
    } else {
      reading.warnOfUnknownMessage("pinctl does not know what this message permits.")
    }
    for line in hashes.lines { reading.add(line) }
    reading.noteDifferences(differences)

    let isUnknown = reading.cautions.contains { $0.code == .unknownMessage }
    // Where the address may be who gets the money, a typo must not pass with a mere note.
    guard isUnknown || !types.hasWrongChecksum else {
      throw Ambiguous("the checksum of an address is wrong")
    }
    var decoded = Decoded(
      reading, of: file, as: .typedData,
      fields: [
        "typed_data": hashes.json(primaryType: primaryType), "calls": .list(reading.innerCalls),
      ],
      data: data, closing: isUnknown ? ["Signs: 0x" + hashes.signing.hex] : [])
    decoded.signable = {
      Signable(messageHash: hashes.signing, from: try JSONFields(otherFields).address("from"))
    }
    return decoded
  }

  /// A batch in hexadecimal fills pages, and its calls follow in words. `--full` shows it.
  private var fieldsWithoutData: NamedValues {
    NamedValues(all: fields.all.filter { $0.name != "data" || fields.bytes("data").isEmpty })
  }
}

extension PreviewLine {
  static var otherFieldsAreNotSigned: PreviewLine {
    PreviewLine("The file's other fields are not signed, and so not shown.")
  }
}
