import Foundation

/// Reads through Apple's private ReminderKit what EventKit does not show. It can raise exceptions, so the
/// server starts a daemon of its own for each request. What one store has fetched, it does not fetch again.
final class ReminderKit {
  enum Entity: String {
    case reminder = "Reminder", list = "List", section = "ListSection"
    var fetchSelector: String { "fetch\(rawValue)WithObjectID:error:" }
  }
  typealias Section = (name: String, objectId: Object)

  static let errorDomain = "com.apple.reminderkit"
  static let undelete = "undeleteReminderWithID:usingUndo:"
  private static let fetchEvenDeleted = "fetchReminderIncludingMarkedForDeleteWithObjectID:error:"
  private static let fetchWithOptions = "fetchReminderWithObjectID:fetchOptions:error:"
  private static let noSuchObject = -3000
  private static let hourly = 4

  let store: Object
  /// A plain fetch leaves Early Reminders out, so that none would be removed and they would pile up.
  private let withEarlyReminders: Object?
  private var fetched: [String: Object] = [:]
  private var detailsById: [String: Details] = [:]
  private var sectionsByList: [String: [Section]] = [:]
  private var orderByList: [String: [String]] = [:]

  init() throws {
    store = try Object.make("REMStore", "init")
    withEarlyReminders = (try? store.require(ReminderKit.fetchWithOptions)) == nil
      ? nil : try? Object(className: "REMReminderFetchOptions").object("fetchOptionsIncludingDueDateDeltaAlerts")
  }

  func inspect(_ ids: [String], listIds: [String], withOrder: Bool) throws -> Outcome {
    let found = try ids.compactMap(details)
    let deleted = try ids.filter { try details($0) == nil && isInRecentlyDeleted($0) }
    let lists = try Set(listIds.map { $0.uppercased() } + found.map { $0.listId })
      .compactMap { try listDetails($0, withOrder: withOrder) }
    return Outcome(inspection: Inspection(reminders: found, deletedIds: deleted, lists: lists))
  }

  /// Nil only if there is no such thing: any other failure is thrown.
  func find(_ entity: Entity, _ id: String) throws -> Object? {
    let key = entity.rawValue + id
    if fetched[key] == nil { fetched[key] = try fetch(entity.fetchSelector, entity, id) }
    return fetched[key]
  }

  func get(_ entity: Entity, _ id: String) throws -> Object {
    guard let found = try find(entity, id) else {
      throw Failure(.missing, "The \(entity == .list ? "list" : "reminder") is gone.")
    }
    return found
  }

  func findEvenDeleted(_ id: String) throws -> Object? {
    try fetch(ReminderKit.fetchEvenDeleted, .reminder, id)
  }

  func details(_ id: String) throws -> Details? {
    if let known = detailsById[id] { return known }
    guard let reminder = try find(.reminder, id) else { return nil }
    detailsById[id] = Details(
      id: try reminder.id(),
      listId: try reminder.object("listID").uuid(),
      parentId: try reminder.optional("parentReminderID")?.uuid(),
      previousId: try? previousId(of: reminder),
      subtaskIds: try? subtaskIds(of: reminder),
      flagged: try? reminder.integer("flagged") != 0,
      urgent: try? reminder.bool("isUrgentStateEnabledForCurrentUser"),
      earlyReminders: try? earlyReminders(of: reminder),
      tags: try? tags(of: reminder).map { $0.name }.sorted(),
      links: try? links(of: reminder),
      hourly: try? isHourly(reminder),
      pictureCount: try? pictureCount(of: reminder),
      section: try? sectionName(of: reminder))
    return detailsById[id]
  }

  /// In the app's order, completed ones too.
  func subtaskIds(of reminder: Object) throws -> [String] {
    let parents = Object(array: [try reminder.object("remObjectID")])
    let ids = try all("fetchRemindersWithParentReminderIDs:error:", parents).map { try $0.id() }
    if ids.count < 2 { return ids }
    let ordered = try order(around: reminder).filter(Set(ids).contains)
    return ordered + ids.filter { !ordered.contains($0) }
  }

  /// The manual order of the reminder's list, which ids can be missing from.
  func order(around reminder: Object) throws -> [String] { try order(ofList: reminder.object("listID").uuid()) }

  private func order(ofList id: String) throws -> [String] {
    if let known = orderByList[id] { return known }
    let order = try get(.list, id).optional("reminderIDsOrdering")?.elements().map { try $0.uuid() } ?? []
    orderByList[id] = order
    return order
  }

  /// Whether the other is in the same list, under the same parent or like it under none.
  func isSibling(_ reminder: Object, _ otherId: String) throws -> Bool {
    guard let other = try find(.reminder, otherId) else { return false }
    return try ["listID", "parentReminderID"].allSatisfy {
      try other.optional($0)?.uuid() == reminder.optional($0)?.uuid()
    }
  }

  func tags(of reminder: Object) throws -> [(name: String, object: Object)] {
    let all = try reminder.optional("hashtags")?.elements() ?? []
    return try all.map { (name: try $0.read("name", as: String.self), object: $0) }
  }

  func links(of reminder: Object) throws -> [String] {
    let all = try reminder.optional("attachmentContext")?.optional("urlAttachments")?.elements() ?? []
    return try all.map { try $0.read("url", as: URL.self).absoluteString }
  }

