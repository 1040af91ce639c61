extension Payment {
  /// In sat/vB, as in Electrum.
  private static let highRate: Double = 600
  /// Below this, a fee that is large beside its payment is what small payments cost.
  private static let leastHighFee: Int = 25_000
  /// The most that Bitcoin Core calls dust.
  private static let dust: Int = 546

  var cautions: [Caution] {
    var cautions = changeCautions
    if let fault { cautions.append(Caution(invalidSince: fault)) }
    if asksForPartialSignature {
      cautions.append(
        Caution(.sighash, "An input asks for a signature that lets others alter the transaction."))
    }
    if let highFee { cautions.append(Caution(.highFee, highFee)) }
    switch feeBasis {
    case .proven: break
    case .claimed:
      cautions.append(
        Caution(.feeUnproven, "The inputs' amounts are only claimed, so the fee may be higher."))
    case .unknown:
      cautions.append(Caution(.feeUnproven, "An input's amount is missing, so the fee is unknown."))
    }
    let paid = outputs.filter { $0.change.place == nil }
    if paid.filter({ !Script.hasOwner($0.script[...]) }).reduce(0, { $0 + $1.amount })
      > Payment.dust
    {
      cautions.append(
        Caution(.lostFunds, "Coins go to a script that nobody may be able to spend, or anybody."))
    }
    for address in paid.filter({ $0.change.farPlace == nil }).compactMap(\.address) {
      if let caution = payees.caution(for: address), !cautions.contains(caution) {
        cautions.append(caution)
      }
    }
    return cautions
  }

  private var changeCautions: [Caution] {
    var cautions: [Caution] = []
    if isAnothers { cautions.append(Caution(.notOurCoins, "No input is this account's.")) }
    let suspects = outputs.indices.filter { outputs[$0].change == .posing }
    if let first = suspects.first {
      let which =
        suspects.count == 1 ? "Output \(first + 1) poses" : "\(suspects.count) outputs pose"
      cautions.append(
        Caution(.falseChange, "\(which) as change, at an address that your wallet would not find."))
    }
    if let index = outputs.compactMap(\.change.farPlace?.index).max() {
      cautions.append(
        Caution(
          .farChange,
          "Change goes to address \(index), and the highest known to be in use is \(highestIndex). "
            + "Your wallet may not look there, so it counts as leaving."))
    }
    return cautions
  }

  /// Why no node would take it. Only the rules of consensus count, since nodes differ in what they relay.
  private var fault: String? {
    if psbt.inputs.isEmpty { return "it has no input" }
    if outputs.isEmpty { return "it has no output" }
    if Set(psbt.inputs.map(\.outpoint)).count < psbt.inputs.count {
      return "it spends a coin twice"
    }
    let isPastSupply = leaving + verifiedChange > 21_000_000 * Payment.satoshiPerBitcoin
    return isPastSupply ? "it moves more than 21 million BTC" : nil
  }

  /// What is wrong with the fee, if anything. Where nobody is paid, there is nothing to take a share of.
  private var highFee: String? {
    guard let fee, let feeRate else { return nil }
    if paidToOthers > 0, fee >= max(Payment.leastHighFee, (paidToOthers + fee + 9) / 10) {
      let percent = (Double(fee) / Double(paidToOthers + fee) * 1000).rounded() / 10
      return "The fee is \(percent)% of what leaves, change apart."
    }
    return feeRate >= Payment.highRate ? "The fee is about \(feeRate) sat/vB." : nil
  }
}

extension Script {
  /// The hashes of the empty script, of `OP_TRUE` and of `OP_RETURN`, bare and inside `wsh`.
  private static let ownerlessHashes: Set<[UInt8]> = {
    let scripts: [[UInt8]] = [[], [0x51], [0x6a]]
    return Set(
      scripts.flatMap {
        [Hash.hash160($0), Hash.sha256($0), Hash.hash160([0, 32] + Hash.sha256($0))]
      })
  }()

  /// Whether it has a form that takes somebody's key to spend. In doubt it has not.
  fileprivate static func hasOwner(_ script: Bytes) -> Bool {
    switch Script(script) {
    case .keyHash(let hash), .scriptHash(let hash), .witness(0, let hash):
      return hash.contains { $0 != 0 } && !ownerlessHashes.contains(Array(hash))
    case .witness(1, let key): return key.count == 32 && PublicKey(serialized: [2] + key) != nil
    case .witness, .data: return false
    case .other:
      // <key> OP_CHECKSIG, or a bare multisig.
      let paysKey = script.last == 0xac && script.first.map(Int.init) == script.count - 2
      return paysKey
        ? PublicKey(serialized: Array(script.dropFirst().dropLast())) != nil
        : Quorum(script: script) != nil
    }
  }
}
