import Keystore
import Sodium
import TestSupport
import Testing
import Transaction

private func address(_ file: String, _ password: String = keystorePassword) throws -> String {
  try Keystore(Array(file.utf8)).open(with: SecretBytes(password.utf8)).address.text
}

/// The two of the Web3 Secret Storage Definition, as ethereum/tests has them.
@Test(arguments: [
  #"{"cipher":"aes-128-ctr","cipherparams":{"iv":"6087dab2f9fdbbfaddc31a909735c1e6"},"ciphertext":"5318b4d5bcd28de64ee5559e671353e16f075ecae9f99c7a79a38af5f869aa46","kdf":"pbkdf2","kdfparams":{"c":262144,"dklen":32,"prf":"hmac-sha256","salt":"ae3cd4e7013836a3df6bd7241b12db061dbe2c6785853cce422d148a624ce0bd"},"mac":"517ead924a9d0dc3124507e3393d175ce3ff7c1e96529c6c555ce9e51205e9b2"}"#,
  #"{"cipher":"aes-128-ctr","cipherparams":{"iv":"83dbcc02d8ccb40e466191a123791e0e"},"ciphertext":"d172bf743a674da9cdad04534d56926ef8358534d458fffccd4e6ad2fbde479c","kdf":"scrypt","kdfparams":{"dklen":32,"n":262144,"r":1,"p":8,"salt":"ab0c7876052600dd703518d6fc3fe8984592145b591fc8fb5c6d43190334ba19"},"mac":"2103ac29920d71da29f15d75b4a16dbe95cfd7ff8faea1056c33131d846e3097"}"#,
])
func theStandardsVectorsOpen(crypto: String) throws {
  let opened = try address(#"{"version":3,"crypto":\#(crypto)}"#, "testpassword")
  #expect(opened.lowercased() == "0x008aeeda4d805471df9b2a5b0f38a0c3bcba786b")
}

/// A key of 31 bytes as old versions of geth wrote it, under a counter that wraps around.
private let shortKey = cheapKeystore.replacing(
  /"iv":"\w+"/, with: #""iv":"ffffffffffffffffffffffffffffffff""#
)
.replacing(
  /"ciphertext":"\w+"/,
  with: #""ciphertext":"2d163cc63901634fc676cffa783bed5dbc262871b0c5d12452d99d42f84d7a""#
)
.replacing(
  /"mac":"\w+"/, with: #""mac":"596f7f07e60035c9b257c0029443dfa895ec4c8235c2cc12817f6d98307aa5aa""#)

@Test(arguments: [
  cheapKeystore, "\u{feff}" + cheapKeystore + "\r\n", shortKey,
  cheapKeystore.replacing(#""crypto""#, with: #""x-ethers":{"client":"ethers"},"Crypto""#),
  cheapKeystore.replacing(/"address":"\w+",/, with: ""),
  cheapKeystore.replacing(#""address":""#, with: #""address":"0x"#),
  cheapKeystore.replacing(#""iv":"00"#, with: #""iv":""#),
  cheapKeystore.replacing(#""dklen":32"#, with: #""dklen":64"#),
])
func eachWritersFormOpens(file: String) throws {
  #expect(try address(file) == keystoreAddress)
}

@Test(arguments: [
  "pässword\n", "\u{feff}pässword\r\n", "pässword \u{a0}\n\n", "pässword\r\nother\n",
  "pa\u{308}ssword",
])
func aPasswordOpensAsItsWriterReadIt(password: String) throws {
  #expect(try address(cheapKeystore, password) == keystoreAddress)
}

@Test(arguments: ["", "password", " pässword"])
func aWrongPasswordOpensNothing(password: String) {
  #expect(throws: KeystoreError.wrongPassword) { try address(cheapKeystore, password) }
}

@Test(arguments: [
  (#""n":4"#, #""n":2097152"#, "limit"), (#""n":4"#, #""n":99999999999999999999"#, "limit"),
  (#""p":1"#, #""p":129"#, "limit"), (#""n":4"#, #""n":6"#, "'n'"), (#""r":8"#, #""r":0"#, "'r'"),
  (
    #""scrypt","kdfparams":{"#, #""pbkdf2","kdfparams":{"prf":"hmac-sha256","c":10000001,"#, "limit"
  ),
  ("scrypt", "argon2", "neither"), ("128-ctr", "128-cbc", "cipher"), (":3,", ":1,", "version"),
  (#""dklen":32"#, #""dklen":16"#, "'dklen'"), (#""mac":""#, #""mac":"z"#, "'mac'"),
  (#"05"}"#, #"06"}"#, "damaged"), (#""n":4"#, #""n":4,"n":8"#, "repeated"), ("}}", "}", "whole"),
])
func aBrokenOrCostlyKeystoreIsRefusedByName(part: String, broken: String, words: String) {
  let error = #expect(throws: KeystoreError.self) {
    try address(cheapKeystore.replacing(part, with: broken))
  }
  #expect("\(String(describing: error))".replacing("\\", with: "").contains(words))
}
