// The simulated library on disk, in the format that ../state.ts describes.
import Foundation

struct State: Codable {
  struct Source: Codable {
    var id, title: String
    var kind: String?
    var calendarsOnly, withoutPlaces, withoutSubtasks: Bool?
    var maxAlarms: Int?
    var without: [String]?
  }
  struct List: Codable {
    var id, title, sourceId: String
    var readOnly, immutable, shared, grocery: Bool?
    var group: String?
    var sections: [String]?
    /// A grocery list puts whatever arrives into a section.
    var sectionOnArrival: String? { grocery == true ? "Other Items" : nil }
  }
  struct Components: Codable {
    var year, month, day, hour, minute, second: Int?
    var zone: String?
  }
  struct Place: Codable {
    var title: String?
    var latitude, longitude: Double?
    var radius: Double
    var leaving: Bool
  }
  struct Alarm: Codable {
    var offset, at: Double?
    var place: Place?
  }
  struct Weekday: Codable { var day, week: Int }
  struct Rule: Codable {
    var frequency: String
    var interval: Int
    var count: Int?
    var until: Double?
    var weekdays: [Weekday]?
    var monthDays, months, setPositions, weeksOfYear: [Int]?
  }
  struct EarlyReminder: Codable, Equatable { var unit, count: Int }
  struct Reminder: Codable {
    var id, listId, title: String
    var notes, url, parentId, section, link, assignee, deletedFrom: String?
    var priority: Int?
    var completed, flagged, urgent: Bool?
    var completedAt, modifiedAt: Double?
    var start, due: Components?
    var alarms: [Alarm]?
    var rule: Rule?
    var tags, moreLinks, pictures: [String]?
    var earlyReminders: [EarlyReminder]?
  }
  struct SmartList: Codable { var id, title: String; var group, filterData: String? }
  struct Former: Codable { var id, name: String }
  var access: String
  var withoutReminderKit, lagging: Bool?
  var generation, commits: Int
  var defaultListId: String?
  var sources: [Source]
  var lists: [List]
  var smartLists: [SmartList]?
  var reminders: [Reminder]
  var deleted: [Reminder]?
  var removedTags, formerSections: [Former]?
  var order: [String]
  var reminderKit: String?
  var withoutSelectors, withoutCapabilities: [String]?

  static let folder = URL(fileURLWithPath: ProcessInfo.processInfo.environment["SIMULATED_REMINDERS"]!)
  private static let file = folder.appendingPathComponent("state.json")

  static func load() -> State { try! JSONDecoder().decode(State.self, from: Data(contentsOf: file)) }
  /// What this process is allowed.
  var ownAccess: String {
    let isDisclaimed = FileManager.default.fileExists(atPath: "\(State.folder.path)/disclaimed-\(getpid())")
    return access != "only_undisclaimed" ? access : isDisclaimed ? "never_prompts" : "granted"
  }
  func save() { try! JSONEncoder().encode(self).write(to: State.file, options: .atomic) }
}

/// Acts out the fault that a test has planned for this step, once.
func misbehave(at step: String) throws {
  let file = State.folder.appendingPathComponent("fault-\(step)")
  guard let fault = try? String(contentsOf: file, encoding: .utf8) else { return }
  try! FileManager.default.removeItem(at: file)
  switch fault {
  case "hang": Thread.sleep(forTimeInterval: 3600)
  case "garbage": FileHandle.standardOutput.write(Data("CoreData: annotation: not JSON\n".utf8))
  case "error": throw refusal(5)
  default: _exit(70)
  }
}

func refusal(_ code: Int, domain: String = EKErrorDomain) -> Error {
  NSError(domain: domain, code: code, userInfo: [NSLocalizedDescriptionKey: "\(domain) error \(code)"])
}

func failedValidation(_ reason: String) -> Error {
  NSError(domain: "com.apple.reminderkit", code: -3002, userInfo: ["NSDebugDescription": reason])
}

