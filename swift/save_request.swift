import Foundation

/// One REMSaveRequest. Each kind of edit is put into it by a method that returns the id of its reminder.
/// Nothing reaches Reminders before `save`, so a request in which an edit has failed is simply dropped.
final class SaveRequest {
  private static let saveSelector = "saveSynchronouslyWithError:"
  private let kit: ReminderKit
  private let request: Object
  private var items: [String: Object] = [:]
  private var addedTags: Set<[String]> = []
  private var addedSections: [String: [ReminderKit.Section]] = [:]
  private var memberships: [String: [Object]] = [:]
  /// By parent.
  private var lastAdded: [String: Object] = [:]
  /// What must exist after the save, by id.
  private(set) var touched: [String: ReminderKit.Entity] = [:]

  init(_ kit: ReminderKit) throws {
    self.kit = kit
    request = try Object.make("REMSaveRequest", "initWithStore:", kit.store)
    try request.require(SaveRequest.saveSelector)
  }

  var isEmpty: Bool { items.isEmpty }

  func save() throws { try request.attempt(SaveRequest.saveSelector) }

  func setDetails(_ edit: Edit) throws -> String {
    let old = try details(edit.id)
    if let flagged = edit.flagged {
      try kit.get(.reminder, old.id).require("flagged")
      try context("flaggedContext", of: old.id, needs: "Flagged", "flags").send("setFlagged:", flagged ? 1 : 0)
    }
    if let urgent = edit.urgent {
      if old.urgent == nil { throw Failure(.unsupported, "Urgent reminders need macOS 26 or later.") }
      try context("urgentAlarmContext", of: old.id, needs: "Flagged", "urgent reminders")
        .send("setIsUrgentStateEnabledForCurrentUser:", urgent)
    }
    if let all = edit.earlyReminders { try setEarlyReminders(of: old.id, to: all) }
    if edit.addTags != nil || edit.removeTags != nil {
      try changeTags(of: old.id, adding: edit.addTags ?? [], removing: edit.removeTags ?? [])
    }
    if let link = edit.link { try setLink(of: old.id, to: link, replacing: edit.ownLink) }
    if let section = edit.section { try assign(old, to: section) }
    return old.id
  }

  func addSubtask(_ edit: Edit) throws -> String {
    let parent = try details(edit.parentId)
    let context = try subtaskContext(of: parent)
    let added = try request.object(
      "addReminderWithTitle:toReminderSubtaskContextChangeItem:", required(edit.title, "title"), context)
    let last = try lastAdded[parent.id] ?? subtaskIds(of: parent).last.map { try item(.reminder, $0) }
    try place(added, after: last, context)
    lastAdded[parent.id] = added
    let id = try added.id()
    try touch(.reminder, id)
    return id
  }

  func nest(_ edit: Edit) throws -> String {
    let child = try details(edit.id)
    if edit.parentId?.uppercased() == child.parentId { return child.id }
    guard let parentId = edit.parentId else {
      // Not `removeFromParentReminder`, which leaves the reminder without a list, and so deletes it.
      try touch(.reminder, required(child.parentId, "parent"))
      try add(child.id, to: item(.list, child.listId))
      return child.id
    }
    let parent = try details(parentId)
    if parent.id == child.id { throw Failure(.invalid, "A reminder cannot be its own parent.") }
    if parent.listId != child.listId { throw Failure(.invalid, "A subtask must be in the list of its parent.") }
    if try !kit.subtaskIds(of: kit.get(.reminder, child.id)).isEmpty {
      throw Failure(.invalid, "The reminder has subtasks of its own, and Reminders has one level.")
    }
    if let oldParentId = child.parentId { try touch(.reminder, oldParentId) }
    let context = try subtaskContext(of: parent)
    try add(child.id, to: context)
    try place(item(.reminder, child.id), after: subtaskIds(of: parent).last.map { try item(.reminder, $0) }, context)
    return child.id
  }

  func reorder(_ edit: Edit) throws -> String {
    let (old, afterId) = (try details(edit.id), edit.afterId?.uppercased() ?? "")
    if old.previousId == afterId { return old.id }
    let reminder = try kit.get(.reminder, old.id)
    func isSibling(_ id: String) throws -> Bool { try id != old.id && kit.isSibling(reminder, id) }
    let container = try old.parentId.map { try subtaskContext(of: details($0)) } ?? item(.list, old.listId)
    if !afterId.isEmpty {
      guard try isSibling(afterId) else {
        throw Failure(.missing, "The reminder that it should follow is not beside it.")
      }
      try place(item(.reminder, old.id), after: item(.reminder, afterId), container)
    } else if old.parentId == nil, let first = try kit.order(around: reminder).first(where: isSibling) {
      try container.send(
        "insertReminderChangeItem:beforeReminderChangeItem:", item(.reminder, old.id), item(.reminder, first))
    } else {
      try add(old.id, to: container)
    }
    return old.id
  }

