// EventKit's objects as records.
import CoreLocation
import EventKit
import Foundation

let frequencies: [String: EKRecurrenceFrequency] = [
  "daily": .daily, "weekly": .weekly, "monthly": .monthly, "yearly": .yearly,
]

extension ListRecord {
  init(_ list: EKCalendar, defaultId: String?) {
    self.init(
      id: list.calendarIdentifier,
      name: list.title,
      account: list.source?.title ?? "",
      accountId: list.source?.sourceIdentifier ?? "",
      accountKind: list.source.map(kind) ?? "other",
      isDefault: list.calendarIdentifier == defaultId,
      readOnly: !list.allowsContentModifications,
      immutable: list.isImmutable)
  }
}

/// To EventKit, iCloud is a CalDAV account that only its title tells from the others.
private func kind(of source: EKSource) -> String {
  if source.sourceType == .calDAV { return source.title == "iCloud" ? "icloud" : "caldav" }
  let kinds: [EKSourceType: String] = [.local: "local", .exchange: "exchange", .mobileMe: "icloud"]
  return kinds[source.sourceType] ?? "other"
}

extension ReminderRecord {
  init(_ reminder: EKReminder, _ dates: Dates) {
    let alarms: [Alarm]? = reminder.alarms?.map { Alarm($0) }
    let rules = reminder.recurrenceRules ?? []
    let isRicher = rules.count > 1 || rules.contains { ($0.weeksOfTheYear ?? []) + ($0.daysOfTheYear ?? []) != [] }
    let components = reminder.dueDateComponents
    let (due, start) = (components.flatMap(dates.due), reminder.startDateComponents.flatMap(dates.due))
    self.init(
      id: reminder.calendarItemIdentifier,
      listId: reminder.calendar?.calendarIdentifier ?? "",
      title: reminder.title ?? "",
      notes: reminder.notes,
      url: reminder.url?.absoluteString,
      priority: reminder.priority,
      completed: reminder.isCompleted,
      completedAt: reminder.completionDate?.unixMs,
      modifiedAt: reminder.lastModifiedDate?.unixMs,
      due: due,
      dueZone: components?.hour == nil ? nil : components?.timeZone?.identifier ?? Dates.floating,
      start: start == due ? nil : start,
      alarms: alarms,
      rule: rules.first.map { Rule($0) },
      hasRicherRule: isRicher ? true : nil)
  }
}

extension Alarm {
  /// The place is tested first, because a location alarm also has an offset of 0.
  init(_ alarm: EKAlarm) {
    if let location = alarm.structuredLocation {
      let point = location.geoLocation?.coordinate
      self.init(
        place: Place(
          title: location.title, latitude: point?.latitude, longitude: point?.longitude,
          radius: location.radius, leaving: alarm.proximity == .leave))
    } else if let date = alarm.absoluteDate {
      self.init(at: date.unixMs)
    } else {
      self.init(offset: alarm.relativeOffset)
    }
  }
}

extension Rule {
  init(_ rule: EKRecurrenceRule) {
    let count = rule.recurrenceEnd?.occurrenceCount ?? 0
    let name: String? = frequencies.first(where: { $0.value == rule.frequency })?.key
    let days: [Weekday]? = rule.daysOfTheWeek?.map {
      Weekday(day: $0.dayOfTheWeek.rawValue, week: $0.weekNumber)
    }
    self.init(
      frequency: name ?? "other",
      interval: rule.interval,
      count: count > 0 ? count : nil,
      until: rule.recurrenceEnd?.endDate?.unixMs,
      weekdays: days,
      monthDays: integers(rule.daysOfTheMonth),
      months: integers(rule.monthsOfTheYear),
      setPositions: integers(rule.setPositions))
  }
}

private func integers(_ numbers: [NSNumber]?) -> [Int]? {
  numbers?.map { $0.intValue }
}