  func earlyReminders(of reminder: Object) throws -> [EarlyReminder] {
    let unreadable = Failure(.unsupported, "ReminderKit does not tell Early Reminders on this version of macOS.")
    if withEarlyReminders == nil { throw unreadable }
    let all = try reminder.optional("dueDateDeltaAlertContext")?.optional("dueDateDeltaAlerts")?.elements() ?? []
    return try all.map { alert in
      let delta = try alert.object("dueDateDelta")
      let unit = try delta.integer("unit")
      guard EarlyReminder.units.indices.contains(unit) else { throw unreadable }
      return EarlyReminder(unit: EarlyReminder.units[unit], count: try delta.integer("count"))
    }
  }

  func sections(ofList id: String) throws -> [Section] {
    if let known = sectionsByList[id] { return known }
    let sections: [Section] = try all("fetchListSectionsWithListObjectID:error:", objectId(.list, id)).map {
      (name: try $0.read("displayName", as: String.self), objectId: try $0.object("remObjectID"))
    }
    sectionsByList[id] = sections
    return sections
  }

  /// Of the account of a reminder or a list. Nil if this macOS does not tell.
  func supports(_ capability: String, _ owner: Object) -> Bool? {
    try? owner.object("account").object("capabilities").bool("supports" + capability)
  }

  private func previousId(of reminder: Object) throws -> String? {
    let order = try self.order(around: reminder)
    guard let place = try order.firstIndex(of: reminder.id()) else { return nil }
    return try order[..<place].last { try isSibling(reminder, $0) } ?? ""
  }

  private func isHourly(_ reminder: Object) throws -> Bool {
    let rules = try reminder.optional("recurrenceRules")?.elements() ?? []
    return try rules.contains { try $0.integer("frequency") == ReminderKit.hourly }
  }

  private func pictureCount(of reminder: Object) throws -> Int {
    let all = try reminder.optional("attachmentContext")?.optional("attachments")?.elements() ?? []
    return try all.count - links(of: reminder).count
  }

  private func isInRecentlyDeleted(_ id: String) throws -> Bool {
    try (try? store.require(ReminderKit.fetchEvenDeleted)) != nil && findEvenDeleted(id) != nil
  }

  private func listDetails(_ id: String, withOrder: Bool) throws -> ListDetails? {
    guard let list = try find(.list, id) else { return nil }
    func can(_ capability: String) -> Bool { supports(capability, list) == true }
    let groupId = try? list.optional("parentListID")?.uuid()
    return ListDetails(
      id: id,
      shared: try? list.bool("isShared"),
      group: groupId.flatMap { try? get(.list, $0).read("name", as: String.self) },
      sections: can("Sections") ? (try? sections(ofList: id).map { $0.name }) : [],
      sortsItself: try? list.bool("shouldCategorizeGroceryItems"),
      order: withOrder ? try? order(ofList: id) : nil,
      can: Capabilities(
        flags: can("Flagged"), tags: can("Hashtags"), links: can("Attachments"), subtasks: can("Subtasks"),
        sections: can("Sections"), restore: can("RecentlyDeletedList") && (try? requireRestoring(list)) != nil,
        // No capability of its own is known for urgent, and only an account with flags has it.
        urgent: can("Flagged") && (try? Object(className: "REMReminderUrgentAlarmContextChangeItem")) != nil,
        earlyReminders: can("DueDateDeltaAlerts") && withEarlyReminders != nil
          && (try? Object(className: "REMDueDateDeltaInterval")) != nil))
  }

  private func requireRestoring(_ list: Object) throws {
    try store.require(ReminderKit.fetchEvenDeleted)
    try SaveRequest(self).item(.list, list.id()).require(ReminderKit.undelete)
  }

  /// Only from macOS 27 on.
  private func sectionName(of reminder: Object) throws -> String {
    let view = try Object.make("REMListSectionsDataView", "initWithStore:", store)
    do {
      let section = try view.fetch("fetchListSectionWithReminderID:error:", reminder.object("remObjectID"))
      return try section?.read("displayName", as: String.self) ?? ""
    } catch let failure as Failure where failure.domain == ReminderKit.errorDomain {
      // Having no section can be reported as an error, whose code nobody has published.
      return ""
    }
  }

  private func all(_ selector: String, _ argument: Object) throws -> [Object] {
    guard let found = try store.fetch(selector, argument) else {
      throw Failure(.refused, "ReminderKit gave no answer to \(selector).")
    }
    return try found.elements()
  }

  private func fetch(_ selector: String, _ entity: Entity, _ id: String) throws -> Object? {
    if UUID(uuidString: id) == nil { return nil }
    do {
      if selector == Entity.reminder.fetchSelector, let options = withEarlyReminders {
        return try store.fetch(ReminderKit.fetchWithOptions, objectId(entity, id), options)
      }
      return try store.fetch(selector, objectId(entity, id))
    } catch let failure as Failure where failure.code == ReminderKit.noSuchObject {
      return nil
    }
  }

  private func objectId(_ entity: Entity, _ id: String) throws -> Object {
    let url = try required(NSURL(string: "x-apple-reminderkit://REMCD\(entity.rawValue)/\(id)"), "id")
    return try Object(className: "REMObjectID").object("objectIDWithURL:", Object(url))
  }
}

extension Object {
  /// Of a REMObjectID. It is EventKit's identifier too.
  func uuid() throws -> String { try read("uuid", as: UUID.self).uuidString }

  /// Of a reminder, list, section or account, or of a change item.
  func id() throws -> String { try object("remObjectID").uuid() }
}
