import SecretText
import Sodium

@testable import Keystore
@testable import Transaction

private let tpub =
  "tpubDDTdc5jr92Ukn6u2tNodPXWqdEHBxDjpwzsbdpNdJXXMDKU9EDhGuh1v4kQNvuhLgoVPHFfdTrWfeGMPgtaiuAFNfHytEjSvMHMCvft9Ap8"

/// Whatever the bytes, no row may overflow its window or hold a control code.
private func show(_ bytes: [UInt8], knowing facts: OwnerFacts = OwnerFacts()) {
  guard let preview = try? Preview(TransactionFile(bytes, knowing: facts)) else { return }
  for row in preview.rows(width: 30) {
    precondition(row.unicodeScalars.map(\.widestCellCount).reduce(0, +) <= 30)
    precondition(!row.utf8.contains { $0 < 0x20 })
  }
  precondition(!preview.summary.isEmpty)
  _ = preview.historyFields
  // What the signer would sign is a transaction of the same fields.
  if let unsigned = try? TransactionFile(bytes).signable().transaction {
    let again = try! Preview(TransactionFile(unsigned.bytes, knowing: facts))
    precondition(again.summary.dropLast() == preview.summary.dropLast())
  }
}

private func hex(_ text: String) -> [UInt8] { [UInt8](hex: text.utf8) ?? [] }

extension Target {
  /// The seeds are one payment with change, in version 0 and in version 2.
  static var psbt: Target {
    let known = try! AccountFile(Array("\(tpub)\nwsh(multi(1,\(tpub)))".utf8))
    let (txid, key) = (String(repeating: "09", count: 32), String(repeating: "02", count: 33))
    let coin = "01011f00e1f505000000001600147937d602f903a965d8b6d7eb1ece3395f04d9ed7"
    let (amount, change) = ("00e1f40500000000", "1600149ab2f97db3293413959622a8b44b54b83b67814e")
    let path = "2202\(key)0c010203040100000000000000"
    let version0 = "01005202000000" + "01\(txid)000000000000000000" + "01\(amount)\(change)00000000"
    let version2 = "01fb0402000000" + "01020402000000" + "01040101" + "01050101"
    let seeds = [
      "\(version0)00\(coin)00\(path)00",
      "\(version2)00\(coin)010e20\(txid)010f040000000000\(path)010308\(amount)0104\(change)00",
    ].map { hex("70736274ff" + $0) }
    for seed in seeds {
      precondition(
        try! Preview(TransactionFile(seed)).summary[0].hasPrefix("Pay"), "a seed is malformed")
    }
    return Target(seeds: seeds + [Array(seeds[0].base64.utf8)]) {
      show($0, knowing: OwnerFacts(accounts: known))
    }
  }

  /// It covers RLP, JSON and text.
  static var ethereum: Target {
    let address = String(repeating: "35", count: 20)
    let call =
      "095ea7b3" + String(repeating: "00", count: 12) + address + String(repeating: "ff", count: 32)
    let texts = [
      #"{"to":"0x\#(address)","chainId":1,"value":"0x1","gas":9,"nonce":1,"gasPrice":1,"accessList":[],"data":"0x\#(call)","authorizationList":[]}"#,
      "0xdd01020394\(address)0480018080", "p\u{430}y 漢\n",
    ]
    return Target(
      seeds: texts.map { Array($0.utf8) } + [
        hex("02f8630101010101" + "94\(address)80b844\(call)c0")
      ]
    ) { show($0) }
  }

  /// The input is a call's data. The seeds are a Safe's batch, and a call that an ABI names.
  static var call: Target {
    var facts = OwnerFacts()
    try! facts.functions.add(file: Array("f((string,int8[2],bytes3)[],bool[][])".utf8))
    let words = { (numbers: [Int]) in numbers.flatMap { BigNumber($0).word } }
    let selector = { (line: String) in ABIFunction(builtIn: line).selector }
    let batcher = hex("9641d764fc13c8b624c04430c7356c1c7c8102e2")
    let inner = [0] + batcher + words([1, 68]) + hex("095ea7b3") + words([2, 3])
    let batch = selector("multiSend(bytes)") + words([32, 153]) + inner + [0, 0, 0, 0, 0, 0, 0]
    let exec =
      hex("6a761202") + BigNumber(bigEndian: batcher).word
      + words([0, 320, 1, 0, 0, 1, 0, 0, 608, 228]) + batch + repeatElement(0, count: 28 + 32)
    let named =
      selector("f((string,int8[2],bytes3)[],bool[][])")
      + words([64, 288, 1, 32, 128, 1, 2, 0, 0, 1, 32, 1, 1])
    return Target(seeds: [batch, exec, named]) {
      let file = #"{"chainId":1,"to":"0x\#(batcher.hex)","data":"0x\#($0.hex)"}"#
      show(Array(file.utf8), knowing: facts)
    }
  }

