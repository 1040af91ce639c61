import Glibc

/// The variables with which our libraries log what passes through them, or abort. They are all left
/// out for a helper and the server. Those for proxies, buses and certificates are none of them.
package enum DebugSwitches {
  private static let names: Set<String> = [
    // libtss2's trace holds the proof and the share.
    "TSS2_LOG", "TSS2_LOGFILE", "TCTI_PCAP_FILE",
    // GLib prints D-Bus messages, and can make a mere warning fatal in the middle of an attempt.
    "G_MESSAGES_DEBUG", "G_DBUS_DEBUG", "G_DEBUG", "GOBJECT_DEBUG", "GPGRT_TRACE_FILE",
    // libcurl and GnuTLS write the keys of a TLS session, which open the token, the proof and the share.
    "SSLKEYLOGFILE", "QLOGDIR", "CURL_DEBUG", "GNUTLS_DEBUG_LEVEL", "P11_KIT_DEBUG",
    // What libcurl uses to log in to a proxy.
    "KRB5_TRACE", "COMERR_DEBUG", "COMERR_DEBUG_FILE",
  ]

  /// For a program that is about to start. Some libraries read theirs before its `main`.
  package static var environmentWithoutThem: [[UInt8]] {
    Process.environmentEntries.filter { entry in
      !names.contains(String(decoding: entry.prefix { $0 != UInt8(ascii: "=") }, as: UTF8.self))
    }
  }

  /// For this process, whoever started it.
  package static func turnOff() {
    for name in names { unsetenv(name) }
  }
}
