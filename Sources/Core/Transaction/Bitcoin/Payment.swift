/// What a PSBT does with its owner's money, with what is proven told from what is only claimed.
/// Amounts are in satoshi.
struct Payment {
  static let satoshiPerBitcoin: Int = 100_000_000

  enum FeeBasis: String {
    /// A signature would be worthless if an input's amount were another.
    case proven
    case claimed, unknown
  }

  enum Change: String {
    case no
    /// The file says that it is change. It counts as leaving.
    case claimed
    case verified
  }

  struct Output {
    let address: String?
    let script: [UInt8]
    let amount: Int
    let change: Change
    let isFalseChange: Bool
  }

  let network: Network
  let locktime: Int
  let outputs: [Output]
  let fee: Int?
  let feeBasis: FeeBasis
  let inputCount: Int
  let asksForPartialSignature: Bool
  let verifiedChange: Int
  /// Every output but verified change, and the fee if it is known.
  let leaving: Int

  init(_ psbt: PSBT, network: Network, account: Account?) throws(Malformed) {
    self.network = network
    locktime = psbt.locktime
    inputCount = psbt.inputs.count
    // 1 is ALL, and 0 is Taproot's DEFAULT, which means the same.
    asksForPartialSignature = psbt.inputs.contains { $0.sighash ?? 1 > 1 }
    let checker = ChangeChecker(account: account, inputs: psbt.inputs)
    outputs = psbt.outputs.map { output in
      let script = Script(output.txOut.script)
      let (change, isFalse) = checker.check(script, claims: output.keyPaths)
      return Output(
        address: script.address(on: network), script: Array(output.txOut.script),
        amount: output.txOut.amount, change: change, isFalseChange: isFalse)
    }

    let spent = psbt.inputs.compactMap(\.spent)
    let paid = try Payment.sum(outputs.map(\.amount))
    if spent.isEmpty || spent.count < psbt.inputs.count {
      (fee, feeBasis) = (nil, .unknown)
    } else {
      let difference = try Payment.sum(spent.map(\.amount)) - paid
      guard difference >= 0 else { throw Malformed("it pays out more than its inputs hold") }
      // A Taproot signature covers the amounts of all inputs, so a lie about one voids it.
      let isProven =
        psbt.inputs.allSatisfy(\.isProven)
        || spent.allSatisfy { Script($0.script).kind == .taproot }
      (fee, feeBasis) = (difference, isProven ? .proven : .claimed)
    }
    verifiedChange = try Payment.sum(outputs.filter { $0.change == .verified }.map(\.amount))
    leaving = paid - verifiedChange + (fee ?? 0)
  }

  /// "0.4%", of what leaves.
  var feeShare: String {
    let tenths = Int((Double(fee ?? 0) / Double(max(1, leaving)) * 1000).rounded())
    return tenths == 0 && fee != 0 ? "under 0.1%" : "\(tenths / 10).\(tenths % 10)%"
  }

  private static func sum(_ amounts: [Int]) throws(Malformed) -> Int {
    var total = 0
    for amount in amounts {
      total += amount
      guard total < Int.max / 4 else { throw Malformed("its amounts are out of range") }
    }
    return total
  }
}