  /// It covers the flat JSON of a Safe too.
  static var message: Target {
    let address = #""0x\#(String(repeating: "35", count: 20))""#
    let texts = [
      #"{"types":{"A":[{"name":"a","type":"B[][1]"},{"name":"s","type":"string"}],"B":[{"name":"i","type":"int8"},{"name":"b","type":"bytes1"},{"name":"f","type":"bool"}]},"domain":{"name":"n"},"value":{"a":[[{"i":-1,"b":"0x01","f":true}]],"s":"x"}}"#,
      #"{"types":{"Permit":[{"name":"owner","type":"address"},{"name":"spender","type":"address"},{"name":"value","type":"uint256"},{"name":"nonce","type":"uint256"},{"name":"deadline","type":"uint256"}]},"primaryType":"Permit","domain":{"chainId":1,"verifyingContract":\#(address)},"message":{"owner":\#(address),"spender":\#(address),"value":"0xff","nonce":1,"deadline":2}}"#,
      #"{"safe":\#(address),"to":\#(address),"data":"0x01","operation":1,"baseGas":1,"gasPrice":"2","nonce":3,"safeTxHash":"0x04"}"#,
    ]
    return Target(seeds: texts.map { Array($0.utf8) }) { show($0) }
  }

  /// The files of `--abi` and `--tokens`, and a payee's address.
  static var reference: Target {
    let texts = [
      "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4", "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa",
      "# a\nevent E(uint a)\nfunction f(uint a, (bytes b, int8[2][] c)[] memory d) returns (bool)",
      #"{"abi":["g()",{"type":"function","name":"f","inputs":[{"name":"a","type":"tuple[]","components":[{"type":"uint8[1]"}]}]}]}"#,
      #"{"tokens":[{"chainId":1,"address":"0x\#(String(repeating: "35", count: 20))","symbol":"A","decimals":6}]}"#,
    ]
    return Target(seeds: texts.map { Array($0.utf8) }) { bytes in
      var facts = OwnerFacts()
      try? facts.functions.add(file: bytes)
      try? facts.tokens.add(file: bytes)
      _ = try? CheckedAddress(String(decoding: bytes, as: UTF8.self))
    }
  }

  /// Only a cheap one is opened, so that the time goes to the reader.
  static var keystore: Target {
    let rest =
      #""cipher":"aes-128-ctr","cipherparams":{"iv":"05"},"ciphertext":"e9f34b5b86f9a45afcc1984bf8fa5b0a6431244830478c2d52ac2657742dd145","mac":"0dbf92fd890a074af33d7814844e8014e0a7eb3eece1c74d5a7e53ce01d44f25""#
    let texts = [
      #"{"version":3,"address":"","crypto":{\#(rest),"kdf":"scrypt","kdfparams":{"dklen":32,"n":4,"r":8,"p":1,"salt":"01010101010101010101010101010101"}}}"#,
      #"{"version":3,"Crypto":{\#(rest),"kdf":"pbkdf2","kdfparams":{"dklen":32,"c":2,"prf":"hmac-sha256","salt":"01"}}}"#,
    ]
    return Target(seeds: texts.map { Array($0.utf8) }) { bytes in
      guard let keystore = try? Keystore(bytes) else { return }
      switch keystore.derivation.method {
      case .scrypt(let n, let r, let p) where n * r * p > 1000: return
      case .pbkdf2(let rounds) where rounds > 1000: return
      default: _ = try? keystore.open(with: SecretBytes("pässword".utf8))
      }
    }
  }

  static var account: Target {
    let multisig = "wsh(sortedmulti(1,[01020304/48h]\(tpub)/**,\(tpub)/{2,3}/*))"
    let texts = [
      tpub, "sh(wpkh([01020304/49h]\(tpub)/0/<0;1>/*))#x\nTaproot: tr(\(tpub)/*)#qqqqqqqq",
      "BSMS 1.0\n\(multisig)\n/0/*,/1/*\ntb1q", "Policy: 1 of 1\nFormat: P2WSH\n01020304: \(tpub)",
      #"{"descriptors":[{"desc":"\#(multisig)"}]}"#, #"{"bip84":{"xpub":"\#(tpub)","first":"x"}}"#,
      #"{"addressType":"P2SH","quorum":{"requiredSigners":1},"extendedPublicKeys":[{"xpub":"\#(tpub)"}]}"#,
      #"{"wallet_type":"1of1","x1/":{"xpub":"\#(tpub)"}}"#,
    ]
    return Target(seeds: texts.map { Array($0.utf8) }) { bytes in
      for account in (try? AccountFile(bytes))?.accounts ?? [] {
        _ = account.addresses(forChange: true, at: 0..<1, on: .testnet)
      }
    }
  }
}
