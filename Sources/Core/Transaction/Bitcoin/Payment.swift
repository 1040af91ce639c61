/// What a PSBT does with its owner's money, with what is proven told from what is only claimed.
/// Amounts are in satoshi.
struct Payment {
  static let satoshiPerBitcoin: Int = 100_000_000

  enum FeeBasis: String {
    /// A signature would be worthless if an input's amount were another.
    case proven
    case claimed, unknown
  }

  struct Output {
    let address: String?
    let script: [UInt8]
    let amount: Int
    let change: Change
    let payee: String?
  }

  let network: Network
  let payees: PayeeBook
  let psbt: PSBT
  let outputs: [Output]
  let fee: Int?
  let feeBasis: FeeBasis
  let verifiedChange: Int
  /// Every output but verified change, and the fee if it is known.
  let leaving: Int
  /// The account that derives every input.
  let account: Account?
  let isAnothers: Bool
  /// Among the inputs, and in what was signed before.
  let highestIndex: Int

  init(_ psbt: PSBT, knowing facts: OwnerFacts) throws {
    (self.psbt, network, payees) = (psbt, facts.network, facts.payees)
    var checker = try ChangeChecker(
      facts.accounts, inputs: psbt.inputs, highestUsedIndex: facts.highestUsedIndex)
    (account, isAnothers, highestIndex) = (
      checker.ownerOfInputs, checker.isAnothersPayment, checker.highestIndex
    )
    outputs = try psbt.outputs.map { output in
      let script = Script(output.txOut.script)
      let address = script.address(on: facts.network)
      return Output(
        address: address, script: Array(output.txOut.script),
        amount: output.txOut.amount, change: try checker.check(script, claims: output.keyPaths),
        payee: facts.payees[address])
    }

    let spent = psbt.inputs.compactMap(\.spent)
    let paid = try Payment.sum(outputs.map(\.amount))
    if spent.isEmpty || spent.count < psbt.inputs.count {
      (fee, feeBasis) = (nil, .unknown)
    } else {
      let difference = try Payment.sum(spent.map(\.amount)) - paid
      guard difference >= 0 else { throw Malformed("it pays out more than its inputs hold") }
      // A Taproot signature covers all amounts, but a signer may sign those of its own records.
      (fee, feeBasis) = (difference, psbt.inputs.allSatisfy(\.isProven) ? .proven : .claimed)
    }
    verifiedChange = try Payment.sum(outputs.filter { $0.change.place != nil }.map(\.amount))
    leaving = paid - verifiedChange + (fee ?? 0)
  }

  /// 1 is ALL, and 0 is Taproot's DEFAULT, which means the same.
  var asksForPartialSignature: Bool { psbt.inputs.contains { $0.sighash ?? 1 > 1 } }

  /// In sat/vB, to one place, for the size that it will have once it is signed.
  var feeRate: Double? {
    // The version, the locktime and two counts take 10 bytes. An amount and a length take 9.
    let weight =
      4 * (10 + outputs.reduce(0) { $0 + 9 + $1.script.count }) + 2
      + psbt.inputs.reduce(0) { $0 + $1.estimatedWeight }
    return fee.map { (Double($0) * 40 / Double(weight)).rounded() / 10 }
  }

  /// What goes to outputs that do not say that they are change.
  var paidToOthers: Int { outputs.reduce(0) { $0 + ($1.change == .no ? $1.amount : 0) } }

  /// The account's, or else that of the inputs' own scripts if they agree.
  var quorum: Quorum? {
    let quorums = Set(psbt.inputs.map(\.quorum))
    return account?.quorum ?? (quorums.count == 1 ? quorums.first ?? nil : nil)
  }

  /// Of the input that has the fewest. One that is finalized has all that it needs.
  var signatureCount: Int? { psbt.inputs.compactMap(\.signatureCount).min() ?? quorum?.needed }

  private static func sum(_ amounts: [Int]) throws -> Int {
    var total = 0
    for amount in amounts {
      total += amount
      guard total < Int.max / 4 else { throw Malformed("its amounts are out of range") }
    }
    return total
  }
}
