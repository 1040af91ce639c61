import Foundation
import Platform

/// Real displays, and a pinentry that follows a script.
extension Sandbox {
  package func startX() throws {
    try must(
      "printf '\\377\\377\\0\\0\\0\\0\\0\\022MIT-MAGIC-COOKIE-1\\0\\020' > .Xauthority; head -c 16 /dev/urandom >> .Xauthority"
    )
    try start(
      "Xvfb -displayfd 3 -auth .Xauthority -noreset -nolisten tcp -nolisten unix -screen 0 1024x768x24 3> display"
    )
    try eventually("Xvfb starts") { read("display").hasSuffix("\n") }
    environment["DISPLAY"] = ":" + read("display").dropLast()
  }

  package func startWayland() throws {
    try must("mkdir -m 700 runtime; echo 'xwayland disable' > sway.conf")
    environment["XDG_RUNTIME_DIR"] = path + "/runtime"
    // sway refuses to run as root.
    try start(
      "env WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 "
        + "\(isRoot ? "unshare --map-user=1 --map-group=1" : "") sway -c sway.conf", log: "sway.log"
    )
    environment["WAYLAND_DISPLAY"] = "wayland-1"
    try eventually("sway starts: \(read("sway.log"))") {
      try sh("wl-copy --clear").status == 0
    }
  }

  /// Waits for pinctl's window, and types into it.
  package func typeIntoWindow(_ keys: String) throws {
    var window = ""
    try eventually("a window opens") {
      window = try sh("xdotool search --onlyvisible --name '^(\\[.*)?pinctl' | tail -n 1").out
      return !window.isEmpty
    }
    try must(
      "xdotool windowfocus --sync \(window.dropLast()); xdotool type \(keys); xdotool key Return")
  }

  /// Each of `answers` is its reply to one GETPIN: what was typed, a whole line from ERR on, or `exit`.
  /// What it was sent is in `asked`.
  package func scriptPinentry(_ answers: String...) throws {
    try write("answers", answers.map { $0 + "\n" }.joined())
    try write(
      "pinentry",
      """
      #!/bin/sh
      exec 3< \(path)/answers; echo OK Hello
      while IFS= read -r line; do
        [ "$line" != 'GETINFO flavor' ] || { printf 'D %s\\nOK\\n' "${FLAVOR-qt}"; continue; }
        printf '%s\\n' "$line" >> \(path)/asked
        [ "$line" = GETPIN ] || { echo OK; continue; }
        read -r answer <&3 || exec sleep 600
        case $answer in exit) exit 1 ;; ERR*) echo "$answer" ;; *) printf 'D %s\\nOK\\n' "$answer" ;; esac
      done
      """)
    try must("chmod +x pinentry; rm -f asked")
    (environment["PINCTL_PINENTRY"], environment["DISPLAY"]) = (path + "/pinentry", "none")
  }

  package var asked: [String] { read("asked").split(separator: "\n").map(String.init) }
}
