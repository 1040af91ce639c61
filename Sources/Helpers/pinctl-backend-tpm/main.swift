import HelperProtocol

HelperProcess.serve { TPMBackend(tcti: $0.settings.address, ownerPassword: $0.credential) }
