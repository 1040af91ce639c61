import Backend
import Foundation
import TestSupport
import Testing

private let restore = "pinctl restore --seed-file phrase --new-pin-file new"

@Suite struct Backups {
  @Test(arguments: BackendKind.testable)
  func restoresEverythingOnAnotherMachine(kind: BackendKind) throws {
    let box = try Sandbox(filledOn: kind, "--limit 7 --on-limit wipe")
    let key = try box.must("pinctl secret get a --pin-file pin >&2; pinctl public-key").out
    try box.must("umask 0; pinctl backup copy < /dev/null; rm -r .local")
    #expect(try box.must("stat -c %a copy").out == "600\n")
    if kind == .server {
      #expect(try box.sh(restore + " copy").ended(65, "add --backend file"))
      #expect(!box.has(box.data))
      try box.invite()
    }
    let run = try box.must(
      restore + " copy --wallet moved --json" + (kind == .server ? " --invite-file invite" : ""))
    #expect(run.number("secrets_kept") == 2)
    #expect(run.text("backend") == kind.name)
    box.environment["PINCTL_WALLET"] = "moved"
    let status = try box.status()
    #expect(status.number("limit") == 7)
    #expect(status.text("on_limit") == "wipe")
    #expect(status.json["secrets_changed_since_backup"] as? Bool == false)
    #expect(try box.events(pin: "new") == filling + ["released", "restored"])
    #expect(try box.holdsBothSecrets(pin: "new"))
    #expect(try box.must("pinctl public-key").out == key)
  }

  @Test func needsNoBackendAndHoldsNothingOfThePin() throws {
    let box = try Sandbox(filledOn: .server)
    try box.must("rm server.sock; pinctl backup - | cat > copy")
    // The PIN's salt and slot stand before the public key, what follows it, the tag and the checksum.
    let pinFields = try box.bytes(box.data + "/keys").dropLast(
      42 + Forger.sizeAfterPublicKey + 32 + 32
    ).suffix(32 + 72)
    for start in stride(from: pinFields.startIndex, to: pinFields.endIndex, by: 8) {
      #expect(try box.bytes("copy").firstRange(of: pinFields[start..<start + 8]) == nil)
    }
    try box.must("cat copy | \(restore) - --wallet b --backend file")
    #expect(try box.holdsBothSecrets(pin: "new", "--wallet b"))
  }

  @Test func replacesOnlyAnEarlierBackupOfTheSameWallet() throws {
    let box = try Sandbox(filledOn: .file)
    try box.enrol("--wallet b")
    try box.must("pinctl backup theirs --wallet b; pinctl backup own; head -c 200 own > cut")
    for (file, cause) in [
      ("theirs", "another wallet"), ("cut", "damaged"), ("pin", "not a backup"),
    ] {
      let before = try box.bytes(file)
      #expect(try box.sh("pinctl backup \(file)").ended(65, cause))
      #expect(try box.bytes(file) == before)
    }
    #expect(try box.sh("pinctl backup --force \(box.data)/keys").ended(65, "own folder"))
    #expect(try box.sh("pinctl backup missing/file").status == 74)
    try box.must("pinctl backup theirs --force; ln -s own link; pinctl backup link; test -L link")

    // A rotation leaves it the same wallet. Its old self must not replace the newer backup.
    try box.must(restore + " own --wallet old")
    try box.must("pinctl rotate --seed-file other", rightPin, newPin)
    try box.must("pinctl backup own; pinctl backup theirs; pinctl restore --check own < other")
    #expect(try box.sh("pinctl backup own --wallet old").status == 65)
  }

