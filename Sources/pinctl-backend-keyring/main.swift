import Backend

Helper.serve { _ in try KeyringBackend() }
