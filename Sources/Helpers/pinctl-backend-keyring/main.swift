import HelperProtocol

let connection: KeyringBackend.Connection = KeyringBackend.Connection()
HelperProcess.serve { _ in try KeyringBackend(over: connection) }
