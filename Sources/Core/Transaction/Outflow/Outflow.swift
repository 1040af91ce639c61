import JSONOutput
import Sodium

/// All that can leave by a transaction, for the owner's rules and for the history.
package struct Outflow {
  /// A coin or a token, as a limit names it.
  struct Unit {
    static let bitcoin: Unit = Unit(symbol: "BTC", decimals: 8)

    let symbol: String
    let decimals: Int
  }

  package struct Part {
    package enum Action: String {
      case send, allow, wrap, fee
    }

    package let action: Action
    /// In the smallest units. Nil for NFTs, and for what may be those.
    let units: BigNumber?
    /// Nil for a token that pinctl does not know.
    let unit: Unit?
    /// Nil for a fee, and for a script that has no address.
    package var address: String?
    package var payee: String?
    /// The contract of a token.
    package var token: String?

    /// Nil unless both are known.
    package var measure: (amount: Amount, symbol: String)? {
      guard let units, let unit else { return nil }
      return (Amount(units, places: unit.decimals), unit.symbol)
    }

    /// Whether somebody gets something, or leave to take it. A token may act on a transfer of nothing.
    package var hasRecipient: Bool {
      let isNothing = units?.isZero == true
      return action == .allow ? !isNothing : action == .send && !(isNothing && token == nil)
    }

    /// In the smallest units, as decimal digits.
    package var digits: String? { units?.decimal }
    package var symbol: String? { unit?.symbol }
    package var decimals: Int? { unit?.decimals }
  }

  /// With more, each event of the history would be large.
  private static let mostRecorded: Int = 200

  package var parts: [Part] = []
  /// What it does of which no built-in reading gives the effect.
  package var unbounded: String?
  package var isEthereum: Bool = false
  package var chainID: String?
  package var isFeeOpen: Bool = false
  /// False if the same file could be paid twice.
  package var hasNonce: Bool = true
  /// Bitcoin's, if no signature can change it.
  package var transactionID: String?
  /// The same as `unbounded`, where `--allow-call` lets it pass.
  package var allowedCall: String?
  /// Those that its authorizations are good on. "0" stands for every chain.
  package var otherChainIDs: [String] = []
  /// What can be used only once: its coins, or its chain and nonce. A message has none.
  package var usedOnce: [[UInt8]] = []
  /// Whom an Ethereum file names as that.
  package var sender: String?
  /// The highest of the account's addresses that it uses, and the same with change that is far.
  package var highestIndex: (near: Int, far: Int) = (0, 0)

  /// What a file of neither chain has.
  static var unknown: Outflow { Outflow(unbounded: "Sign what is no transaction") }

  var fields: [String: JSON] {
    let paid = parts.filter { $0.action != .fee }
    let recipients = paid.prefix(Outflow.mostRecorded).map {
      JSON.object([
        "action": .text($0.action.rawValue), "address": .text($0.address), "payee": .text($0.payee),
        "amount": .text($0.units?.decimal), "symbol": .text($0.unit?.symbol),
        "decimals": .number($0.unit?.decimals), "token": .text($0.token),
      ])
    }
    return [
      "recipients": .list(recipients), "more_recipients": .number(paid.count - recipients.count),
      "fee": .text(parts.first { $0.action == .fee }?.units?.decimal), "chain_id": .text(chainID),
      "transaction_id": .text(transactionID),
    ]
  }
}

extension Payment {
  var outflow: Outflow {
    var outflow = Outflow(isFeeOpen: feeBasis != .proven)
    outflow.usedOnce = psbt.inputs.map { Array($0.outpoint.txid) + "\($0.outpoint.index)".utf8 }
    let near = outputs.compactMap(\.change.place).reduce(highestIndex) { max($0, Int($1.index)) }
    outflow.highestIndex = (
      near, outputs.compactMap(\.change.farPlace).reduce(near) { max($0, Int($1.index)) }
    )
    outflow.parts = outputs.filter { $0.change.place == nil }.map {
      Outflow.Part(
        action: .send, units: BigNumber($0.amount), unit: .bitcoin, address: $0.address,
        payee: $0.payee)
    }
    if let fee {
      outflow.parts.append(Outflow.Part(action: .fee, units: BigNumber(fee), unit: .bitcoin))
    }
    // Other inputs keep their signatures in the part that is hashed.
    let witnessTypes: [ScriptType?] = [.witnessKeyHash, .witnessScriptHash, .taproot]
    if psbt.inputs.allSatisfy({ witnessTypes.contains($0.type) }) {
      outflow.transactionID = psbt.unsignedID.map { Array($0.reversed()).hex }
    }
    return outflow
  }
}

extension Reading {
  var outflow: Outflow {
    var outflow = Outflow(isEthereum: true, chainID: chain.id?.decimal, hasNonce: hasNonce)
    for effect in effects {
      func add(_ action: Outflow.Part.Action, _ units: BigNumber?, of asset: Asset) {
        outflow.parts.append(
          Outflow.Part(
            action: action, units: units, unit: asset.unit, address: effect.party?.text,
            payee: payee(at: effect.party), token: asset.contract?.text))
      }
      switch effect.kind {
      case .send(let asset, let amount): add(.send, amount, of: asset)
      case .allow(let asset, let amount): add(.allow, amount, of: asset)
      case .wrap(let asset, let amount): add(.wrap, amount, of: asset)
      case .unmeasured(let action, _, let asset): add(action, nil, of: asset)
      case .harmless: break
      case .allowedCall(let words):
        outflow.allowedCall =
          outflow.allowedCall ?? words + (effect.party.map { " " + $0.text } ?? "")
      case .unbounded(let words):
        outflow.unbounded = outflow.unbounded ?? words + (effect.party.map { " " + $0.text } ?? "")
      }
    }
    outflow.otherChainIDs = otherChainIDs.map(\.decimal)
    if let turn, let chainID = chain.id {
      (outflow.usedOnce, outflow.sender) = ([chainID.word + turn.nonce.word], turn.sender?.text)
    }
    if let fee {
      outflow.isFeeOpen = fee.ceiling == nil
      outflow.parts.append(Outflow.Part(action: .fee, units: fee.reach, unit: coin.unit))
    }
    return outflow
  }
}

extension Asset {
  var unit: Outflow.Unit? {
    guard contract != nil else { return Outflow.Unit(symbol: chain.symbol, decimals: 18) }
    return token.map { Outflow.Unit(symbol: $0.symbol, decimals: $0.decimals) }
  }
}

extension OwnerFacts {
  /// The coins in which Ethereum's chains take their fees.
  package static var gasSymbols: [String] { Chain.symbols }

  package static func gasSymbol(onChain id: String?) -> String {
    Chain(id: id.flatMap(BigNumber.init(text:))).symbol
  }

  /// Nil for a chain whose coin only counts as ETH, and is none.
  package static func trueGasSymbol(onChain id: String) -> String? {
    let chain = Chain(id: BigNumber(text: id))
    return chain.coin == chain.symbol ? chain.symbol : nil
  }

  /// All that a limit can name.
  package var symbols: Set<String> {
    Set([Outflow.Unit.bitcoin.symbol] + Chain.symbols + tokens.symbols)
  }
}
