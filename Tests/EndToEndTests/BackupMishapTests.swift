import Foundation
import TestSupport
import Testing

private let unshare = "unshare \(isRoot ? "" : "-Ur") --mount bash -e"
private let rotate = "pinctl rotate --pin-file pin --new-pin-file new --seed-file other"
private let change = "pinctl secret set --allow-weak c --force --pin-file pin < new"

/// What ordinary disks, drives and scripts do to a backup.
@Suite struct BackupMishaps {
  @Test func anOlderValueCannotBeSplicedIn() throws {
    let box = try Sandbox(wallet: "")
    let store = { (value: String) in
      try box.sh("pinctl secret remove a --purge --pin-file pin")
      try box.must("pinctl secret set --allow-weak a --pin-file pin", value)
      return Array(try box.bytes(box.data + "/secrets").dropLast(32).suffix(256 + 40))
    }
    let (older, _) = (try store("old"), try store("new"))
    try box.reframe(box.data + "/secrets") { $0 = $0.dropLast(older.count) + older }
    #expect(
      try box.sh("pinctl backup copy; pinctl restore --check copy < phrase").ended(
        5, "were altered"))
    // Storing another secret seals the list again, and must not take the splice in.
    #expect(
      try box.sh(
        "pinctl secret set --allow-weak b --pin-file pin < pin; pinctl secret get a --pin-file pin"
      )
      .status == 5)
  }

  @Test func aCheckSaysWhatItCannotProve() throws {
    let box = try Sandbox()
    try box.takeFileWallet(of: "version-2")
    let check = { try box.must("pinctl restore --check copy < phrase").err }
    #expect(try check().contains("swapped for an earlier value"))
    try box.must("pinctl verify < pin; pinctl backup copy")
    #expect(try !check().contains("swapped"))
  }

  @Test(
    arguments: [
      "strace -o trace -P $PWD -e inject=fsync:signal=KILL pinctl backup copy || true; grep SIGKILL trace",
      "strace -o trace -P $STATE/.last-backup.tmp -e inject=write:error=ENOSPC pinctl backup copy; grep INJECTED trace",
      "pinctl backup copy; rm $STATE/last-backup",
      "pinctl backup copy; echo junk > $STATE/last-backup",
    ], [false, true])
  func itIsRecognisedWhateverBecameOfTheNote(mishap: String, isFirst: Bool) throws {
    let box = try Sandbox(filledOn: .file)
    if !isFirst { try box.must("pinctl backup copy; " + change) }
    try box.must("STATE=\(box.state); " + mishap)
    try box.must("\(change); \(change); pinctl backup copy")
    #expect(try box.sh("pinctl restore --check copy < phrase").ended(0, "3 secrets"))
  }

  @Test(arguments: ["EPERM", "ENOSYS", "EOPNOTSUPP"])
  func aStickWithoutModesTakesIt(refusal: String) throws {
    let box = try Sandbox(filledOn: .file)
    try box.must(
      "strace -o trace -P $PWD/.copy.tmp -e inject=fchmod:error=\(refusal) pinctl backup copy")
    #expect(box.read("trace").contains("INJECTED"))
    #expect(try box.sh("pinctl restore --check copy < phrase").ended(0, "2 secrets"))
  }

  @Test func aDriveThatIsNotMountedIsNoticed() throws {
    let box = try Sandbox(filledOn: .file)
    let recipe = "pinctl backup usb/backups/wallet.pinctl --json"
    let mounted = try box.must(
      "mkdir usb; " + unshare, "mount -t tmpfs none usb; mkdir usb/backups", recipe,
      "pinctl backup usb/w --json")
    #expect(mounted.err == "")
    #expect(try box.sh(recipe).ended(74, "mount that"))
    #expect(
      try box.sh("pinctl backup usb/w --json").ended(0, "The earlier backup at usb/w was gone"))
    #expect(try box.must("pinctl backup usb/other --json").err == "")
  }

  @Test(arguments: ["/dev/null", "/dev/zero", "- > /dev/zero", "/dev/fd/3 3> /dev/zero"])
  func aDeviceIsNoBackup(target: String) throws {
    let box = try Sandbox(filledOn: .file)
    #expect(try box.sh("pinctl backup \(target)").ended(0, "does not count as a backup"))
    #expect(try box.status().json["last_backup"] is NSNull)
  }

  @Test(
    .enabled(
      if: isRoot && FileManager.default.fileExists(atPath: "/dev/loop-control"),
      "it needs a loop device"))
  func aDiskIsWrittenOnlyByForce() throws {
    let box = try Sandbox(filledOn: .file)
    let disk = try box.must("truncate -s 1M image; losetup --find --show image").out.dropLast()
    defer { _ = try? box.sh("losetup --detach \(disk)") }
    for target in ["\(disk)", "link", "- > \(disk)"] {
      #expect(try box.sh("ln -sf \(disk) link; pinctl backup \(target)").ended(65, "whole disk"))
    }
    try box.must("cmp -n 4096 \(disk) /dev/zero")
    #expect(try box.must("pinctl backup --force \(disk); head -c 7 image").out == "pinctlB")
    #expect(try box.status().json["last_backup"] is NSNull)
  }

  @Test(arguments: ["usb", "usb/w"])
  func aScriptsOwnLockHoldsNothingUp(locked: String) throws {
    let box = try Sandbox(filledOn: .file)
    #expect(
      try box.must("mkdir usb; timeout 20 flock \(locked) pinctl backup usb/w; ls -A usb").out
        == "w\n")
  }

  @Test func aLongNameWillDoAndDraftsGoToo() throws {
    let box = try Sandbox(filledOn: .file)
    try box.must("touch \(box.data)/.secrets.staged.tmp; pinctl backup $(printf %0245d 0)")
    #expect(!box.has(box.data + "/.secrets.staged.tmp"))
  }

  @Test func twoWalletsAtOnceNeverShareAFile() throws {
    let box = try Sandbox(filledOn: .file)
    try box.enrol("--wallet b")
    let statuses = try box.must(
      "for i in {1..8}; do for w in default b; do (pinctl backup copy --wallet $w || echo $w $?) & done; done | sort -u"
    )
    #expect(["b 65\n", "default 65\n"].contains(statuses.out))
  }

  @Test(arguments: ["echo junk >", "rm", "chmod 0"])
  func aLostHistoryNeverReplacesTheBackupsOwn(damage: String) throws {
    let box = try Sandbox(filledOn: .file)
    try box.must(
      """
      pinctl secret get a --pin-file pin; pinctl backup copy; \(damage) \(box.data)/pin-history
      \(withoutPrivileges) pinctl backup copy; rm -f \(box.data)/pin-history
      pinctl confirm pin --pin-file pin; pinctl backup copy; pinctl backup copy
      rm -r .local; pinctl restore copy --seed-file phrase --new-pin-file pin
      """)
    #expect(try box.events() == filling + ["released", "confirmed", "restored"])
  }

  @Test(arguments: ["pin-history.staged", "secrets.staged"])
  func anUnfinishedRotationIsBackedUpFromAReadOnlyDisk(staged: String) throws {
    let box = try Sandbox(filledOn: .file)
    // The rename that has it as its source is the one that would install it.
    try box.sh("strace -o trace -P \(box.data)/\(staged) -e inject=/rename:signal=KILL " + rotate)
    #expect(box.has(box.data + "/" + staged))
    try box.must(unshare, "mount --bind -o ro .local .local; pinctl backup copy")
    try box.must("rm -r .local; pinctl restore copy --seed-file other --new-pin-file pin")
    #expect(try box.events() == filling + ["rotated", "restored"])
    #expect(try box.holdsBothSecrets(pin: "pin"))
  }

  @Test(
    arguments: [".secrets.staged.tmp", ".keys.tmp"],
    [
      "verify --pin-file pin", "reset-via-seed --seed-file phrase --new-pin-file pin",
    ])
  func aKilledRotationNeverKeepsTheRoomThatTheOwnerNeeds(killedAt draft: String, command: String)
    throws
  {
    let box = try Sandbox(filledOn: .file)
    let run = try box.must(
      unshare, "head -c 60000 /dev/zero | pinctl secret set --allow-weak large --pin-file pin",
      "mkdir tight; mount -t tmpfs -o size=512k none tight; cp -a .local tight; export HOME=$PWD/tight",
      "! strace -o trace -P ~/.local/share/pinctl/default/\(draft) -e inject=fsync:signal=KILL \(rotate)",
      "grep -q SIGKILL trace; ! cat /dev/zero > tight/filler",
      "pinctl \(command); find tight -name '*.tmp' -o -name '*.staged'")
    #expect(run.out == "")
  }
}
