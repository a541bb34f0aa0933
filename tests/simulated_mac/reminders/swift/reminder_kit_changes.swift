// A stand-in for REMSaveRequest and its change items. It deletes where the real one is said to.
import Foundation

final class Changes {
  private struct Item { let owner: Changes, id: String }
  private let seen: State
  private var steps: [(inout State) throws -> Void] = []
  private var touched: Set<String> = []
  /// The reminders that have no list any more, which a save deletes.
  private var listless: Set<String> = []
  /// By list.
  private var memberships: [String: [Instance?]] = [:]
  private var addedSections: [String: Int] = [:]
  private var isUsed = false

  init(_ store: Snapshot) { seen = store.state }

  var request: Instance {
    Instance("REMSaveRequest")
      .on("updateReminder:", "REMReminder") { self.item(payload($0[0])) }
      .on("updateList:", "REMList") { self.listItem((payload($0[0]) as State.List).id) }
      .on("updateListSection:", "REMListSection") { self.sectionItem(payload($0[0])) }
      .on("addReminderWithTitle:toReminderSubtaskContextChangeItem:", "NSString", "SubtaskContext") { arguments in
        let parentId = self.own(arguments[1])
        let listId = self.seen.reminders.first { $0.id == parentId }!.listId
        let row = State.Reminder(id: UUID().uuidString, listId: listId, title: text(arguments[0]), parentId: parentId)
        self.steps.append { $0.reminders.append(row) }
        self.steps.append { $0.place(row.id, after: parentId) }
        self.edit(row.id) { _ in }
        return self.item(row)
      }
      .on("addListSectionWithDisplayName:toListSectionContextChangeItem:", "NSString", "SectionsContext") { arguments in
        let listId = self.own(arguments[1])
        let index = self.seen.sections(of: listId).count + self.addedSections[listId, default: 0]
        self.addedSections[listId, default: 0] += 1
        self.steps.append { state in
          guard let list = state.lists.firstIndex(where: { $0.id == listId }) else { throw failedValidation("No list") }
          state.lists[list].sections = state.sections(of: listId).map(\.name) + [text(arguments[0])]
        }
        return Instance("REMListSectionChangeItem")
          .has("remObjectID", objectId("REMCDListSection", self.seen.sectionId(listId, index)))
      }
      .on("saveSynchronouslyWithError:", "error") { _ in try self.save() }
  }

  private func item(_ row: State.Reminder) -> Instance {
    let id = row.id
    func context(_ capability: String, _ instance: Instance) -> Instance? {
      seen.can(capability, in: row.listId) ? instance : nil
    }
    let flag = Instance("FlaggedContext").on("setFlagged:", "NSInteger") { arguments in
      self.edit(id) { $0.flagged = arguments[0] as! Int == 1 }
    }
    let urgent = Instance("UrgentContext").on("setIsUrgentStateEnabledForCurrentUser:", "BOOL") { arguments in
      self.edit(id) { $0.urgent = arguments[0] as? Bool }
    }
    let early = Instance("DueDateDeltaAlertContext")
      // Only those that came with the reminder, which after a plain fetch is none.
      .on("removeAllFetchedDueDateDeltaAlerts") { _ in
        self.edit(id) { $0.earlyReminders?.removeAll { row.earlyReminders?.contains($0) == true } }
      }
      .on("addDueDateDeltaAlertWithDueDateDelta:", "REMDueDateDeltaInterval") { arguments in
        self.edit(id) { $0.earlyReminders = ($0.earlyReminders ?? []) + [payload(arguments[0])] }
        return Instance("REMDueDateDeltaAlert")
      }
    let tags = Instance("HashtagContext")
      .on("addHashtagWithType:name:", "NSInteger", "NSString") { arguments in
        // Quotation marks go too, which is the worse reading.
        let lost: [Unicode.GeneralCategory] = [.otherPunctuation, .initialPunctuation, .finalPunctuation]
        var name = text(arguments[1])
        name.unicodeScalars.removeAll { $0.properties.isWhitespace || lost.contains($0.properties.generalCategory) }
        return self.edit(id) { $0.tags = ($0.tags ?? []) + [name] }
      }
      .on("removeHashtag:", "REMHashtag") { arguments in
        let name: String = payload(arguments[0])
        self.steps.append { $0.removedTags = ($0.removedTags ?? []) + [State.Former(id: id, name: name)] }
        return self.edit(id) { $0.tags?.removeAll { $0 == name } }
      }
    let links = Instance("AttachmentContext")
      .on("setURLAttachmentWithURL:", "NSURL") { arguments in
        self.edit(id) { ($0.link, $0.moreLinks) = ((arguments[0] as! NSURL).absoluteString, nil) }
      }
      .on("removeURLAttachments") { _ in self.edit(id) { ($0.link, $0.moreLinks) = (nil, nil) } }
    let subtasks = Instance("SubtaskContext", Item(owner: self, id: id))
      .on("addReminderChangeItem:", "REMReminderChangeItem") { self.place(self.own($0[0]), under: id) }
      .on("insertReminderChangeItem:afterReminderChangeItem:", "REMReminderChangeItem", "REMReminderChangeItem") {
        let (subtaskId, previousId) = (self.own($0[0]), self.own($0[1]))
        self.place(subtaskId, under: id)
        return self.steps.append { $0.place(subtaskId, after: previousId) }
      }
    let unlist: Instance.Body = { _ in _ = self.listless.insert(id); return () }
    return Instance("REMReminderChangeItem", Item(owner: self, id: id))
      .has("remObjectID", objectId("REMCDReminder", id))
      .has("flaggedContext", context("flags", flag))
      .has("urgentAlarmContext", context("urgent", urgent))
      .has("dueDateDeltaAlertContext", context("earlyReminders", early))
      .has("hashtagContext", context("tags", tags))
      .has("attachmentContext", context("links", links))
      .has("subtaskContext", row.parentId == nil ? context("subtasks", subtasks) : nil)
      // Accepted on the item itself, and not saved.
      .on("setFlagged:", "NSInteger") { _ in () }
      .on("removeFromList", body: unlist)
      .on("removeFromParentReminder", body: unlist)
  }