  @Test func cronNeverReplacesTheLastCopyOfWipedSecrets() throws {
    let box = try Sandbox(filledOn: .file, "--limit 1 --on-limit wipe")
    try box.must("pinctl backup copy")
    try box.fail(times: 1)
    #expect(try box.sh("pinctl backup copy").status == 5)
    try box.must("pinctl reset-via-seed --seed-file phrase --new-pin-file pin")
    #expect(try box.sh("pinctl backup copy").ended(65, "before a wipe"))
    #expect(
      try box.sh("pinctl backup second; pinctl backup second; pinctl backup copy").status == 65)
    try box.must(restore + " copy --wallet b")
    #expect(try box.holdsBothSecrets(pin: "new", "--wallet b"))
    #expect(try box.sh("pinctl backup copy --wallet b && pinctl backup copy").status == 65)
  }

  @Test(arguments: [
    "rm -r .local; \(restore) january",
    "cp saved/share/pinctl/default/secrets .local/share/pinctl/default",
    "cp saved/share/pinctl/default/secrets .local/share/pinctl/default; pinctl secret set --allow-weak d --pin-file pin < new",
    "rm -r .local; cp -a saved .local; rm -r .local/state; pinctl reset-via-seed --seed-file phrase --new-pin-file new",
    "pinctl set-pin --keep-pin --pin-file pin; rm -r .local/share; cp -a saved/share .local; pinctl reset-via-seed --seed-file phrase --new-pin-file new",
  ])
  func anOlderSelfNeverReplacesALaterBackup(goingBack: String) throws {
    let box = try Sandbox(filledOn: .file)
    try box.save()
    try box.must(
      "pinctl backup january; pinctl secret set --allow-weak c --pin-file pin < new; pinctl backup latest; "
        + goingBack)
    #expect(try box.sh("pinctl backup latest").ended(65, "may hold secrets"))
    try box.must("pinctl backup february; pinctl backup february")
    #expect(try box.sh("pinctl backup latest").status == 65)
  }

  @Test(.waitsInRealTime) func aChangeDuringABackupDoesNotStopTheNextOne() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must(
      """
      strace -o /dev/null -e trace=fsync -e inject=fsync:delay_enter=2s:when=1 pinctl backup copy &
      until [[ -e .copy.tmp || -e copy ]]; do sleep 0.01; done
      pinctl secret set --allow-weak c --pin-file pin < new; wait $!
      """)
    try box.must("pinctl backup copy")
  }

  @Test func worksWhereNothingCanBeWritten() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must(
      "chmod -R a-w .local; trap 'chmod -R u+w .local' EXIT; \(withoutPrivileges) pinctl backup copy"
    )
    try box.must("pinctl restore copy --check --seed-file phrase")
  }

  @Test func aFaultNeverCostsTheEarlierBackup() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("pinctl backup first; cp first copy")
    for point in try box.faultPoints(of: "backup copy") {
      for fault in Fault.crashes {
        try box.must("cp first copy")
        _ = try box.run("backup copy", at: point, fault.injection)
        #expect(
          try box.sh("pinctl restore --check copy < phrase").ended(0, "2 secrets"), "\(point)")
      }
    }
  }

  @Test func restoreNamesWhatIsWrongAndWritesNothing() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must(
      """
      truncate -s 396M huge; pinctl backup good; for name in flipped newer forged; do cp good $name; done
      head -c -1 good > short; head -c 20 good > stub; : > empty; cp \(box.data)/keys keys
      printf x | dd of=flipped bs=1 seek=140 conv=notrunc
      """)
    try box.reframe("newer") { $0[7] = 4 }
    try box.reframe("forged") { $0[155] = 100 }
    // The last value ends before the checksum of `secrets`, which must then fit too.
    try box.reframe(box.data + "/secrets") { $0[$0.count - 1] ^= 1 }
    try box.must("pinctl backup secret; rm -r .local")

    let cases: [(String, Int32, String)] = [
      ("short", 5, "cut off"), ("stub", 5, "cut off"), ("flipped", 5, "altered"),
      ("newer", 69, "newer"), ("empty", 65, "not a backup"), ("keys", 65, "not a backup"),
      ("forged", 5, "settings were altered"), ("secret", 5, "Secrets in the backup"),
      ("nowhere", 65, "No such file"), ("huge", 65, "395 MiB"),
    ]
    for (file, status, cause) in cases {
      for mode in ["", "--check"] {
        let run = try box.sh("\(restore) \(file) \(mode)")
        #expect(run.ended(status, cause), "\(file): \(run)")
      }
    }
    #expect(try box.sh("pinctl restore good", otherPhrase, newPin).ended(1, "not this backup's"))
    #expect(try box.sh("pinctl restore good --check", phrase).ended(0, "2 secrets"))
    #expect(!box.has(".local"))

    #expect(try box.sh(restore + " forged --force \(cheap)").ended(0, "could not be trusted"))
    #expect(try box.status().number("limit") == 10)
    #expect(try box.sh(restore + " secret --force --wallet b").ended(0, "altered: b."))
  }

  @Test(arguments: ["true", "rm -r .local/state", "rm -r .local/share"])
  func restoreNeverReplacesAWalletOrItsRemains(damage: String) throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("pinctl backup copy; " + damage)
    let before = try box.files()
    #expect(try box.sh(restore + " copy --force").ended(65, "never replaces"))
    #expect(try box.files() == before)
  }

  @Test func statusFollowsTheBackup() throws {
    let box = try Sandbox(filledOn: .file)
    let hasChanged = { try box.status().json["secrets_changed_since_backup"] as? Bool }
    #expect(try hasChanged() == nil)
    #expect(try box.sh("pinctl status").out.contains("none known"))
    let time = try box.must("pinctl backup copy --json").text("backup_time")
    try box.must("pinctl set-pin --keep-pin --pin-file pin; pinctl secret get a --pin-file pin")
    #expect(try hasChanged() == false)
    #expect(time != nil)
    #expect(try box.status().text("last_backup") == time)
    try box.must("pinctl secret remove a --pin-file pin")
    #expect(try hasChanged() == true)
    #expect(try box.sh("pinctl status").out.contains("changed since"))
    #expect(try box.sh("pinctl backup - > /dev/full").status == 74)
    #expect(try hasChanged() == true)
    #expect(try box.sh("pinctl backup /dev/null").status == 0)
    #expect(try hasChanged() == true)
    #expect(try box.sh("pinctl backup - | cat > piped").ended(0, "does not count it"))
    #expect(try hasChanged() == true)
    try box.must("pinctl backup copy; pinctl rotate --seed-file other", rightPin, newPin)
    #expect(try hasChanged() == true)
    try box.must("pinctl destroy --yes --pin-file new")
    #expect(try box.sh("find .local -type f").out.isEmpty)
  }

  @Test func aCopiedDataFolderIsToldSo() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("rm -r .local/state")
    for command in ["status --check", "verify --pin-file pin", "backup copy"] {
      let run = try box.sh("pinctl " + command)
      let text = run.out + run.err
      #expect(run.status == 5)
      #expect(text.contains("is a copy"))
      #expect(text.contains("reset-via-seed"))
      #expect(!text.contains("damaged"))
    }
    #expect(try box.status().text("state") == "damaged")
  }
}
