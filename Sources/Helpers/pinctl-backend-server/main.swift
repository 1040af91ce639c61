import Glibc
import HelperProtocol

// libcurl would write the TLS keys to that file, and with them the token, the proof and the share.
unsetenv("SSLKEYLOGFILE")
HelperProcess.serve { ServerBackend(client: try Client($0.settings), invite: $0.credential) }
