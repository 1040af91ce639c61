import HelperProtocol

HelperProcess.serve { ServerBackend(client: try Client($0.settings), invite: $0.credential) }
