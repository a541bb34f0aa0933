import EventKit
import Foundation

/// The operations. No EventKit object outlives a request.
final class Library: @unchecked Sendable {
  private let store = EKEventStore()

  func perform(_ request: Request, beforeSave: @escaping () -> Void) throws -> Outcome {
    let deadline = request.workMs.map { Date(timeIntervalSinceNow: Double($0) / 1000) } ?? .distantFuture
    func batch(_ put: @escaping Batch.Put) throws -> Batch {
      try Batch(required(request.edits, "edits"), put, until: deadline, beforeSave: beforeSave)
    }
    try requireAccess(to: store, waitingMs: request.accessWaitMs)
    // Forgets what was fetched earlier or before the grant, and whatever a failure left unsaved.
    store.reset()
    // EventKit reads the system zone too, which a process keeps until it is told to look again.
    NSTimeZone.resetSystemTimeZone()
    let dates = Dates(zone: TimeZone(identifier: request.zone) ?? .current)
    switch request.op {
    case .lists:
      return Outcome(lists: lists())
    case .fetch:
      return Outcome(lists: lists(), reminders: try fetch(request).map { ReminderRecord($0, dates) })
    case .create:
      return Outcome(reminders: try create(required(request.changes, "changes"), dates))
    case .update:
      return update(try required(request.changes, "changes"), dates)
    case .remove:
      return Outcome(failures: remove(try required(request.ids, "ids")))
    case .createList:
      return try watching(listNames) {
        let list = EKCalendar(for: .reminder, eventStore: store)
        list.source = try sourceForNewLists()
        return try save(list, as: required(request.title, "title"))
      }
    case .renameList:
      return try watching(listNames) { try save(list(request.listId), as: required(request.title, "title")) }
    case .removeList:
      try watching(listNames) { try store.removeCalendar(list(request.listId), commit: true) }
      return Outcome()
    case .inspect:
      return try ReminderKit().inspect(
        request.ids ?? [], listIds: request.listIds ?? [], withOrder: request.withOrder == true)
    case .setDetails:
      return try batch { try $0.setDetails($1) }.saveTogether()
    case .addSubtasks:
      return try batch { try $0.addSubtask($1) }.saveTogether()
    case .nest:
      return try batch { try $0.nest($1) }.saveEach()
    case .reorder:
      return try batch { try $0.reorder($1) }.saveEach()
    case .moveFamily:
      return try batch { try $0.moveFamily($1) }.saveEach()
    case .restore:
      return try batch { try $0.restore($1) }.saveEach()
    case .addSection, .renameSection, .removeSection:
      let title = try required(request.title, "title")
      let newTitle = try request.op == .renameSection ? required(request.newTitle, "newTitle") : nil
      let (old, new) = request.op == .addSection ? (nil, title) : (title, newTitle) as (String?, String?)
      try changeSection(old, to: new, inList: required(request.listId, "listId").uppercased(), beforeSave)
      return Outcome()
    }
  }

  private func lists() -> [ListRecord] {
    let defaultId = store.defaultCalendarForNewReminders()?.calendarIdentifier
    return store.calendars(for: .reminder).map { ListRecord($0, defaultId: defaultId) }
  }

  private func listNames() -> Set<[String]> {
    Set(lists().map { [$0.id, $0.name] })
  }

  /// An error does not prove that nothing was saved, so `state` is read before the write and after it.
  private func watching<State: Equatable, Value>(_ state: () -> State, _ write: () throws -> Value) throws
    -> Value
  {
    let before = state()
    do {
      return try write()
    } catch {
      store.reset()
      if state() == before { throw error }
      throw Failure(.unknown, error.localizedDescription)
    }
  }

  private func fetch(_ request: Request) throws -> [EKReminder] {
    if let ids = request.ids { return ids.compactMap(find) }
    let lists = try request.listId.map { [try list($0)] }
    let predicate =
      request.openOnly == true
      ? store.predicateForIncompleteReminders(withDueDateStarting: nil, ending: nil, calendars: lists)
      : store.predicateForReminders(in: lists)
    let fetched = Mailbox<[EKReminder]>()
    _ = store.fetchReminders(matching: predicate) { fetched.put($0) }
    guard let reminders = fetched.take() else { throw Failure(.refused, "The fetch returned nothing.") }
    return reminders
  }

