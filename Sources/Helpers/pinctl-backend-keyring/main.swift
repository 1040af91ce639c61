import HelperProtocol

Helper.serve { _ in try KeyringBackend() }
