// The messages for ReminderKit. lib/reminders/app/kit_protocol.ts is the other end, and explains them.

struct Edit: Decodable {
  var id: String?
  var listId: String?
  var parentId: String?
  var afterId: String?
  var deletedBy: Int?
  var title: String?
  var flagged: Bool?
  var urgent: Bool?
  var earlyReminders: [EarlyReminder]?
  var addTags: [String]?
  var removeTags: [String]?
  var link: String?
  var ownLink: String?
  var section: String?
}

struct EarlyReminder: Codable, Equatable {
  /// In the order of ReminderKit's numbers for them.
  static let units = ["minutes", "hours", "days", "weeks", "months"]
  let unit: String
  let count: Int
}

struct Edited: Encodable {
  let index: Int
  let before: Details?
  let after: Details
}

struct Details: Encodable, Equatable {
  let id: String
  let listId: String
  let parentId: String?
  let previousId: String?
  let subtaskIds: [String]?
  let flagged: Bool?
  let urgent: Bool?
  let earlyReminders: [EarlyReminder]?
  let tags: [String]?
  let links: [String]?
  let hourly: Bool?
  let pictureCount: Int?
  let section: String?
}

struct Inspection: Encodable {
  let reminders: [Details]
  let deletedIds: [String]
  let lists: [ListDetails]
}

struct ListDetails: Encodable {
  let id: String
  let shared: Bool?
  let group: String?
  let sections: [String]?
  let sortsItself: Bool?
  let order: [String]?
  let can: Capabilities
}

struct Capabilities: Encodable {
  let flags, tags, links, subtasks, sections, restore, urgent, earlyReminders: Bool
}
