import Foundation
import TestSupport
import Testing

private func holding(_ value: String, options: String = "") throws -> Sandbox {
  let box = try Sandbox(wallet: options)
  try box.must("pinctl secret set --allow-weak key --pin-file pin", value)
  return box
}

@Suite struct Secrets {
  @Test func areAnyBytesAndHiddenOnDisk() throws {
    let box = try Sandbox(wallet: "")
    let bytes = Data((0..<65_535).map { UInt8($0 % 251) } + [10])
    try box.write("value", bytes)
    try box.must(
      "pinctl secret set --allow-weak telling-name --raw --pin-file pin < value; printf 'hunter2\\n\\r\\n' | pinctl secret set --allow-weak b --pin-file pin"
    )
    #expect(try box.must("pinctl secret get telling-name --pin-file pin").bytes == bytes)
    #expect(try box.must("pinctl secret get b --pin-file pin").out == "hunter2\n")
    #expect(try box.must("pinctl secret list --pin-file pin").out == "b\ntelling-name\n")
    #expect(try box.sh("grep -rE 'telling-name|hunter2|\(rightPin)|legal' .local").status == 1)
  }

  @Test(arguments: [[0xff, 0x0a], [0x01, 0x41, 0x0d, 0x0a], [0x00, 0x0a]] as [[UInt8]])
  func onlyTextLosesAFinalLineEnd(bytes: [UInt8]) throws {
    let box = try Sandbox(wallet: "")
    try box.write("value", Data(bytes))
    let run = try box.must(
      "pinctl secret set --allow-weak a --pin-file pin < value; pinctl secret get a --pin-file pin")
    #expect(run.bytes == Data(bytes))
  }

  @Test func areReplacedOnlyByForce() throws {
    let box = try holding("old")
    #expect(
      try box.sh("pinctl secret set --allow-weak key --pin-file pin", "new").ended(65, "--force"))
    #expect(
      try box.must(
        "pinctl secret set --allow-weak key --force --pin-file -; pinctl secret get key --pin-file pin",
        rightPin, "new"
      ).out == "new")
    #expect(
      try box.sh("pinctl secret remove key --pin-file pin && pinctl secret get key --pin-file pin")
        .ended(65, "was removed"))
  }

  @Test func savedAtOnceAreAllKept() throws {
    let box = try Sandbox(wallet: "")
    #expect(
      try box.must(
        "for i in {1..8}; do echo v | pinctl secret set --allow-weak s$i --pin-file pin & done; wait; pinctl secret list --pin-file pin | wc -l"
      ).out == "8\n")
  }

  @Test func outlastAChangeABlockAndAMove() throws {
    let (box, other) = (try holding("hunter2", options: "--limit 1"), try Sandbox())
    let key = try box.must("pinctl public-key").out
    try box.must("pinctl set-pin", rightPin, newPin)
    try box.fail(times: 1)
    try other.must("mkdir -p .local/share/pinctl; cp -r \(box.data) .local/share/pinctl")
    for machine in [box, other] {
      #expect(
        try machine.must("pinctl reset-via-seed", phrase, rightPin).err.contains("1 secret kept"))
      #expect(
        try machine.must("pinctl secret get key --pin-file pin; pinctl public-key").out == "hunter2"
          + key)
    }
  }

  @Test func areWipedAtTheLimitIfSoSet() throws {
    let box = try holding("hunter2", options: "--limit 1 --on-limit wipe")
    #expect(try box.sh("pinctl verify", wrongPin).ended(1, "erased"))
    #expect(!box.has(box.data + "/secrets"))
    #expect(try box.sh("pinctl reset-via-seed", phrase, rightPin).ended(0, "secrets are gone"))
    #expect(try box.must("pinctl secret list --pin-file pin").out.isEmpty)
  }

  @Test(arguments: ["--pin-file pin", "--seed-file phrase"])
  func destroyLeavesNothing(option: String) throws {
    let box = try holding("hunter2")
    try box.must(
      "cp \(box.data)/secrets \(box.data)/secrets.damaged-1; pinctl destroy --yes \(option)")
    #expect(try box.must("find .local -path '*pinctl*'").out.isEmpty)
  }
}

@Suite struct Exec {
  @Test func givesASealedRegularFileAndNoOtherDescriptor() throws {
    let box = try holding("hunter2")
    let script =
      #"test -f "$1" && cat "$1" && ! (echo x >> "$1") 2>/dev/null && echo " $2" && ls /proc/$$/fd && cat"#
    let run = try box.must(
      "pinctl exec key --pin-file - 7<pin -- sh -c '\(script)' sh {} --file={}", rightPin, "unread")
    #expect(run.out == "hunter2 --file=/dev/fd/3\n0\n1\n2\n3\nunread\n")
  }