/// An Objective-C exception, which ends a Swift program.
func raiseException(_ reason: String) -> Never {
  FileHandle.standardError.write(Data("NSInvalidArgumentException: \(reason)\n".utf8))
  abort()
}

func date(_ unixMs: Double?) -> Date? { unixMs.map { Date(timeIntervalSince1970: $0 / 1000) } }
func unixMs(_ date: Date?) -> Double? { date.map { ($0.timeIntervalSince1970 * 1000).rounded() } }

extension State.Components {
  init(_ given: DateComponents) {
    if let calendar = given.calendar, calendar.identifier != .gregorian { raiseException("not Gregorian") }
    self.init(
      year: given.year, month: given.month, day: given.day, hour: given.hour, minute: given.minute,
      second: given.second, zone: given.timeZone?.identifier)
  }

  /// Without a calendar, so that `date` is nil.
  var given: DateComponents {
    DateComponents(
      timeZone: zone.flatMap(TimeZone.init(identifier:)), year: year, month: month, day: day, hour: hour,
      minute: minute, second: second)
  }

  var calendar: Calendar {
    var calendar = Calendar(identifier: .gregorian)
    calendar.timeZone = given.timeZone ?? TimeZone(identifier: "UTC")!
    return calendar
  }

  var instant: Date { calendar.date(from: given)! }
}

extension State.Reminder {
  /// The reminder moved on to its next occurrence, if its series has one.
  var advanced: State.Reminder? {
    guard let rule = rule, let due = due, rule.count != 1 else { return nil }
    let calendar = due.calendar
    let units: [String: Calendar.Component] = ["hourly": .hour, "daily": .day, "weekly": .weekOfYear, "monthly": .month]
    var next = calendar.date(byAdding: units[rule.frequency] ?? .year, value: rule.interval, to: due.instant)!
    let isMonthly = rule.frequency == "monthly" && (rule.weekdays != nil || rule.monthDays != nil)
    if isMonthly || (rule.frequency == "weekly" && rule.weekdays != nil) {
      func fits(_ date: Date) -> Bool {
        let parts = calendar.dateComponents([.year, .month, .day, .weekday], from: date)
        let (day, last) = (parts.day!, calendar.range(of: .day, in: .month, for: date)!.count)
        let weeks = [0, (day + 6) / 7, -((last - day + 7) / 7)]
        let months = (parts.year! - due.year!) * 12 + parts.month! - due.month!
        if isMonthly && months % rule.interval != 0 { return false }
        if rule.monthDays?.contains(where: { $0 == day || $0 == day - last - 1 }) == true { return true }
        return rule.weekdays?.contains { $0.day == parts.weekday && weeks.contains($0.week) } == true
      }
      func isPicked(_ date: Date) -> Bool {
        guard let positions = rule.setPositions else { return true }
        let day = calendar.component(.day, from: date)
        let all = calendar.range(of: .day, in: .month, for: date)!.filter {
          fits(calendar.date(byAdding: .day, value: $0 - day, to: date)!)
        }
        let index = all.firstIndex(of: day)!
        return positions.contains(index + 1) || positions.contains(index - all.count)
      }
      next = (1...1500).lazy.map { calendar.date(byAdding: .day, value: $0, to: due.instant)! }
        .first { fits($0) && isPicked($0) }!
    }
    if let until = date(rule.until), next > until { return nil }
    var moved = self
    moved.due?.year = calendar.component(.year, from: next)
    moved.due?.month = calendar.component(.month, from: next)
    moved.due?.day = calendar.component(.day, from: next)
    if rule.frequency == "hourly" { moved.due?.hour = calendar.component(.hour, from: next) }
    moved.start = start == nil ? nil : moved.due
    moved.rule?.count = rule.count.map { $0 - 1 }
    moved.completed = false
    moved.completedAt = nil
    return moved
  }
}
