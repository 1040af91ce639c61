import Foundation
import TestSupport
import Testing

@Suite struct Input {
  @Test func leadingZerosCountAndScriptsDoNot() throws {
    let box = try Sandbox()
    try box.must("pinctl set-pin \(cheap)", "００４２７１")
    #expect(try ["004271", "4271", " 004271 "].map { try box.verify($0).status } == [0, 1, 0])
  }

  @Test func aPinFileMayEndInAnyWay() throws {
    let box = try Sandbox(wallet: "")
    for text in [
      rightPin, rightPin + "\n", rightPin + "\r\n", rightPin + "\r", "\u{feff}\(rightPin)\r\n",
    ] {
      try box.write("file", text)
      for form in [
        "--pin-file file", "--pin-file - < file", "--pin-file /dev/fd/3 3< file",
        "--pin-file <(cat file)", "< file",
      ] {
        #expect(try box.sh("pinctl verify \(form)").status == 0, "\(text.debugDescription) \(form)")
      }
    }
    try box.write("file", "\n\n\(rightPin)\n \n")
    #expect(try box.sh("pinctl verify --pin-file file").status == 0)
  }

  @Test func readsNotAByteMore() throws {
    let box = try Sandbox(wallet: "")
    #expect(
      try box.must(
        "cat | { pinctl set-pin; pinctl reset-via-seed; pinctl verify; cat; }", rightPin, newPin,
        phrase, rightPin, rightPin, "rest"
      ).out == "rest\n")
  }

  @Test(
    arguments: [
      ("pinctl verify \(rightPin)", 64, "never go on the command line"),
      ("pinctl \(rightPin)", 64, "Unknown command"),
      ("pinctl verify --pin=\(rightPin)", 64, "Did you mean '--pin-file'"),
      ("pinctl verify --pin-file \(rightPin)", 65, "No such file"),
      ("pinctl verify </dev/null", 65, "--pin-file"), ("pinctl verify <&-", 65, "--pin-file"),
      ("pinctl secret list", 65, "--pin-file"),
      ("echo | pinctl verify", 65, "No PIN"),
      ("echo \(rightPin)x | pinctl verify", 65, "digits only"),
      ("echo 482 | pinctl verify", 65, "4 to 16"),
      ("pinctl verify --pin-file /dev/zero", 65, "4 KiB"),
      ("pinctl verify --pin-file .", 65, "directory"),
      ("iconv -t UTF-16 pin > f; pinctl verify --pin-file f", 65, "UTF-8"),
      ("cat pin pin > f; pinctl verify --pin-file f", 65, "2 lines"),
      ("pinctl verify --wallet ../x", 64, "1 to 64"),
      ("PINCTL_WALLET=.x pinctl status", 64, "1 to 64"),
      ("pinctl verify --wallet other < pin", 4, "set-pin"),
      ("printf '\(wrongPin)\\n121212\\n' | pinctl set-pin", 65, "too easy"),
      ("echo \(wrongPin) | pinctl set-pin", 65, "--new-pin-file"),
      ("pinctl set-pin --limit 0", 64, "1 to 100"),
      ("pinctl set-pin --kdf-memory 18", 64, "19 to 4096"),
      ("pinctl set-pin --delay 86401", 64, "0 to 86400"),
      ("pinctl set-pin --kdf-passes 99999999999999999999", 64, "2 to 64"),
      ("pinctl set-pin --seed-output words", 64, "pinctl rotate"),
      ("pinctl set-pin --backend server --server http://localhost", 64, "Plain HTTP"),
      ("pinctl set-pin --tpm x", 64, "--backend tpm"),
      ("sed s/sausage/sausge/ phrase | pinctl reset-via-seed", 65, "Word 6 "),
      ("sed s/yellow/year/ phrase | pinctl reset-via-seed", 65, "Electrum and SLIP-39"),
      ("sed 's/$/ extra/' phrase | pinctl reset-via-seed", 65, "passphrase"),
      ("tr ' ' '\\n' < phrase | pinctl reset-via-seed", 65, "--seed-file"),
      ("pinctl reset-via-seed --seed-file /dev/zero", 65, "64 KiB"),
      ("pinctl reset-via-seed --seed-file - --new-pin-file - < phrase", 64, "share"),
      ("head -c 65537 /dev/zero | pinctl secret set --allow-weak a --pin-file pin", 65, "64 KiB"),
      ("pinctl secret set --allow-weak a --pin-file pin", 65, "empty"),
      ("pinctl secret get a/b --pin-file pin", 64, "1 to 64"),
      ("pinctl destroy --pin-file pin", 65, "--yes"),
      ("truncate -s 16777217 f; pinctl confirm f --pin-file pin", 65, "16 MiB"),
      ("pinctl confirm phrase --output no/sig --pin-file pin", 74, "signature"),
      ("pinctl confirm phrase --output phrase --pin-file pin", 64, "overwrite"),
      ("truncate -s 257M f; pinctl simulate --pins f", 65, "256 MiB"),
    ] as [(String, Int32, String)])
  func badInputNamesItsCauseAndChangesNothing(command: String, status: Int32, cause: String) throws
  {
    let box = try Sandbox(wallet: "")
    try box.fail(times: 1)
    let before = try box.files()
    let run = try box.sh(command)
    #expect(run.ended(status, cause), "\(run)")
    #expect(run.err.contains("Hint: "), "\(run)")
    #expect(run.out.isEmpty, "\(run)")
    #expect(![rightPin, wrongPin, "saus", "\u{1b}"].contains(where: run.err.contains))
    #expect(try box.files() == before)
  }

  @Test func aGeneratedPhraseIsPrintedOnceAndRecovers() throws {
    let box = try Sandbox()
    let printed = try box.must("pinctl set-pin \(cheap) --words 24 --language japanese", rightPin)
    #expect(printed.out.split(separator: " ").count == 24)
    #expect(printed.err.contains("does not replace"))
    try box.must("pinctl reset-via-seed --check", String(printed.out.dropLast()))

    let object = try box.must("pinctl set-pin --wallet b \(cheap) --generate-pin --json")
    try box.must(
      "pinctl reset-via-seed --wallet b --check", try #require(object.text("seed_phrase")))
    try box.must("pinctl verify --wallet b", try #require(object.text("pin")))

    #expect(
      try box.must("pinctl set-pin --wallet c \(cheap) --seed-output new; stat -c %a new", rightPin)
        .out == "600\n")
    try box.must("pinctl reset-via-seed --wallet c --check --seed-file new")
  }

  @Test(arguments: [
    ">/dev/full", ">&-", "--json >/dev/full", "--seed-output phrase", "--seed-output no/file",
  ])
  func aPhraseThatCannotBeShownSavesNothing(redirection: String) throws {
    let box = try Sandbox()
    #expect(
      [65, 74].contains(try box.sh("pinctl set-pin \(cheap) \(redirection)", rightPin).status))
    #expect(try box.status().status == 4)
    #expect(try box.sh("find .local -type f").out.isEmpty)
    #expect(box.read("phrase") == phrase + "\n")
  }

  @Test(arguments: ["english", "french"])
  func twoLanguagesNeedAChoiceOnlyAtEnrolment(language: String) throws {
    let box = try Sandbox()
    try box.write("phrase", twoLanguagePhrase)
    #expect(try box.sh("pinctl set-pin --seed-file phrase", rightPin).ended(65, "--language"))
    try box.enrol("--language \(language)")
    #expect(try box.sh("pinctl reset-via-seed --check --seed-file phrase").status == 0)
  }

  @Test func settingsAreRememberedAndOverridden() throws {
    let box = try Sandbox()
    try box.must(
      "pinctl set-pin --seed-file phrase \(cheap) --passcode --policy backoff --limit 7 --on-limit wipe",
      "café au quai 47 nuit")
    try box.must(
      "pinctl set-pin --delay 5", "cafe\u{301} au quai 47 nuit", "plum velvet anchor moth")
    try box.must("pinctl reset-via-seed --max-delay 8", phrase, "tiger lamp orbit fudge")
    let status = try box.status()
    #expect(status.json["schedule"] as? [Int] == [0, 0, 0, 0, 5, 8])
    #expect(status.text("on_limit") == "wipe")
    try box.must("pinctl set-pin --no-passcode --allow-weak", "tiger lamp orbit fudge", "1234")
    #expect(try box.verify("1234").status == 0)
  }

  @Test func ifMissingLeavesAWalletAndItsInputAlone() throws {
    let box = try Sandbox(wallet: "--if-missing")
    let before = try box.files()
    #expect(
      try box.must("pinctl set-pin --if-missing --seed-file gone --limit 3; cat", newPin).out
        == newPin + "\n")
    #expect(try box.files() == before)
  }

  @Test func aSlowChangeDoesNotUndoAnothersSettings() throws {
    let box = try Sandbox(wallet: "")
    let run = try box.sh(
      "mkfifo f; pinctl set-pin --pin-file f --new-pin-file pin & exec 3>f; cat pin pin | pinctl set-pin --limit 3; cat pin >&3; wait $!"
    )
    #expect(run.ended(69, "meanwhile"))
    #expect(try box.status().number("limit") == 3)
  }
}
