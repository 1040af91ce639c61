/// What an Ethereum transaction may cost beside its value, in wei. What the file leaves open is nil.
struct GasFee {
  /// No transaction takes less. A signer that is given less, or ignores the field, estimates its own.
  static let leastGas: BigNumber = BigNumber(21_000)
  /// By EIP-4844.
  private static let gasPerBlob: Int = 1 << 17

  var gasLimit: BigNumber?
  /// The most for each unit of gas, the tip included.
  var price: BigNumber?
  var tip: BigNumber?
  var blobCount: Int = 0
  var blobPrice: BigNumber?

  /// By the file's own numbers. Nil if it leaves one of them to the signer.
  var ceiling: BigNumber? {
    guard let gasLimit, let price, blobCount == 0 || blobPrice != nil else { return nil }
    return gasLimit * price + blobFee
  }

  /// What it can reach whatever the signer fills in.
  var reach: BigNumber {
    max(gasLimit ?? GasFee.leastGas, GasFee.leastGas) * (price ?? tip ?? BigNumber(0)) + blobFee
  }

  private var blobFee: BigNumber {
    BigNumber(blobCount * GasFee.gasPerBlob) * (blobPrice ?? BigNumber(0))
  }
}
