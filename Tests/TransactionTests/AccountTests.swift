import Sodium
import Testing

@testable import Transaction

/// The cosigners of BIP 129's second example, and the first address of their 2 of 2.
private let first =
  "xpub6FL8FhxNNUVnG64YurPd16AfGyvFLhh7S2uSsDqR3Qfcm6o9jtcMYwh6DvmcBF9qozxNQmTCVvWtxLpKTnhVLN3Pgnu2D3pAoXYFgVyd8Yz"
private let second =
  "xpub6EebMbEps7ZcV3FYEnddRsvrFWDrt2tiPmCeM7pPXQEmphvq9ZfJ1LWFUDjf3vxCeBuPrfyGrMazWUsYsetrnHatQZVLJH7LsgCjtMqdzgj"
private let firstAddress = "bc1qrgc6p3kylfztu06ysl752gwwuekhvtfh9vr7zg43jvu60mutamcsv948ej"

private func multisig(_ path: String, as name: String = "sortedmulti", needed: String = "2")
  -> String
{
  "wsh(\(name)(\(needed),[1cf0bf7e/48'/0h]\(first)\(path),\(second)\(path)))"
}

private func checksummed(_ text: String) -> String {
  text + "#" + (DescriptorChecksum.of(text[...]) ?? "")
}

@Test(arguments: [
  "\u{feff}\"\(tpub)\"\r\n", checksummed("wpkh([01020304/84h/1h/0h]\(tpub)/<0;1>/*)"),
  "wpkh(\(tpub)/0/*)", "wpkh(\(tpub)/1/*)#change", "[01020304/84\u{2019}]\(tpub)",
  "# Receive\nwpkh(\(tpub)/0/*)\n\n# Change\nwpkh(\(tpub)/1/*)\n",
  #"{"descriptors":[{"desc":"combo(\#(tpub))"},{"desc":"tr(\#(tpub)/0/*)"},{"desc":"wpkh(\#(tpub)/**)"}]}"#,
  #"{"MasterFingerprint":"01020304","ExtPubKey":"\#(tpub)","TaprootExtPubKey":null}"#,
  #"{"xfp":"01020304","bip84":{"xpub":"\#(tpub)"},"bip48_2":{"xpub":"x"}}"#,
])
func anAccountIsReadAsWalletsExportIt(file: String) throws {
  #expect(try Sample().preview(account: file).change == ["no", "verified"])
}