  func moveFamily(_ edit: Edit) throws -> String {
    let parent = try details(edit.id)
    let (from, to) = try (kit.get(.list, parent.listId), kit.get(.list, required(edit.listId, "listId")))
    if try to.id() == parent.listId { return parent.id }
    if try from.bool("isShared") || to.bool("isShared") {
      throw Failure(.unsupported, "A reminder cannot be moved into or out of a shared list.")
    }
    try requireOneAccount(from, to)
    // The accounts without subtasks are those in which a move has to be a copy.
    try require("Subtasks", "subtasks", of: to)
    try add(parent.id, to: item(.list, to.id()))
    var previous: Object?
    for id in try subtaskIds(of: parent) {
      let context = try subtaskContext(of: parent)
      try add(id, to: context)
      try place(item(.reminder, id), after: previous, context)
      previous = try item(.reminder, id)
    }
    return parent.id
  }

  func restore(_ edit: Edit) throws -> String {
    let id = try required(edit.id, "id").uppercased()
    // A subtask comes back with its parent.
    if try kit.details(id) != nil { return id }
    let list = try kit.get(.list, required(edit.listId, "listId"))
    guard kit.supports("RecentlyDeletedList", list) == true else { throw lacking("Recently Deleted") }
    guard let deleted = try kit.findEvenDeleted(id) else {
      throw Failure(.missing, "The reminder is not in Recently Deleted.")
    }
    if let latest = edit.deletedBy, try deleted.read("lastModifiedDate", as: Date.self).unixMs > latest {
      throw Failure(.conflict, "The reminder has since been restored and deleted again.")
    }
    try requireOneAccount(deleted, list)
    for selector in ["listID", "parentReminderID"] { try deleted.require(selector) }
    try item(.list, list.id()).send(ReminderKit.undelete, deleted.object("remObjectID"), 0)
    try touch(.reminder, id)
    return id
  }

  func changeSection(_ old: String?, to new: String?, inList listId: String) throws {
    try require("Sections", "sections", of: kit.get(.list, listId))
    let all = try kit.sections(ofList: listId)
    let named = all.filter { $0.name == old }
    if old != nil && named.count != 1 { throw Failure(.conflict, "The list has no section of this name, or several.") }
    if all.contains(where: { $0.name != old && $0.name.lowercased() == new?.lowercased() }) {
      throw Failure(.conflict, "The list already has a section of this name.")
    }
    guard let sectionId = try named.first?.objectId.uuid() else {
      let context = try item(.list, listId).object("sectionsContextChangeItem")
      _ = try section(named: required(new, "title"), inList: listId, context)
      return
    }
    guard let new = new else { return try item(.section, sectionId).send("removeFromList") }
    try item(.section, sectionId).send("setDisplayName:", new)
  }

  /// The change item of a reminder, a list or a section.
  func item(_ entity: ReminderKit.Entity, _ id: String) throws -> Object {
    if let known = items[id] { return known }
    let item = try request.object("update\(entity.rawValue):", kit.get(entity, id))
    items[id] = item
    try touch(entity, id)
    return item
  }

  private func changeTags(of id: String, adding: [String], removing: [String]) throws {
    let context = try self.context("hashtagContext", of: id, needs: "Hashtags", "tags")
    let old = try kit.tags(of: kit.get(.reminder, id))
    for tag in old where removing.contains(where: { $0.lowercased() == tag.name.lowercased() }) {
      try context.send("removeHashtag:", tag.object)
    }
    for name in adding where !old.contains(where: { $0.name.lowercased() == name.lowercased() }) {
      // Type 1 would belong to marked text in the title or the notes.
      if addedTags.insert([id, name.lowercased()]).inserted { try context.send("addHashtagWithType:name:", 0, name) }
    }
  }

  private func setEarlyReminders(of id: String, to all: [EarlyReminder]) throws {
    let reminder = try kit.get(.reminder, id)
    let context = try self.context("dueDateDeltaAlertContext", of: id, needs: "DueDateDeltaAlerts", "Early Reminders")
    // Those that cannot be read cannot be removed either.
    _ = try kit.earlyReminders(of: reminder)
    if try !all.isEmpty && reminder.optional("dueDateComponents") == nil {
      throw Failure(.invalid, "An Early Reminder needs a due date.")
    }
    try context.send("removeAllFetchedDueDateDeltaAlerts")
    for one in all {
      let unit = try required(EarlyReminder.units.firstIndex(of: one.unit), "unit")
      try context.send(
        "addDueDateDeltaAlertWithDueDateDelta:",
        Object.make("REMDueDateDeltaInterval", "initWithUnit:count:", unit, one.count))
    }
  }

