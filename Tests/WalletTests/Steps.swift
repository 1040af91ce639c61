/// What the owner, or a guesser, does next.
enum Step {
  case changePin, reset, resetWithWrongPhrase, resetWhileUnreadable, rotate, destroyAndCreate
  case storeSecret, getSecret, removeSecret, undoSecret, purgeSecret, sign, readHistory
  case backUp, restoreBackup, restoreOver, backUpNightly, backUpByItself, replaceTheStick
  case checkPhrase, rotateToUnseenPhrase, rotationCutShort
  case wrongPin, malformedPin, killedCheck, silentBackend

  static let weights: KeyValuePairs<Step, Int> = [
    .changePin: 1, .reset: 3, .resetWithWrongPhrase: 1, .resetWhileUnreadable: 1, .rotate: 1,
    .destroyAndCreate: 1, .storeSecret: 6, .getSecret: 3, .removeSecret: 2, .undoSecret: 3,
    .purgeSecret: 1, .sign: 1, .readHistory: 2, .backUp: 2, .restoreBackup: 1, .restoreOver: 3,
    .backUpNightly: 6, .backUpByItself: 3, .replaceTheStick: 1, .checkPhrase: 1,
    .rotateToUnseenPhrase: 2, .rotationCutShort: 1, .wrongPin: 24, .malformedPin: 1,
    .killedCheck: 3, .silentBackend: 1,
  ]
}

/// What happens to the machine between two steps.
enum Disturbance {
  case reboot, moveTheDate, deleteLockout, copyDataFolder, putCopyBack, loseDataFolder,
    loseBackupNote, timePasses

  static let weights: KeyValuePairs<Disturbance, Int> = [
    .reboot: 3, .moveTheDate: 6, .deleteLockout: 6, .copyDataFolder: 6, .putCopyBack: 3,
    .loseDataFolder: 1, .loseBackupNote: 5, .timePasses: 60,
  ]
}