  private func listItem(_ id: String) -> Instance {
    let sections = Instance("SectionsContext", Item(owner: self, id: id))
      .on("setUnsavedSectionIDsOrdering:", "[REMObjectID]") { arguments in
        let count = self.seen.sections(of: id).count + self.addedSections[id, default: 0]
        if (arguments[0] as! [Instance?]).count != count { raiseException("the order must name every section") }
        return ()
      }
      .on("setShouldUpdateSectionsOrdering:", "BOOL") { _ in () }
      .on("setUnsavedMembershipsOfRemindersInSections:", "REMMemberships") { arguments in
        self.memberships[id] = payload(arguments[0]) as [Instance?]
        return ()
      }
    return Instance("REMListChangeItem")
      .has("sectionsContextChangeItem", self.seen.can("sections", in: id) ? sections : nil)
      .on("addReminderChangeItem:", "REMReminderChangeItem") { self.place(self.own($0[0]), in: id) }
      .on("insertReminderChangeItem:afterReminderChangeItem:", "REMReminderChangeItem", "REMReminderChangeItem") {
        let (movedId, previousId) = (self.own($0[0]), self.own($0[1]))
        self.place(movedId, in: id)
        return self.steps.append { $0.place(movedId, after: previousId) }
      }
      .on("insertReminderChangeItem:beforeReminderChangeItem:", "REMReminderChangeItem", "REMReminderChangeItem") {
        let (movedId, nextId) = (self.own($0[0]), self.own($0[1]))
        self.place(movedId, in: id)
        return self.steps.append { state in
          state.place(movedId, after: nextId)
          state.place(nextId, after: movedId)
        }
      }
      .on("undeleteReminderWithID:usingUndo:", "REMObjectID", "nil") { arguments in
        self.steps.append { try $0.undelete((payload(arguments[0]) as ObjectId).uuid, into: id) }
      }
  }

  private func sectionItem(_ id: String) -> Instance {
    func rename(to newName: String?) {
      steps.append { state in
        for (index, list) in state.lists.enumerated() {
          let all = state.sections(of: list.id)
          guard let name = all.first(where: { $0.id == id })?.name else { continue }
          if list.readOnly == true { throw failedValidation("The list is read-only") }
          state.lists[index].sections = all.compactMap { $0.id == id ? newName : $0.name }
          for (at, row) in state.reminders.enumerated() where row.listId == list.id && row.section == name {
            state.reminders[at].section = newName
          }
        }
      }
    }
    return Instance("REMListSectionChangeItem")
      .on("removeFromList") { _ in rename(to: nil) }
      .on("setDisplayName:", "NSString") { rename(to: text($0[0])) }
  }

  private func own(_ argument: Any?) -> String {
    let item: Item = payload(argument)
    if item.owner !== self { raiseException("the change item has an incorrect saveRequest") }
    return item.id
  }

  private func edit(_ id: String, _ change: @escaping (inout State.Reminder) -> Void) {
    touched.insert(id)
    steps.append { state in
      let index = try state.index(of: id)
      change(&state.reminders[index])
      state.reminders[index].modifiedAt = unixMs(Date())
    }
  }

