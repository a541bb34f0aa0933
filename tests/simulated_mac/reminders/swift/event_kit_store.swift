// A stand-in for EKEventStore, with Apple's declarations. It calls back on another queue.
import Foundation

/// What a store sees from one reset to the next: changes by other processes do not show.
final class Session {
  var state = State.load()
  var staged: [(inout State) throws -> Void] = []
  lazy var sources = state.sources.map { EKSource($0, self) }
  lazy var lists = state.lists.map { EKCalendar($0, self) }

  init() {
    // A denial looks like an empty library.
    if state.ownAccess != "granted" { (state.lists, state.reminders) = ([], []) }
  }
}

open class EKEventStore: NSObject {
  public typealias EKEventStoreRequestAccessCompletionHandler = (Bool, Error?) -> Void
  var session = Session()

  open class func authorizationStatus(for entityType: EKEntityType) -> EKAuthorizationStatus {
    ["granted": .fullAccess, "denied": .denied][State.load().ownAccess] ?? .notDetermined
  }

  open func requestFullAccessToReminders(completion: @escaping @Sendable (Bool, (any Error)?) -> Void) {
    var state = State.load()
    if state.access == "unanswered" { return }
    if state.ownAccess == "never_prompts" { return DispatchQueue.global().async { completion(false, nil) } }
    let granted = state.access == "will_grant"
    state.access = granted ? "granted" : "denied"
    state.save()
    DispatchQueue.global().async { completion(granted, nil) }
  }

  open func requestAccess(
    to entityType: EKEntityType, completion: @escaping EKEventStoreRequestAccessCompletionHandler
  ) {
    DispatchQueue.global().async { completion(false, nil) }
  }

  open func reset() { session = Session() }
  open var sources: [EKSource] { session.sources }
  open func calendars(for entityType: EKEntityType) -> [EKCalendar] { entityType == .reminder ? session.lists : [] }
  open func defaultCalendarForNewReminders() -> EKCalendar? {
    session.lists.first { $0.row.id == session.state.defaultListId }
  }

  open func calendarItem(withIdentifier identifier: String) -> EKCalendarItem? {
    session.state.reminders.first { $0.id == identifier }.map { EKReminder($0, session) }
  }

  open func predicateForReminders(in calendars: [EKCalendar]?) -> NSPredicate {
    NSPredicate { item, _ in calendars?.contains { $0.row.id == (item as! EKReminder).row.listId } ?? true }
  }

  open func predicateForIncompleteReminders(
    withDueDateStarting startDate: Date?, ending endDate: Date?, calendars: [EKCalendar]?
  ) -> NSPredicate {
    precondition(startDate == nil && endDate == nil, "date ranges are not simulated")
    let inLists = predicateForReminders(in: calendars)
    return NSPredicate { item, _ in inLists.evaluate(with: item) && !(item as! EKReminder).isCompleted }
  }

  @discardableResult
  open func fetchReminders(matching predicate: NSPredicate, completion: @escaping ([EKReminder]?) -> Void) -> Any {
    let found = session.state.reminders.map { EKReminder($0, session) }.filter { predicate.evaluate(with: $0) }
    // A shared reminder can come twice.
    let all = found + found.filter { $0.calendar.row.shared == true }
    DispatchQueue.global().async { completion((try? misbehave(at: "fetch")) == nil ? nil : all) }
    return NSObject()
  }

  open func save(_ reminder: EKReminder, commit: Bool) throws {
    guard let list = reminder.calendar else { throw refusal(1) }
    var row = reminder.row
    let old = session.state.reminders.first { $0.id == row.id }
    let oldList = session.lists.first { $0.row.id == old?.listId } ?? list
    row.alarms = reminder.alarms.map { $0.prefix(list.source.row.maxAlarms ?? .max).map(\.row) }
    row.rule = reminder.recurrenceRules?.first?.row
    row.modifiedAt = unixMs(Date())
    if list.row.readOnly == true || oldList.row.readOnly == true { throw refusal(6) }
    if let start = row.start, let due = row.due, start.instant > due.instant { throw refusal(4) }
    if row.rule != nil && row.due == nil { throw refusal(18) }
    if list.source.row.withoutPlaces == true, row.alarms?.contains(where: { $0.place != nil }) == true {
      throw refusal(21)
    }
    if !(0...9).contains(row.priority ?? 0) { throw refusal(26) }
    if oldList !== list {
      let isParent = session.state.reminders.contains { $0.parentId == row.id }
      let copies = oldList.row.sourceId != list.row.sourceId || ["caldav", "exchange"].contains(list.source.row.kind)
      if list.row.shared == true || oldList.row.shared == true {
        throw failedValidation("Moving between these lists is unsupported")
      }
      if isParent && !copies { throw failedValidation("A subtask is not in the list of its parent") }
      (row.parentId, row.section) = (nil, nil)
      if copies { (row.id, row.flagged, row.tags, row.link, row.moreLinks) = (UUID().uuidString, nil, nil, nil, nil) }
      if copies { (row.pictures, row.earlyReminders, row.assignee, row.urgent) = (nil, nil, nil, nil) }
    }
    let arrives = old == nil || oldList !== list
    if arrives { row.section = list.row.sectionOnArrival }
    var rows = [row]
    if row.completed == true, old?.completed != true, let next = row.advanced {
      (rows[0].id, rows[0].rule) = (UUID().uuidString, nil)
      rows.append(next)
    }
    try stage(reminder, commit: commit) { state in
      if let old = old, old.id != row.id { state.delete(old.id) }
      if let old = old { state.reminders.removeAll { $0.id == old.id } }
      state.reminders += rows
      if arrives { state.placeLast(row.id) }
    }
    reminder.row = row
  }

  open func remove(_ reminder: EKReminder, commit: Bool) throws {
    if reminder.calendar.row.readOnly == true { throw refusal(6) }
    let id = reminder.row.id
    try stage(reminder, commit: commit) { $0.delete(id) }
  }

  open func saveCalendar(_ calendar: EKCalendar, commit: Bool) throws {
    guard let source = calendar.source else { throw refusal(14) }
    if source.row.calendarsOnly == true { throw refusal(24) }
    if calendar.isImmutable { throw refusal(16) }
    let row = calendar.row
    try stage(calendar, commit: commit) { $0.lists = $0.lists.filter { $0.id != row.id } + [row] }
  }

  open func removeCalendar(_ calendar: EKCalendar, commit: Bool) throws {
    if calendar.isImmutable { throw refusal(16) }
    let id = calendar.row.id
    try stage(calendar, commit: commit) { state in
      state.lists.removeAll { $0.id == id }
      state.reminders.removeAll { $0.listId == id }
    }
  }

  open func commit() throws {
    try misbehave(at: "commit")
    var state = State.load()
    for change in session.staged { try change(&state) }
    state.commits += 1
    state.save()
    (session.state, session.staged) = (state, [])
    try misbehave(at: "committed")
  }

  private func stage(_ object: EKObject, commit: Bool, _ change: @escaping (inout State) throws -> Void) throws {
    if object.session !== session { raiseException("the object is stale, or of another store") }
    session.staged.append(change)
    if commit { try self.commit() }
  }
}