  /// Both calls take every link away, so no other than the caller's own may be there.
  private func setLink(of id: String, to link: String, replacing own: String?) throws {
    let context = try self.context("attachmentContext", of: id, needs: "Attachments", "links")
    let old = try kit.links(of: kit.get(.reminder, id))
    if old.contains(link) { return }
    if old.contains(where: { $0 != own }) { throw Failure(.conflict, "The reminder has another link, which stays.") }
    if link.isEmpty { return try context.send("removeURLAttachments") }
    try context.send("setURLAttachmentWithURL:", Object(required(NSURL(string: link), "link")))
  }

  private func assign(_ reminder: Details, to name: String) throws {
    try require("Sections", "sections", of: kit.get(.list, reminder.listId))
    let context = try item(.list, reminder.listId).object("sectionsContextChangeItem")
    // A membership without a section takes the reminder out of its own.
    var group: Argument = 0
    if !name.isEmpty {
      let sectionId = try section(named: name, inList: reminder.listId, context)
      try touch(.section, sectionId.uuid())
      group = try sectionId.object("uuid")
    }
    try touch(.reminder, reminder.id)
    // Two NSUUIDs. Elsewhere, the wrong kind of id has reported success and deleted list, section and reminder.
    let membership = try Object.make(
      "REMMembership", "initWithMemberIdentifier:groupIdentifier:isObsolete:modifiedOn:",
      kit.get(.reminder, reminder.id).object("remObjectID").object("uuid"), group, false, Object(NSDate()))
    // The setter replaces what this request gave it before.
    let changed = memberships[reminder.listId, default: []] + [membership]
    memberships[reminder.listId] = changed
    try context.send(
      "setUnsavedMembershipsOfRemindersInSections:",
      Object.make("REMMemberships", "initWithMemberships:", Object(array: changed)))
  }

  /// The REMObjectID of the section, which is made if it is missing.
  private func section(named name: String, inList listId: String, _ context: Object) throws -> Object {
    let all = try kit.sections(ofList: listId) + addedSections[listId, default: []]
    let exact = all.filter { $0.name == name }
    let named = exact.isEmpty ? all.filter { $0.name.lowercased() == name.lowercased() } : exact
    if named.count > 1 { throw Failure(.invalid, "Several sections have this name. Rename one in Reminders.") }
    if let found = named.first { return found.objectId }
    let added = try request.object("addListSectionWithDisplayName:toListSectionContextChangeItem:", name, context)
    let objectId = try added.object("remObjectID")
    addedSections[listId, default: []].append((name: name, objectId: objectId))
    try context.send("setUnsavedSectionIDsOrdering:", Object(array: all.map { $0.objectId } + [objectId]))
    try context.send("setShouldUpdateSectionsOrdering:", true)
    return objectId
  }

  /// A reminder that cannot be read now could not be read back either.
  private func details(_ id: String?) throws -> Details {
    guard let found = try kit.details(required(id, "id").uppercased()) else {
      throw Failure(.missing, "The reminder is gone.")
    }
    try touch(.list, found.listId)
    return found
  }

  private func subtaskContext(of parent: Details) throws -> Object {
    if parent.parentId != nil {
      throw Failure(.invalid, "The parent is itself a subtask, and Reminders has one level.")
    }
    return try context("subtaskContext", of: parent.id, needs: "Subtasks", "subtasks")
  }

  private func add(_ id: String, to container: Object) throws {
    try container.send("addReminderChangeItem:", item(.reminder, id))
  }

  private func subtaskIds(of parent: Details) throws -> [String] {
    try kit.subtaskIds(of: kit.get(.reminder, parent.id))
  }

  /// A subtask that is only added goes first.
  private func place(_ reminder: Object, after previous: Object?, _ container: Object) throws {
    guard let previous = previous else { return }
    try container.send("insertReminderChangeItem:afterReminderChangeItem:", reminder, previous)
  }

  private func context(_ name: String, of id: String, needs capability: String, _ noun: String) throws -> Object {
    try require(capability, noun, of: kit.get(.reminder, id))
    return try item(.reminder, id).object(name)
  }

  private func require(_ capability: String, _ noun: String, of owner: Object) throws {
    if kit.supports(capability, owner) == false { throw lacking(noun) }
  }

  private func requireOneAccount(_ one: Object, _ other: Object) throws {
    if try one.object("account").id() != other.object("account").id() {
      throw Failure(.unsupported, "That list is in another account.")
    }
  }

  private func touch(_ entity: ReminderKit.Entity, _ id: String) throws {
    try kit.store.require(entity.fetchSelector)
    touched[id] = entity
  }

  private func lacking(_ noun: String) -> Failure {
    Failure(.unsupported, "The account of this list has no \(noun).")
  }
}
