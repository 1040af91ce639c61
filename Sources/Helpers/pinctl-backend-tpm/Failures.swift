import Backend
import CTss2
import Glibc

/// Each way that a TPM lets us down, with its way out.
enum Failures {
  static let cleared: BackendError = BackendError(
    .lost, "The TPM was cleared, perhaps by a firmware update.")
  static let another: BackendError = BackendError(
    .lost, "This is another TPM than the one that the wallet was enrolled on.",
    hint: "Go back to that TPM, or enrol on this one with 'pinctl reset-via-seed'.")
  static let clearedOrAnother: BackendError = BackendError(
    .lost, "The TPM was cleared, or is another TPM.")
  static let indexRemoved: BackendError = BackendError(
    .lost, "The wallet's index was removed from the TPM.")
  static let noPinIndices: BackendError = BackendError(
    .unavailable, "This TPM has no PIN-fail indices, so it cannot count wrong PINs.",
    hint: "Use --backend server or --backend keyring.")
  static let doesNotCount: BackendError = BackendError(
    .unavailable, "This TPM failed a test: it does not keep the count of wrong PINs as it should.",
    hint: "Update its firmware, or use --backend server or --backend keyring.")
  static let countUnreadable: BackendError = BackendError(
    .countUnreadable, "The TPM tells its count only to its owner.",
    hint: "Give the owner password with --tpm-owner-file.")
  static let ownerPassword: BackendError = BackendError(
    .unavailable, "The TPM wants a password that was not given, or is wrong.",
    hint: "Give the owner password with --tpm-owner-file.")

  static func unreachable(tcti: String) -> BackendError {
    let device = tcti.hasPrefix("device:") ? String(tcti.dropFirst("device:".count)) : nil
    if let device, access(device, R_OK | W_OK) != 0, errno == EACCES {
      return BackendError(
        .unavailable, "No permission to use the TPM at \(device).",
        hint: "Join the tss group with 'sudo usermod -aG tss $USER', and log in again.")
    }
    return BackendError(
      .unavailable, "No TPM answers at \(tcti).",
      hint: "Check that it is switched on in the firmware.")
  }

  static func describe(_ error: TPMError) -> BackendError {
    switch error.cause {
    case RC_BAD_AUTH: ownerPassword
    case RC_NV_SPACE:
      BackendError(
        .unavailable, "The TPM's NV space is full.",
        hint: "Free an index ('tpm2_getcap handles-nv-index' lists them), or use another backend.")
    case _ where error.isOutOfSlots:
      BackendError(
        .unavailable, "The TPM's slots are full, perhaps of what a killed program left there.",
        hint: "While no other program uses it, free them with 'tpm2_flushcontext -t' and "
          + "'tpm2_flushcontext -l', or reboot. Through /dev/tpmrm0 this does not happen.")
    default:
      BackendError(.unavailable, "The TPM failed: \(String(cString: Tss2_RC_Decode(error.code))).")
    }
  }
}
