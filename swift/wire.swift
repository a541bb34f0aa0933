// The messages on the pipe. lib/reminders/app/protocol.ts is the other end.
import Foundation

struct Request: Decodable {
  enum Operation: String, Decodable {
    case lists, fetch, create, update, remove, createList, renameList, removeList
    case inspect, setDetails, addSubtasks, nest, reorder, moveFamily, restore
    case addSection, renameSection, removeSection
  }
  let op: Operation
  /// Sent every time, because a long-lived process can keep a stale system zone.
  let zone: String
  let accessWaitMs: Int
  let ids: [String]?
  let listId: String?
  let openOnly: Bool?
  let changes: [Change]?
  let title: String?
  let newTitle: String?
  let listIds: [String]?
  let withOrder: Bool?
  let edits: [Edit]?
  /// How long ReminderKit may go on starting saves.
  let workMs: Int?
}

struct Reply: Encodable {
  let id: Int
  var result: Outcome?
  var error: Failure?
  /// A notice before each of ReminderKit's saves: a crash without one has changed nothing.
  var saving: Bool?
}

struct Outcome: Encodable {
  var lists: [ListRecord] = []
  var reminders: [ReminderRecord] = []
  var failures: [Failure] = []
  var inspection: Inspection?
  var edited: [Edited]?
}

struct Failure: Error, Encodable {
  /// After any kind but `unknown`, nothing has changed.
  enum Kind: String, Encodable {
    case denied, unanswered, invalid, missing, refused, unsupported, conflict, late, unknown
  }
  let kind: Kind
  let message: String
  var domain: String?
  var code: Int?
  /// Which of the request's changes or ids failed.
  var index: Int?
  /// Access was refused although the user was never asked.
  var unprompted: Bool?

  init(_ kind: Kind, _ message: String) {
    self.kind = kind
    self.message = message
  }

  init(_ error: Error, index: Int? = nil) {
    if let failure = error as? Failure {
      self = failure
    } else {
      let cause = error as NSError
      // ReminderKit has one code for every failed validation, and gives the reason only here.
      self.init(.refused, cause.userInfo["NSDebugDescription"] as? String ?? cause.localizedDescription)
      domain = cause.domain
      code = cause.code
    }
    self.index = index ?? self.index
  }
}

struct ListRecord: Encodable {
  let id: String
  let name: String
  let account: String
  let accountId: String
  let accountKind: String
  let isDefault: Bool
  let readOnly: Bool
  let immutable: Bool
}

struct ReminderRecord: Encodable {
  let id: String
  let listId: String
  let title: String
  let notes: String?
  let url: String?
  let priority: Int
  let completed: Bool
  let completedAt: Int?
  let modifiedAt: Int?
  let due: Due?
  let dueZone: String?
  let start: Due?
  let alarms: [Alarm]?
  let rule: Rule?
  let hasRicherRule: Bool?
}

/// What to change in one reminder. Whatever is absent stays; an empty `notes` or `url` clears it.
struct Change: Decodable {
  let id: String?
  let listId: String?
  let title: String?
  let notes: String?
  let url: String?
  let priority: Int?
  let completed: Bool?
  let completedAt: Int?
  let due: Due?
  let dueZone: String?
  let start: Due?
  let clearDue: Bool?
  let rule: Rule?
  let clearRule: Bool?
  let addAlarms: [Alarm]?
  let removeAlarms: [Alarm]?
}

/// "2027-01-16" for a whole day, or Unix milliseconds, like every other instant.
enum Due: Codable, Equatable {
  case day(String)
  case instant(Int)

  init(from decoder: Decoder) throws {
    let value = try decoder.singleValueContainer()
    if let day = try? value.decode(String.self) {
      self = .day(day)
    } else {
      self = .instant(try value.decode(Int.self))
    }
  }

  func encode(to encoder: Encoder) throws {
    var value = encoder.singleValueContainer()
    switch self {
    case .day(let day): try value.encode(day)
    case .instant(let instant): try value.encode(instant)
    }
  }
}

/// One of: seconds from the due date, an instant, or a place.
struct Alarm: Codable, Equatable {
  var offset: Double?
  var at: Int?
  var place: Place?
}

struct Place: Codable, Equatable {
  let title: String?
  let latitude: Double?
  let longitude: Double?
  let radius: Double
  let leaving: Bool
}

struct Rule: Codable {
  struct Weekday: Codable {
    /// 1 is Sunday.
    let day: Int
    let week: Int
  }
  let frequency: String
  let interval: Int
  let count: Int?
  let until: Int?
  let weekdays: [Weekday]?
  let monthDays: [Int]?
  let months: [Int]?
  let setPositions: [Int]?
}

func required<Value>(_ value: Value?, _ name: String) throws -> Value {
  guard let value = value else { throw Failure(.invalid, "The request has no valid \(name).") }
  return value
}

extension Date {
  init(unixMs: Int) { self.init(timeIntervalSince1970: Double(unixMs) / 1000) }
  var unixMs: Int { Int((timeIntervalSince1970 * 1000).rounded()) }
}