@Test(arguments: [
  multisig("/**"), multisig("/<0;1>/*"), multisig("/{0,1}/*"), multisig(""),
  checksummed(multisig("/0/*")), multisig("/1/*"),
  "addwallet Our #1: safe&" + checksummed(multisig("/**")),
  "Policy: 2 of 2\nFormat: P2WSH\n1CF0BF7E:\n\(second)\n\n4FC1DD4A\n\(first)",
  "Receive (BIP 389):\n\(multisig("/0/*"))\r\nChange: \(multisig("/1/*")) # mine",
  checksummed(multisig("/**")).replacing(",", with: ",\n  "),
  "BSMS 1.0\r\n\(multisig("/**"))\r\n/0/*,/1/*\r\n\(firstAddress)",
  "Name: ours\nPolicy: 2 of 2\nFormat: P2WSH\nDerivation: m/48'\n1CF0BF7E: \(second)\n4FC1DD4A: \(first)",
  #"{"label":"é","descriptor":"\#(multisig("/0/*").replacing("/", with: "\\/"))"}"#,
  #"{"addressType":"P2WSH","quorum":{"requiredSigners":2.0},"extendedPublicKeys":[{"xpub":"\#(first)"},{"xpub":"\#(second)","xfp":null}]}"#,
])
func eachFormGivesTheSameMultisig(file: String) throws {
  let read = try AccountFile(text: file)
  #expect(read.accounts.map(\.policy) == ["2 of 2 (wsh, sortedmulti)"])
  #expect(read.addresses() == [firstAddress])
  #expect(
    read.addresses(change: true)
      == (try AccountFile(text: multisig("/1/*")).addresses(change: true)))
}

private let badAccounts: [(String, String)] = [
  ("# nothing\n", "holds no key"), ("\nhello", "neither a public key"),
  (String(tpub.dropLast()), "mistyped"),
  ("wpkh(tprv8ZgxMB/0/*)", "private key"), ("t\0p\0", "not UTF-8"),
  ("wpkh(L4rK1yDtCWekvXuE6oXD9jCYfFNV2cWRpVuPLBcCU2z8TrisoyY1)", "private key"),
  (#"{"x1/":{"xprv":"\#(first.replacing("xpub", with: "xprv"))"}}"#, "private key"),
  ("wpkh(\(tpub)/0h/*)", "hardened"), ("wpkh(\(tpub)/0/*)#abcdefgh", "checksum"),
  (String(checksummed(multisig("/**")).dropLast()), "checksum"),
  ("wsh(and_v(v:pk(\(first)/**),older(5)))", "Miniscript"),
  ("tr(\(first)/**,pk(\(second)/**))", "script tree"),
  ("tr(musig(\(first),\(second))/**)", "MuSig2"), ("multi(1,\(first))", "bare multisig"),
  (multisig("/**", needed: "3"), "threshold"), (multisig("/**", needed: "0"), "threshold"),
  (String(multisig("/**").dropLast()), "cut off"), (first + "\n" + second, "more than one key"),
  ("wsh(multi(1,\(first),\(tpub)))", "both mainnet and a test"),
  ("BSMS 1.0\n\(multisig("/**", needed: "1"))\n/0/*,/1/*\n\(firstAddress)", "first address"),
  ("BSMS 1.0\n00\n[1cf0bf7e/48']\(first)\nSigner 1", "key record"),
  ("Policy: 2 of 3\n1CF0BF7E: \(second)\n4FC1DD4A: \(first)", "does not fit"),
  (#"{"bip84":{"xpub":"\#(first)","first":"\#(firstAddress)"}}"#, "first address"),
  (#"{"bip84":{"xpub":"\#(first)/7"}}"#, "mistyped"), (#"{"descriptor":"#, "cut off"),
  ("QklFMQ==", "encrypted"), ("cHNidP8B", "PSBT"),
  ("UR:CRYPTO-OUTPUT/TAAD", "QR code"), (firstAddress, "an address"),
  ("SQLite format 3\0", "database"),
  (String(repeating: "legal winner ", count: 6), "seed phrase"),
]

@Test(arguments: badAccounts)
func aBadAccountNamesItsCause(file: String, cause: String) {
  let failure = #expect(throws: AccountFailure.self) { try AccountFile(text: file) }
  #expect(failure?.fault.contains(cause) == true, "\(failure?.fault ?? "")")
}

@Suite(.enabled(if: hasSharedFiles, "the published vectors are absent"))
struct PublishedAccounts {
  private func lines(ofBIP number: String) throws -> [Substring] {
    String(decoding: try sharedFile("accounts/bips/bip-\(number).mediawiki"), as: UTF8.self).split(
      separator: "\n")
  }

  private func quoted(in line: Substring) -> String? {
    line.matches(of: /<tt>(.*?)<\/tt>/).last.map { String($0.1) }
  }

  /// Each valid one that has only public keys and a form that wallets use gives its scripts.
  @Test(arguments: [("0381", 4), ("0382", 2), ("0383", 1), ("0386", 1), ("0389", 3)])
  func descriptors(bip: String, readable: Int) throws {
    let vectors = Array(try lines(ofBIP: bip).drop { $0 != "==Test Vectors==" })
    let firstInvalid = try #require(
      vectors.firstIndex { $0.lowercased().hasPrefix("invalid desc") })
    var read = 0
    for (index, line) in vectors.enumerated() where line.hasPrefix("* ") {
      guard let account = (try? AccountFile(text: quoted(in: line) ?? ""))?.accounts[0] else {
        continue
      }
      #expect(index < firstInvalid, "\(line)")
      read += 1
      let results = vectors[(index + 1)...].prefix { $0.hasPrefix("** ") }.compactMap(quoted)
      for (number, result) in results.enumerated() {
        if bip == "0389" {
          let alone = try AccountFile(text: result).accounts[0]
          #expect(
            account.script(in: account.chains[number], at: 7)
              == alone.script(in: alone.chains[0], at: 7))
        } else {
          #expect(
            account.script(in: account.chains[0], at: UInt32(number)) == Script(hex(result)[...]),
            "\(line)")
        }
      }
    }
    #expect(read == readable)
  }

  @Test func checksums() throws {
    let vectors = try lines(ofBIP: "0380").filter { $0.contains("<tt>raw(de") }.compactMap(quoted)
    let valid = vectors.filter { (try? AccountEntry(text: $0).withoutChecksum()) != nil }
    #expect(vectors.count == 7)
    #expect(valid == ["raw(deadbeef)#89f8spxm", "raw(deadbeef)"])
  }

  /// Reading one checks its first address.
  @Test func bsmsRecords() throws {
    let all = try lines(ofBIP: "0129")
    let starts = all.indices.filter { all[$0] == "<pre>BSMS 1.0" && all[$0 + 1].contains("multi(") }
    #expect(starts.count == 4)
    for start in starts {
      let record = all[start...start + 3].joined(separator: "\n").replacing(/<\/?pre>/, with: "")
      #expect(
        try AccountFile(text: record).addresses() == [
          String(all[start + 3].dropLast("</pre>".count))
        ])
    }
  }

  @Test(
    arguments: [
      ("caravan-multisig-export-1.json", "2 of 3 (wsh, sortedmulti)"),
      ("cc-multisig-export-1.txt", "2 of 4 (wsh, sortedmulti)"),
      ("cc-multisig-export-multideriv.txt", "3 of 3 (wsh, sortedmulti)"),
      ("descriptor-labelled.txt", "single key (wpkh)"),
      ("descriptor-multipath.txt", "single key (wpkh)"),
      ("electrum-multisig-wallet.json", "2 of 4 (sh(wsh), sortedmulti)"),
      ("multisig-1.bsms", "2 of 2 (wsh, sortedmulti)"),
      ("multisig-7.bsms", "2 of 2 (wsh, sortedmulti)"),
      ("multisig-address-mismatch.bsms", nil), ("multisig-threshold-zero.bsms", nil),
      ("specter-multisig-wallet.json", "3 of 4 (wsh, multi)"),
      ("specter-wallet.json", "single key (sh(wpkh))"),
    ] as [(String, String?)])
  func exports(name: String, policy: String?) throws {
    let file = try sharedFile("accounts/" + name)
    #expect((try? AccountFile(file))?.accounts.map(\.policy) == policy.map { [$0] })
  }
}
