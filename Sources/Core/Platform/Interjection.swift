/// Something that may answer a prompt before the user has typed, as a finger does.
package protocol Interjection: AnyObject {
  /// Nil once it has no more to say.
  var source: Descriptor? { get }
  /// What the prompt should say of it now, in a few words.
  var note: String? { get }
  /// Call when `source` is readable. It throws to end the prompt.
  func listen() throws
}
