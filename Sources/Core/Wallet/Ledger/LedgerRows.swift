import JSONOutput
import Sodium
import Transaction
import WalletFormats

extension LedgerRow {
  init(
    of preview: Preview, by signer: Signer, with secret: StoredSecret?, memo: String?, at time: Int
  ) {
    let outflow = preview.outflow
    self.init(time: time, signer: signer.name, digest: preview.file.digest)
    (self.memo, transactionID, remark) = (
      memo, outflow.transactionID, outflow.unbounded ?? outflow.allowedCall
    )
    parts = outflow.parts.map { paid in
      var part = Part(
        action: paid.action.rawValue, digits: paid.digits, symbol: paid.symbol,
        decimals: paid.decimals)
      (part.address, part.payee, part.token) = (paid.address, paid.payee, paid.token)
      return part
    }
    if preview.meets == .psbt {
      chain = "bitcoin" + (preview.network == .mainnet ? "" : ":" + preview.network.rawValue)
      exclusion = Exclusion(usedOnce: outflow.usedOnce, sender: nil)
    } else {
      chain = outflow.chainID
      exclusion = Exclusion(
        usedOnce: outflow.usedOnce.map { $0 + signer.accountMark(with: secret) },
        sender: outflow.sender)
    }
  }

  /// From the fields of an approval in the history, which has up to 200 recipients.
  fileprivate init(approval detail: Event.Detail, signer: String?, at time: Int) {
    let fields = JSON(encoded: detail.fields) ?? .object([:])
    let digest = fields["sha256"]?.text ?? String(detail.text.trimmingPrefix("SHA-256 ").prefix(64))
    self.init(time: time, signer: signer, digest: digest)
    parts = (fields["recipients"]?.items ?? []).map { paid in
      var part = Part(
        action: paid["action"]?.text ?? "send", digits: paid["amount"]?.text,
        symbol: paid["symbol"]?.text,
        decimals: paid["decimals"]?.number)
      (part.address, part.payee, part.token) = (
        paid["address"]?.text, paid["payee"]?.text, paid["token"]?.text
      )
      return part
    }
    transactionID = fields["transaction_id"]?.text
    // Of the files that have a fee and no chain's id, only a PSBT speaks of BTC.
    let isBitcoin = fields["chain_id"]?.text == nil && detail.text.contains(" BTC")
    chain = isBitcoin ? "bitcoin" : fields["chain_id"]?.text
    if parts.isEmpty || fields["more_recipients"]?.number != 0 { remark = detail.text }
    if let fee = fields["fee"]?.text {
      let symbol = isBitcoin ? "BTC" : OwnerFacts.gasSymbol(onChain: chain)
      parts.append(Part(action: "fee", digits: fee, symbol: symbol, decimals: isBitcoin ? 8 : 18))
    }
    // The history does not say which coins or nonce it had, so only the same bytes count once.
    exclusion = Exclusion(usedOnce: [Array(digest.utf8)], sender: nil)
  }
}

extension History {
  /// The approvals that a secret went out with. Those of `confirm` are no payments.
  func payments(walletKey: Key) -> [LedgerRow] {
    // A full history has lost its oldest releases, and then an approval before the first may be of either kind.
    let firstRelease =
      events.count >= History.eventLimit ? events.firstIndex { $0.kind == .released } ?? 0 : 0
    return events.indices.filter { events[$0].kind == .confirmed }.compactMap { index in
      guard let (time, detail) = events[index].opened(walletKey), let time else { return nil }
      let next = events.dropFirst(index + 1).first.flatMap {
        $0.kind == .released ? $0.opened(walletKey) : nil
      }
      guard let next, next.time == time, !next.detail.text.hasSuffix(" to standard output") else {
        return index < firstRelease ? LedgerRow(approval: detail, signer: nil, at: time) : nil
      }
      let name = next.detail.text.dropFirst().prefix { $0 != "'" }
      return LedgerRow(approval: detail, signer: String(name), at: time)
    }
  }
}

extension Signer {
  /// Tells its nonces from those of another signer, and from those that it had with another key.
  fileprivate func accountMark(with secret: StoredSecret?) -> [UInt8] {
    switch kind {
    case .keystore(_, let address): Array(address.utf8)
    case .electrum(let wallet): Array(wallet.utf8)
    case .command(let command):
      (secret?.mark ?? []) + program.utf8 + command.arguments.joined(separator: [0])
    }
  }
}
