import EventKit
import Foundation

/// Without access the store looks like an empty library, so the status is read for every request.
func requireAccess(to store: EKEventStore, waitingMs: Int) throws {
  let status = EKEventStore.authorizationStatus(for: .reminder)
  // `authorized` on macOS 13 and `fullAccess` from 14 on.
  if status.rawValue == 3 { return }
  guard status == .notDetermined else { throw Failure(.denied, "Access to Reminders is switched off.") }

  let granted = Mailbox<Bool>()
  if #available(macOS 14.0, *) {
    store.requestFullAccessToReminders { answer, _ in granted.put(answer) }
  } else {
    store.requestAccess(to: .reminder) { answer, _ in granted.put(answer) }
  }
  // A prompt that cannot be shown is never answered.
  guard let answer = granted.take(until: .now() + .milliseconds(waitingMs)) else {
    throw Failure(.unanswered, "The request for access to Reminders was not answered.")
  }
  if answer { return }
  var refusal = Failure(.denied, "The request for access to Reminders was refused.")
  refusal.unprompted = EKEventStore.authorizationStatus(for: .reminder) == .notDetermined
  throw refusal
}

/// Hands one value over from the queue on which EventKit calls back.
final class Mailbox<Value>: @unchecked Sendable {
  private let filled = DispatchSemaphore(value: 0)
  private var value: Value?

  func put(_ value: Value?) {
    self.value = value
    filled.signal()
  }

  func take(until deadline: DispatchTime = .distantFuture) -> Value? {
    filled.wait(timeout: deadline) == .success ? value : nil
  }
}
