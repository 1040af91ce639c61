import Backend
import HelperProtocol

// A count and its attempt share a client, and with it the loaded certificates and the TLS session.
var earlier: (settings: BackendSettings, client: Client)?
HelperProcess.serve { request in
  let known = earlier?.settings == request.settings ? earlier?.client : nil
  let client = try known ?? Client(request.settings)
  earlier = (request.settings, client)
  return ServerBackend(client: client, invite: request.credential)
}
