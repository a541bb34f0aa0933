// A stand-in for ReminderKit's classes, and for what its store fetches. ../reminder_kit.ts is its twin.
import Foundation

struct ObjectId { let entity, uuid: String }
/// The two are NSUUIDs, unless the caller has mixed them up with REMObjectIDs.
struct Membership {
  let member: AnyObject
  let group: AnyObject?
}

func reminderKitClass(_ name: String) -> Instance? {
  let blank = Instance(name)
  switch name {
  case "REMObjectID":
    return Instance("Class").on("objectIDWithURL:", "NSURL") { arguments in
      let parts = (arguments[0] as! NSURL).absoluteString.split(separator: "/").map(String.init)
      guard parts.count == 3, parts[0] == "x-apple-reminderkit:" else { return nil }
      return UUID(uuidString: parts[2]).map { objectId(parts[1], $0.uuidString) }
    }
  case "REMReminderFetchOptions":
    return Instance("Class").has("fetchOptionsIncludingDueDateDeltaAlerts", blank)
  case "REMReminderUrgentAlarmContextChangeItem":
    return Instance("Class")
  case "REMDueDateDeltaInterval":
    blank.on("initWithUnit:count:", "NSInteger", "NSInteger") {
      Instance(name, State.EarlyReminder(unit: $0[0] as! Int, count: $0[1] as! Int))
    }
  case "REMStore":
    blank.on("init") { _ in Snapshot().store }
  case "REMSaveRequest":
    blank.on("initWithStore:", "REMStore") { Changes(payload($0[0])).request }
  case "REMListSectionsDataView":
    blank.on("initWithStore:", "REMStore") { (payload($0[0]) as Snapshot).sectionsView }
  case "REMMembership":
    let either = "NSUUID|REMObjectID"
    blank.on("initWithMemberIdentifier:groupIdentifier:isObsolete:modifiedOn:", either, either + "|nil", "BOOL", "NSDate") {
      Instance(name, Membership(member: $0[0] as! NSObject, group: $0[1] as? NSObject))
    }
  case "REMMemberships":
    blank.on("initWithMemberships:", "[REMMembership]") { Instance(name, $0[0] as! [Instance?]) }
  default:
    return nil
  }
  return Instance("Class").has("alloc", blank)
}

func objectId(_ entity: String, _ uuid: String) -> Instance {
  Instance("REMObjectID", ObjectId(entity: entity, uuid: uuid)).has("uuid", NSUUID(uuidString: uuid))
}

/// What one store sees: the library as it was when the store was made.
final class Snapshot {
  let state = State.load()
  private lazy var rows = Dictionary(uniqueKeysWithValues: state.reminders.map { ($0.id, $0) })
  private lazy var subtasks = Dictionary(grouping: state.reminders) { $0.parentId }
  private lazy var groups = Set(state.lists.compactMap(\.group)).sorted()

  var store: Instance {
    if state.reminderKit == "crashes_before_save" { raiseException("planned") }
    return Instance("REMStore", self)
      .on("fetchReminderWithObjectID:error:", "REMObjectID", "error") {
        try self.fetch($0[0], "REMCDReminder") { self.rows[$0].map { self.reminder($0) } }
      }
      .on("fetchReminderWithObjectID:fetchOptions:error:", "REMObjectID", "REMReminderFetchOptions", "error") {
        try self.fetch($0[0], "REMCDReminder") { self.rows[$0].map { self.reminder($0, withEarlyReminders: true) } }
      }
      .on("fetchReminderIncludingMarkedForDeleteWithObjectID:error:", "REMObjectID", "error") {
        try self.fetch($0[0], "REMCDReminder") { id in
          self.rows[id].map { self.reminder($0) }
            ?? self.state.deleted?.first { $0.id == id }.map { self.reminder($0, isDeleted: true) }
        }
      }
      .on("fetchRemindersWithParentReminderIDs:error:", "[REMObjectID]", "error") { arguments in
        let ids = (arguments[0] as! [Instance?]).map { (payload($0) as ObjectId).uuid }
        return NSArray(array: ids.flatMap { self.subtasks[$0] ?? [] }.map { self.reminder($0) })
      }
      .on("fetchListWithObjectID:error:", "REMObjectID", "error") { try self.fetch($0[0], "REMCDList", self.list) }
      .on("fetchListSectionsWithListObjectID:error:", "REMObjectID", "error") {
        try self.fetch($0[0], "REMCDList") { NSArray(array: self.state.sections(of: $0).map(self.section)) }
      }
      .on("fetchListSectionWithObjectID:error:", "REMObjectID", "error") {
        try self.fetch($0[0], "REMCDListSection") { id in
          self.state.lists.flatMap { self.state.sections(of: $0.id) }.first { $0.id == id }.map(self.section)
        }
      }
  }