  /// All in one commit.
  private func create(_ changes: [Change], _ dates: Dates) throws -> [ReminderRecord] {
    var staged: [EKReminder] = []
    for (index, change) in changes.enumerated() {
      do {
        let reminder = EKReminder(eventStore: store)
        reminder.calendar = try list(change.listId)
        try change.apply(to: reminder, dates)
        try store.save(reminder, commit: false)
        staged.append(reminder)
      } catch {
        throw Failure(error, index: index)
      }
    }
    do {
      try store.commit()
    } catch {
      // Nothing promises that a commit is atomic.
      let ids = staged.map { $0.calendarItemIdentifier }
      store.reset()
      throw ids.contains { find($0) != nil } ? Failure(.unknown, error.localizedDescription) : Failure(error)
    }
    return readBack(staged, dates)
  }

  /// Each in a commit of its own, so that a failure is known to concern that one alone.
  private func update(_ changes: [Change], _ dates: Dates) -> Outcome {
    var outcome = Outcome()
    for (index, change) in changes.enumerated() {
      do {
        let reminder = try self.reminder(change.id)
        let id = reminder.calendarItemIdentifier
        try watching({ find(id)?.lastModifiedDate }) {
          if let listId = change.listId { reminder.calendar = try list(listId) }
          try change.apply(to: reminder, dates)
          try store.save(reminder, commit: true)
        }
        outcome.reminders += readBack([reminder], dates)
      } catch {
        outcome.failures.append(Failure(error, index: index))
      }
    }
    return outcome
  }

  /// One commit. What counts is whether a reminder is gone afterwards: a subtask goes with its parent.
  private func remove(_ ids: [String]) -> [Failure] {
    var errors: [Int: Error] = [:]
    var commitError: Error = Failure(.refused, "The reminder is still there.")
    for (index, id) in ids.enumerated() {
      guard let reminder = find(id) else { continue }
      do { try store.remove(reminder, commit: false) } catch { errors[index] = error }
    }
    do { try store.commit() } catch { commitError = error }
    store.reset()
    return ids.indices.filter { find(ids[$0]) != nil }.map { Failure(errors[$0] ?? commitError, index: $0) }
  }

  /// The ids are taken after the save, because a move to another account gives a new one.
  private func readBack(_ saved: [EKReminder], _ dates: Dates) -> [ReminderRecord] {
    let written = saved.map { ReminderRecord($0, dates) }
    store.reset()
    return written.map { record in find(record.id).map { ReminderRecord($0, dates) } ?? record }
  }

  private func save(_ list: EKCalendar, as title: String) throws -> Outcome {
    list.title = title
    try store.saveCalendar(list, commit: true)
    let defaultId = store.defaultCalendarForNewReminders()?.calendarIdentifier
    return Outcome(lists: [ListRecord(list, defaultId: defaultId)])
  }

  /// Never by title: two sources can both be "iCloud", with one of them for calendars only.
  private func sourceForNewLists() throws -> EKSource {
    if let source = store.defaultCalendarForNewReminders()?.source { return source }
    if let source = store.sources.first(where: { !$0.calendars(for: .reminder).isEmpty }) { return source }
    throw Failure(.refused, "No account holds reminder lists.")
  }

  private func find(_ id: String) -> EKReminder? {
    store.calendarItem(withIdentifier: id) as? EKReminder
  }

  private func reminder(_ id: String?) throws -> EKReminder {
    guard let found = find(try required(id, "id")) else { throw Failure(.missing, "The reminder is gone.") }
    return found
  }

  /// Looked up among the reminder lists, so that the id of a calendar of events finds nothing.
  private func list(_ id: String?) throws -> EKCalendar {
    let wanted = try required(id, "listId")
    guard let found = store.calendars(for: .reminder).first(where: { $0.calendarIdentifier == wanted }) else {
      throw Failure(.missing, "The list is gone.")
    }
    return found
  }
}