  private func place(_ id: String, in listId: String? = nil, under parentId: String? = nil) {
    listless.remove(id)
    edit(id) { $0.parentId = parentId }
    steps.append { state in
      let index = try state.index(of: id)
      let (from, to) = try (state.reminders[index].listId, listId ?? state.reminders[state.index(of: parentId!)].listId)
      // A subtask goes first.
      if let parentId = parentId { state.place(id, after: parentId) } else { state.placeLast(id) }
      if from == to { return }
      let lists = state.lists.filter { $0.id == from || $0.id == to }
      if lists.contains(where: { $0.shared == true }) || Set(lists.map(\.sourceId)).count > 1 {
        throw failedValidation("Moving between these lists is unsupported")
      }
      (state.reminders[index].listId, state.reminders[index].section) =
        (to, parentId == nil ? lists.first { $0.id == to }?.sectionOnArrival : nil)
    }
  }

  private func save() throws -> Bool {
    if isUsed { raiseException("the request has been saved already") }
    isUsed = true
    var state = State.load()
    for step in steps { try step(&state) }
    for (listId, all) in memberships { try assign(all.map { payload($0) }, in: listId, &state) }
    for id in listless { state.delete(id) }
    try validate(state)
    if state.reminderKit == "crashes_in_save" { raiseException("planned") }
    if state.reminderKit == "saves_nothing" { return true }
    if state.reminderKit == "deletes" { for id in touched { state.delete(id) } }
    try misbehave(at: "commit")
    state.commits += 1
    state.save()
    if state.reminderKit == "crashes_after_save" { raiseException("planned") }
    try misbehave(at: "committed")
    return true
  }

  /// A membership belongs to the list, so the reminder's modification date stays.
  private func assign(_ all: [Membership], in listId: String, _ state: inout State) throws {
    let sections = state.sections(of: listId)
    // A section outlasts the reminders in it.
    if let list = state.lists.firstIndex(where: { $0.id == listId }) { state.lists[list].sections = sections.map(\.name) }
    for membership in all {
      guard let member = membership.member as? NSUUID, membership.group == nil || membership.group is NSUUID else {
        for row in state.reminders where row.listId == listId { state.delete(row.id) }
        return state.lists.removeAll { $0.id == listId }
      }
      let index = try state.index(of: member.uuidString.uppercased())
      touched.insert(state.reminders[index].id)
      if let name = state.reminders[index].section {
        state.formerSections = (state.formerSections ?? []) + [State.Former(id: state.reminders[index].id, name: name)]
      }
      let groupId = (membership.group as? NSUUID)?.uuidString.uppercased()
      state.reminders[index].section = sections.first { $0.id == groupId }?.name
    }
  }

  private func validate(_ state: State) throws {
    let readOnly = Set(state.lists.filter { $0.readOnly == true }.map(\.id))
    for row in state.reminders where touched.contains(row.id) || touched.contains(row.parentId ?? "") {
      if readOnly.contains(row.listId) { throw failedValidation("The list is read-only") }
      guard let parent = try row.parentId.map({ state.reminders[try state.index(of: $0)] }) else { continue }
      if parent.listId != row.listId { throw failedValidation("A subtask is not in the list of its parent") }
      if parent.parentId != nil { throw failedValidation("A subtask cannot have subtasks") }
    }
  }
}

private func text(_ argument: Any?) -> String { (argument as! NSString).description }

extension State {
  fileprivate func index(of id: String) throws -> Int {
    guard let index = reminders.firstIndex(where: { $0.id == id }) else { throw failedValidation("No such reminder") }
    return index
  }

  /// It is missing from the manual order, and its subtasks are shuffled.
  /// The worse cases: only the original list brings the family back, and a subtask alone loses its parent.
  fileprivate mutating func undelete(_ id: String, into listId: String) throws {
    guard let head = deleted?.first(where: { $0.id == id }), head.deletedFrom == source(of: listId).id else {
      throw failedValidation("Nothing to undelete")
    }
    let family = deleted!.filter { $0.id == id || ($0.parentId == id && head.listId == listId) }
    deleted!.removeAll { row in family.contains { $0.id == row.id } }
    for var row in family.reversed() {
      (row.listId, row.deletedFrom, row.modifiedAt) = (listId, nil, unixMs(Date()))
      if row.id == id { row.parentId = nil }
      reminders.append(row)
    }
    for subtaskId in order.filter({ one in family.contains { $0.id == one && $0.id != id } }) { place(subtaskId, after: id) }
    order.removeAll { $0 == id }
  }
}