  var sectionsView: Instance {
    Instance("REMListSectionsDataView").on("fetchListSectionWithReminderID:error:", "REMObjectID", "error") {
      try self.fetch($0[0], "REMCDReminder") { id in
        guard let row = self.rows[id], let name = row.section else { return nil }
        return self.state.sections(of: row.listId).first { $0.name == name }.map(self.section)
      }
    }
  }

  private func fetch(_ argument: Any?, _ entity: String, _ find: (String) -> NSObject?) throws -> NSObject {
    let id: ObjectId = payload(argument)
    if id.entity != entity { raiseException("an id of \(id.entity) for \(entity)") }
    if state.ownAccess != "granted" || state.reminderKit == "unreachable" {
      throw refusal(4097, domain: NSCocoaErrorDomain)
    }
    guard let found = find(id.uuid) else { throw refusal(-3000, domain: "com.apple.reminderkit") }
    return found
  }

  /// A plain fetch leaves its Early Reminders out.
  private func reminder(_ stored: State.Reminder, isDeleted: Bool = false, withEarlyReminders: Bool = false) -> Instance {
    var row = stored
    if !withEarlyReminders { row.earlyReminders = nil }
    let alerts = row.earlyReminders?.map {
      let delta = Instance("REMDueDateDeltaInterval")
      let (unit, count) = ($0.unit, $0.count)
      return Instance("REMDueDateDeltaAlert").has("dueDateDelta", delta.has("unit", unit).has("count", count))
    }
    let early = Instance("REMReminderDueDateDeltaAlertContext").has("dueDateDeltaAlerts", alerts.map { NSArray(array: $0) })
    let tags = (row.tags ?? []).map { Instance("REMHashtag", $0).has("name", NSString(string: $0)) }
    let links = ([row.link].compactMap { $0 } + (row.moreLinks ?? [])).map {
      Instance("REMURLAttachment").has("url", NSURL(string: $0))
    }
    let attachments = Instance("REMReminderAttachmentContext").has("urlAttachments", NSArray(array: links))
      .has("attachments", NSArray(array: links + (row.pictures ?? []).map { _ in Instance("REMImageAttachment") }))
    let rules = row.rule.map {
      let frequency = ["daily", "weekly", "monthly", "yearly", "hourly"].firstIndex(of: $0.frequency)!
      return NSArray(array: [Instance("REMRecurrenceRule").has("frequency", frequency)])
    }
    return Instance("REMReminder", row)
      .has("remObjectID", objectId("REMCDReminder", row.id))
      .has("listID", isDeleted ? nil : objectId("REMCDList", row.listId))
      .has("parentReminderID", isDeleted ? nil : row.parentId.map { objectId("REMCDReminder", $0) })
      .has("account", self.account(row.deletedFrom ?? self.state.source(of: row.listId).id))
      .has("flagged", row.flagged == true ? 1 : 0)
      .has("isUrgentStateEnabledForCurrentUser", row.urgent == true)
      .has("dueDateComponents", row.due.map { _ in NSDateComponents() })
      .has("dueDateDeltaAlertContext", !isDeleted && self.state.can("earlyReminders", in: row.listId) ? early : nil)
      .has("lastModifiedDate", row.modifiedAt.map { NSDate(timeIntervalSince1970: $0 / 1000) })
      .has("recurrenceRules", rules)
      .has("hashtags", tags.isEmpty ? nil : NSSet(array: tags))
      .has("attachmentContext", !isDeleted && self.state.can("links", in: row.listId) ? attachments : nil)
  }

