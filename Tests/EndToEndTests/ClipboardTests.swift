import Foundation
import TestSupport
import Testing

extension Sandbox {
  /// Returns the lines that paste and copy.
  fileprivate func startClipboard(of display: String) throws -> (paste: String, copy: String) {
    try must("pinctl secret set a --allow-weak --pin-file pin", "hünter 2")
    try display == "X" ? startX() : startWayland()
    return display == "X"
      ? ("xclip -selection clipboard -out", "xclip -selection clipboard &> /dev/null")
      : ("wl-paste --no-newline", "wl-copy &> /dev/null")
  }
}

@Suite(.waitsInRealTime) struct Clipboard {
  @Test(arguments: ["X", "Wayland"])
  func itIsThereAndInNoArgumentAndThenGone(display: String) throws {
    let box = try Sandbox(wallet: "")
    let (paste, _) = try box.startClipboard(of: display)
    // Until `go` is there, the wait does not begin, so that a busy machine cannot miss it.
    try box.must(
      #"mkdir slow; printf '#!/bin/sh\necho $1 > ~/waited; until [ -e ~/go ]; do /bin/sleep 0.1; done' > slow/sleep; chmod +x slow/sleep"#
    )
    try box.must("PATH=$PWD/slow:$PATH pinctl secret copy a --pin-file pin")
    defer { try? box.write("go", "") }
    try eventually("it is there") { try box.sh(paste).out == "hünter 2" }
    #expect(try box.sh("grep -ls 'h[^ ]*nter [2]' /proc/[0-9]*/cmdline").out == "")
    #expect(try box.events().last == "released")
    try box.write("go", "")
    try eventually("it is cleared") { try box.sh(paste).out.isEmpty }
    #expect(box.read("waited") == "30\n")
  }

  @Test(arguments: ["X", "Wayland"])
  func whatWasCopiedSinceIsLeft(display: String) throws {
    let box = try Sandbox(wallet: "")
    let (paste, copy) = try box.startClipboard(of: display)
    try box.must(
      "MARK=$PWD pinctl secret copy a --clear-after 1 --pin-file pin; printf other | \(copy)")
    try eventually("the cleaner ends") {
      try box.sh("grep -lsz ^MARK=$PWD /proc/[0-9]*/environ").out.isEmpty
    }
    #expect(try box.sh(paste).out == "other")
  }

  @Test(arguments: [("--sensitive", true), ("--clear", false)])
  func itIsMarkedWhereTheProgramCan(help: String, isMarked: Bool) throws {
    let box = try Sandbox(wallet: "")
    try box.must(
      """
      pinctl secret set a --allow-weak --pin-file pin <<< x; mkdir bin; ln -s /bin/false bin/wl-paste
      printf '#!/bin/sh\\necho "$@" > ~/arguments; echo \(help)' > bin/wl-copy; chmod +x bin/wl-copy
      WAYLAND_DISPLAY=none PATH=$PWD/bin:$PATH pinctl secret copy a --clear-after 1 --pin-file pin
      """)
    #expect(box.read("arguments").contains("--sensitive") == isMarked)
  }

  @Test func theTimeRunsFromWhenItIsThere() throws {
    let box = try Sandbox(wallet: "")
    let (paste, _) = try box.startClipboard(of: "X")
    try box.must(
      """
      mkdir slow; printf '#!/bin/sh\\n[ $# = 3 ] || sleep 2; exec /usr/bin/xclip "$@"' > slow/xclip; chmod +x slow/xclip
      PATH=$PWD/slow:$PATH pinctl secret copy a --clear-after 1 --pin-file pin
      """)
    try eventually("it is cleared") { try box.sh(paste).out.isEmpty }
  }

  @Test func withoutAClipboardNoPinIsChecked() throws {
    let box = try Sandbox(wallet: "")
    let run = try box.sh("pinctl secret copy a --json --pin-file -", wrongPin)
    #expect(run.text("reason") == "no-clipboard")
    #expect(run.number("failures") == 0)
  }

  @Test func aSecretThatRulesBindStaysOffIt() throws {
    let box = try Sandbox(signerWith: "--max-per-day '1 ETH'")
    #expect(
      try box.sh("DISPLAY=none pinctl secret copy main --json --pin-file pin").text("rule")
        == "--max-per-day")
  }
}
