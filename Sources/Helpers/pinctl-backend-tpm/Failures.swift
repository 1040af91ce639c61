import Backend
import CTss2
import Glibc
import Platform

/// Each way that a TPM lets us down, with its way out.
enum Failures {
  static let cleared: BackendError = BackendError(
    .lost, "The TPM was cleared, perhaps by a firmware update.")
  static let another: BackendError = BackendError(
    .outOfSight, "This is another TPM than the one that the wallet was enrolled on.",
    hint: "Go back to that TPM, or enrol on this one with 'pinctl reset-via-seed'.")
  static let clearedOrAnother: BackendError = BackendError(
    .outOfSight, "The TPM was cleared, or is another TPM.",
    hint:
      "Go back to the TPM that the wallet was enrolled on, or enrol on this one with 'pinctl reset-via-seed'."
  )
  static let indexRemoved: BackendError = BackendError(
    .lost, "The wallet's index was removed from the TPM.")
  static let noPinIndices: BackendError = BackendError(
    .unavailable, "This TPM has no PIN-fail indices, so it cannot count wrong PINs.",
    hint: "Use --backend server or --backend keyring.")
  static let noWriteOnce: BackendError = BackendError(
    .unavailable,
    "This TPM lacks the command PolicyNvWritten, so it cannot keep its count from being rewritten.",
    hint: "Use --backend server or --backend keyring.")
  static let endorsementPassword: BackendError = BackendError(
    .unavailable,
    "The TPM's endorsement hierarchy has been given a password since the wallet was enrolled.",
    hint:
      "Take it off with 'tpm2_changeauth -c e -p file:PASSWORD_FILE', or enrol without that hierarchy by 'pinctl reset-via-seed'."
  )
  static let doesNotCount: BackendError = BackendError(
    .unavailable, "This TPM failed a test: it does not keep the count of wrong PINs as it should.",
    hint: "Update its firmware, or use --backend server or --backend keyring.")
  static let countUnreadable: BackendError = BackendError(
    .countUnreadable, "The TPM tells its count only to its owner.",
    hint: "Give the owner password with --tpm-owner-file.")
  static let ownerPassword: BackendError = BackendError(
    .unavailable, "The TPM wants a password that was not given, or is wrong.",
    hint: "Give the owner password with --tpm-owner-file.")

  static func switchedOff(isStorage: Bool) -> BackendError {
    BackendError(
      .unavailable,
      "The TPM's \(isStorage ? "storage" : "endorsement") hierarchy is switched off, so the wallet's part cannot be reached.",
      hint:
        "A reboot switches it on again, unless the firmware's TPM settings or a program at boot turn it off."
    )
  }

  /// libtss2 has one code for all that can go wrong with a device, so the device is asked why.
  static func notConnected(tcti: String, code: TSS2_RC) -> BackendError {
    let form =
      "--tpm takes a TCTI such as device:\(BackendSettings.tpmDevice) or swtpm:path=SOCKET."
    switch code {
    case RC_TCTI_NOT_SUPPORTED:
      return BackendError(
        .unavailable, "libtss2 has no transport for \(tcti).",
        hint: form + " Each kind needs its libtss2-tcti package.")
    case RC_TCTI_BAD_VALUE:
      return BackendError(.unavailable, "libtss2 does not understand \(tcti).", hint: form)
    case _ where !tcti.hasPrefix("device:"):
      return BackendError(
        .unavailable, "No TPM answers at \(tcti).",
        hint: "Check that the program which provides it is running.")
    default: return deviceFailure(at: String(tcti.dropFirst("device:".count)))
    }
  }

  private static func deviceFailure(at path: String) -> BackendError {
    do {
      _ = try Descriptor(open: path, flags: O_RDWR | O_NONBLOCK)
      return BackendError(
        .unavailable, "What is at \(path) does not answer as a TPM 2.0.",
        hint: "Check the path. A TPM 1.2 cannot count PINs.")
    } catch {
      return switch error.code {
      case EACCES:
        BackendError(
          .unavailable, "No permission to use the TPM at \(path).",
          hint: "Join the tss group with 'sudo usermod -aG tss $USER', and log in again.")
      case EBUSY:
        BackendError(
          .unavailable, "Another program is using the TPM at \(path).",
          hint: "End it, or use device:\(BackendSettings.tpmDevice), which programs can share.")
      case ENOENT:
        BackendError(
          .unavailable, "There is no TPM at \(path).",
          hint: "Check that it is switched on in the firmware.")
      default: BackendError(.unavailable, error.message)
      }
    }
  }

  static func describe(_ error: TPMError, tcti: String) -> BackendError {
    switch error.cause {
    case RC_BAD_AUTH: ownerPassword
    case RC_HIERARCHY: switchedOff(isStorage: true)
    case RC_TCTI_IO_ERROR: BackendError(.unavailable, "The connection to the TPM at \(tcti) broke.")
    case RC_INITIALIZE:
      BackendError(
        .unavailable, "The TPM has not been started.", hint: "Run 'tpm2_startup -c', or reboot.")
    case RC_SESSION_HANDLES, RC_CONTEXT_GAP:
      BackendError(
        .unavailable,
        "The TPM's session handles are used up, by sessions that other programs saved and never ended.",
        hint: "While no other program uses it, free them with 'tpm2_flushcontext -s', or reboot.")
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