  private func list(_ id: String) -> Instance? {
    if let group = groups.indices.first(where: { derivedId(0, $0) == id }) {
      return Instance("REMList").has("name", NSString(string: self.groups[group]))
    }
    guard let row = state.lists.first(where: { $0.id == id }) else { return nil }
    let groupId = groups.firstIndex { $0 == row.group }.map { derivedId(0, $0) }
    return Instance("REMList", row)
      .has("remObjectID", objectId("REMCDList", id))
      .has("name", NSString(string: row.title))
      .has("isShared", row.shared == true)
      .has("shouldCategorizeGroceryItems", row.grocery == true)
      .has(
        "reminderIDsOrdering",
        NSOrderedSet(array: self.state.order.filter { self.rows[$0]?.listId == id }.map { objectId("REMCDReminder", $0) }))
      .has("parentListID", groupId.map { objectId("REMCDList", $0) })
      .has("account", self.account(row.sourceId))
  }

  private func section(_ section: State.Section) -> Instance {
    Instance("REMListSection", section.id)
      .has("remObjectID", objectId("REMCDListSection", section.id))
      .has("displayName", NSString(string: section.name))
  }

  private func account(_ sourceId: String) -> Instance {
    let index = state.sources.firstIndex { $0.id == sourceId }!
    let capabilities = Instance("REMAccountCapabilities")
    for (selector, name) in [
      "supportsFlagged": "flags", "supportsHashtags": "tags", "supportsAttachments": "links",
      "supportsSubtasks": "subtasks", "supportsSections": "sections", "supportsRecentlyDeletedList": "restore",
      "supportsDueDateDeltaAlerts": "earlyReminders",
    ] {
      capabilities.has(selector, self.state.can(name, self.state.sources[index]))
    }
    return Instance("REMAccount")
      .has("remObjectID", objectId("REMCDAccount", derivedId(1, index)))
      .has("capabilities", capabilities)
  }
}

/// An id for what the state knows only by its place.
func derivedId(_ kind: Int, _ index: Int) -> String { String(format: "00000000-0000-4000-8%03X-%012X", kind, index) }

extension State {
  typealias Section = (id: String, name: String)

  func source(of listId: String) -> Source {
    let sourceId = lists.first { $0.id == listId }?.sourceId
    return sources.first { $0.id == sourceId }!
  }

  func can(_ capability: String, in listId: String) -> Bool { can(capability, source(of: listId)) }

  func can(_ capability: String, _ source: Source) -> Bool {
    let lacking = (withoutCapabilities ?? []) + (source.without ?? [])
      + (source.withoutSubtasks == true ? ["subtasks"] : []) + (generation < 14 ? ["sections", "earlyReminders"] : [])
    if (generation < 15 && capability == "restore") || (generation < 26 && capability == "urgent") { return false }
    return (source.kind ?? "icloud") == "icloud" && !lacking.contains(capability)
  }

  func sections(of listId: String) -> [Section] {
    guard let list = lists.first(where: { $0.id == listId }) else { return [] }
    var names = list.sections ?? []
    for row in reminders {
      if let name = row.section, row.listId == listId, !names.contains(name) { names.append(name) }
    }
    return names.enumerated().map { (sectionId(listId, $0), $1) }
  }

  func sectionId(_ listId: String, _ index: Int) -> String { listId.dropLast(4) + String(format: "%04X", index) }

  mutating func placeLast(_ id: String) { order = order.filter { $0 != id } + [id] }

  /// Puts a reminder directly after another in the manual order. After its parent means before its siblings.
  mutating func place(_ id: String, after otherId: String) {
    order.removeAll { $0 == id }
    let subtaskIds = reminders.filter { $0.parentId == otherId }.map(\.id)
    let first = subtaskIds.contains(id) ? order.firstIndex(where: subtaskIds.contains) : nil
    if first == nil && !order.contains(otherId) { order.append(otherId) }
    order.insert(id, at: first ?? order.firstIndex(of: otherId)! + 1)
  }

  /// Takes its subtasks along.
  mutating func delete(_ id: String) {
    for var row in reminders where (row.id == id || row.parentId == id) && can("restore", in: row.listId) {
      (row.deletedFrom, row.section, row.modifiedAt) = (source(of: row.listId).id, nil, unixMs(Date()))
      if row.id == id { row.parentId = nil }
      deleted = (deleted ?? []) + [row]
    }
    reminders.removeAll { $0.id == id || $0.parentId == id }
  }
}