  @Test func givesStandardInputOrAVariable() throws {
    let box = try holding("a b$(x)")
    #expect(try box.must("pinctl exec key --pin-file pin --stdin -- cat").out == "a b$(x)")
    #expect(
      try box.must("KEY=old pinctl exec key --pin-file pin --env KEY -- env | grep ^KEY").out
        == "KEY=a b$(x)\n")
    #expect(
      try box.must("pinctl exec key --pin-file pin --stdin -- printf %s '$HOME;{}' $'\\xff'").bytes
        == Data("$HOME;{}".utf8) + [255])
  }

  @Test func theChildHasItsSignalsItsStatusAndNoLock() throws {
    let box = try holding("hunter2")
    let exec = "pinctl exec key --pin-file pin --stdin -- "
    // Signals 1 to 28. The C library keeps 32 and 33 for itself.
    let signals = "grep -E 'SigIgn|SigBlk' /proc/self/status | grep -o '.......$'"
    for parent in ["", "trap '' PIPE HUP; "] {
      #expect(try box.must(parent + exec + signals).out == box.must(parent + signals).out)
    }
    #expect(
      try ["sh -c 'exit 7'", "sh -c 'kill $$'", "pinctl verify --pin-file pin"].map {
        try box.sh(exec + $0).status
      } == [7, 143, 0])
  }

  @Test func reportsAMissingCommandBeforeThePin() throws {
    let box = try holding("hunter2")
    #expect(
      try ["nothing {}", "./pin {}", "cat"].map { try box.sh("pinctl exec key -- " + $0).status }
        == [127, 126, 125])
    #expect(
      try box.sh("echo 'touch ran' > s; chmod +x s; pinctl exec key --pin-file pin -- ./s {}")
        .status == 126)
    #expect(!box.has("ran"))
  }

  @Test func ageDecryptsWithAnIdentity() throws {
    let box = try Sandbox(wallet: "")
    let run = try box.must(
      """
      age-keygen | pinctl secret set --allow-weak identity --pin-file pin
      echo hello | age -r "$(pinctl exec identity --pin-file pin -- age-keygen -y {})" > note.age
      pinctl exec identity --pin-file pin -- age --decrypt --identity {} note.age
      """)
    #expect(run.out == "hello\n")
  }
}

@Suite struct Confirm {
  @Test func minisignAcceptsExactlyTheConfirmedBytes() throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      "pinctl public-key > key.pub; pinctl reset-via-seed; echo 'pay 1 to alice' > tx; pinctl confirm tx --pin-file pin",
      phrase, rightPin)
    #expect(
      try box.must("minisign -V -H -p key.pub -m tx").out.contains(
        /Trusted comment: timestamp:\d+\ttime:20\S+Z\twallet:default/))
    #expect(try box.sh("sed -i s/1/2/ tx; minisign -V -p key.pub -m tx").status == 1)
  }

  @Test func signsWhatItShowedEvenIfTheFileChanges() throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      "echo shown | tee tx > original; mkfifo f; pinctl confirm tx --pin-file f & exec 3>f; echo swapped > tx; cat pin >&3; wait $!"
    )
    #expect(try box.sh("minisign -V -p <(pinctl public-key) -m original -x tx.minisig").status == 0)
  }

  @Test func showsHiddenCharactersAndSaysWhenItSummarises() throws {
    let box = try Sandbox(wallet: "")
    let show = { (making: String) in
      try box.must(
        "\(making) | tee tx | pinctl confirm - --output sig --allow not-shown --pin-file pin"
      ).err
    }
    try box.write("text", "to \u{202e}bob\u{1b}[2K\rä\u{200b}\nSHA-256: 0\n")
    #expect(
      try show("cat text").contains("| to <U+202E>bob<U+001B>[2K<U+000D>ä<U+200B>\n| SHA-256: 0\n"))
    for making in ["printf 'a\\0b'", "printf '\\xff'"] {
      let shown = try show(making)
      #expect(shown.contains("summary"))
      #expect(shown.count < 4000)
      #expect(try shown.contains(box.must("sha256sum tx").out.prefix(64)))
    }
  }

  @Test func neverWritesThroughAPlantedLink() throws {
    let box = try Sandbox(wallet: "")
    try box.must("echo tx > tx; ln -s phrase tx.minisig; pinctl confirm tx --pin-file pin")
    #expect(box.read("phrase") == phrase + "\n")
    #expect(box.read("tx.minisig").hasPrefix("untrusted comment"))
  }
}
