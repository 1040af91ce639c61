import HelperProtocol

HelperProcess.serve { _ in try KeyringBackend() }
