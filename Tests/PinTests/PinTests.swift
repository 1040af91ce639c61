import Sodium
import TestSupport
import Testing

@testable import Pin

private func pin(_ text: String, _ kind: PinKind = .digits) throws -> Pin {
  try Pin(SecretBytes(text.utf8), kind: kind)
}

@Test(arguments: [
  "004271", " 004271\t", "００４２７１", "٠٠٤٢٧١", "००४२७१", "\u{feff}004271", "\u{200e}004271\u{a0}",
])
func digitsInAnyScriptAreTheSamePin(text: String) throws {
  #expect(Array(try pin(text).bytes) == Array("004271".utf8))
}

@Test func namesWhatIsMalformed() {
  let cases: [(String, PinKind, PinError)] = [
    (" ", .digits, .empty(.digits)), ("123", .digits, .length(.digits)),
    ("12345678901234567", .digits, .length(.digits)), ("482 915", .digits, .notDigits),
    ("48291a", .digits, .notDigits), ("-482915", .digits, .notDigits),
    ("4829²", .digits, .notDigits),
    ("4\08\02\09\0", .digits, .notText), ("seven77", .passcode, .length(.passcode)),
    ("ｓｈｏｒｔ", .passcode, .length(.passcode)),
    (String(repeating: "é", count: 129), .passcode, .length(.passcode)),
    ("long \u{1b}enough", .passcode, .controlCharacter),
  ]
  for (text, kind, error) in cases { #expect(throws: error) { try pin(text, kind) } }
}

@Test func passcodesCompareAfterNFKC() throws {
  #expect(try pin("cafe\u{301} ﬁne ２", .passcode) == pin("café fine 2", .passcode))
  #expect(try pin("Café fine 2", .passcode) != pin("café fine 2", .passcode))
}

@Test(arguments: [
  (Weakness.short, "4829 48291"),
  (.repeated, "111111 121212 565657 123123 100001 696969 48294829 484841"),
  (.run, "123456 654321 890123 135791 246802 123450 123789 102030 101112 100200 12345678"),
  (.mirrored, "482284 7395937"), (.doubled, "448822 55992277"),
  (.famous, "314159 271828 112358 8675309 142857"),
  (.keypad, "147258 159357 159753 134679 698741"),
  (.date, "251286 122586 861225 071994 199407 25121986 19861225 19841986"),
])
func refusesWeakPinsWithTheReason(reason: Weakness, pins: String) throws {
  for text in pins.split(separator: " ") {
    #expect(try pin(String(text)).weakness == reason, "\(text)")
  }
}

@Test(arguments: ["482915", "739204", "650183", "004271", "93817462"])
func acceptsOrdinaryPins(text: String) throws { #expect(try pin(text).weakness == nil) }

@Test func refusesAboutATenthOfAllSixDigitPins() {
  var digits = [UInt8](repeating: 0, count: 6)
  var refused = 0
  for number in 0..<1_000_000 {
    var (rest, place) = (number, 6)
    while place > 0 {
      place -= 1
      digits[place] = UInt8(0x30 + rest % 10)
      rest /= 10
    }
    if digits.withUnsafeBytes(Weakness.init(digits:)) != nil { refused += 1 }
  }
  #expect((90_000...130_000).contains(refused))
  #expect(refused == 122_912, "docs/getting-started.md quotes this count")
}

@Test func refusesWeakPasscodes() throws {
  for text in [
    "aaaaaaaa", "ääääääää", "ABabABab", "abcdefgh", "zyxwvuts", "qwertyui", "1234567890123456789",
    "25121986",
  ] {
    #expect(try pin(text, .passcode).weakness != nil, "\(text)")
  }
}

@Test(arguments: [
  "password", "P@ssw0rd!", "1qaz2wsx", "Password123", "iloveyou2", "trustno1!", "bitcoin2024",
  "пароль", "Пароль123", "парольпароль", "йцукенгш", "contraseña", "密码密码密码", "ｐａｓｓｗｏｒｄ",
])
func refusesCommonPasscodesAndTheirVariations(text: String) throws {
  #expect(try pin(text, .passcode).weakness != nil)
}

@Test func acceptsTenRandomLettersAndFourRandomWords() throws {
  var generator = SeededGenerator(seed: 34)
  for _ in 0..<300 {
    let text = String(
      (0..<10).compactMap { _ in "abcdefghijklmnopqrstuvwxyz".randomElement(using: &generator) })
    #expect(try pin(text, .passcode).weakness == nil, "\(text)")
  }
  for text in [
    "plum garden tiger velvet", "ведро облако книга мост", "θάλασσα ποδήλατο κλειδί βουνό",
    "雨伞 石头 窗户 老虎", "우산 바위 창문 호랑이", "かさ いし まど とら", "مظلة حجر نافذة نمر",
  ] {
    #expect(try pin(text, .passcode).weakness == nil, "\(text)")
  }
}

@Test func generatedPasscodesAreFiveWordsAndVary() {
  let texts = (0..<50).map { _ in String(decoding: Pin.randomPasscode().bytes, as: UTF8.self) }
  #expect(texts.allSatisfy { $0.wholeMatch(of: /([a-z]{3,8}-){4}[a-z]{3,8}/) != nil })
  #expect(Set(texts).count == 50)
}

@Test func generatedPinsVaryAndPass() {
  let pins = (0..<200).map { _ in Pin.random() }
  #expect(pins.allSatisfy { $0.bytes.count == 6 && $0.weakness == nil })
  #expect(Set(pins.map { Array($0.bytes) }).count > 190)
}

@Test(arguments: [
  "246810", "678910", "510152", "123465", "213456", "135246", "159263", "246135", "864753",
  "198700", "002001",
  "19870000",
])
func nearRunsAndPaddedYearsAreWeakToo(digits: String) throws {
  #expect(try Pin(SecretBytes(digits.utf8), kind: .digits).weakness != nil)
}
