// Changes applied to EventKit's objects. Whatever would raise an Objective-C exception, which Swift
// cannot catch, is refused first.
import CoreLocation
import EventKit
import Foundation

extension Change {
  func apply(to reminder: EKReminder, _ dates: Dates) throws {
    if let title = title { reminder.title = title }
    if let notes = notes { reminder.notes = notes.isEmpty ? nil : notes }
    if let url = url { reminder.url = url.isEmpty ? nil : try required(URL(string: url), "url") }
    if let priority = priority { reminder.priority = priority }

    if clearRule == true || rule != nil {
      for old in reminder.recurrenceRules ?? [] { reminder.removeRecurrenceRule(old) }
    }
    if clearDue == true || due != nil {
      let components = try due.map { try dates.components(of: $0, in: dueZone) }
      // EventKit does not move the start with the due date, and fails a save when it is later.
      // Either setter can turn all-day on, so the due date goes last.
      reminder.timeZone = components?.timeZone
      reminder.startDateComponents = try start.map { try dates.components(of: $0, in: dueZone) } ?? components
      reminder.dueDateComponents = components
      // Again, because a reminder ignores its zone for as long as it is all-day.
      reminder.timeZone = components?.timeZone
    }
    if let rule = rule { reminder.addRecurrenceRule(try rule.built()) }

    // Alarms are removed one by one, so that the others keep what a record does not show.
    for old in reminder.alarms ?? [] where removeAlarms?.contains(Alarm(old)) == true {
      reminder.removeAlarm(old)
    }
    for alarm in addAlarms ?? [] { reminder.addAlarm(try alarm.built()) }

    // Completing it a second time would overwrite the first date.
    if let completed = completed, completed != reminder.isCompleted { reminder.isCompleted = completed }
    if let completedAt = completedAt, reminder.isCompleted { reminder.completionDate = Date(unixMs: completedAt) }
  }
}

extension Alarm {
  func built() throws -> EKAlarm {
    if let at = at { return EKAlarm(absoluteDate: Date(unixMs: at)) }
    if let offset = offset { return EKAlarm(relativeOffset: offset) }
    let place = try required(self.place, "alarm")
    let location = EKStructuredLocation(title: place.title ?? "")
    location.geoLocation = CLLocation(
      latitude: try required(place.latitude, "latitude"),
      longitude: try required(place.longitude, "longitude"))
    location.radius = place.radius
    let alarm = EKAlarm()
    alarm.structuredLocation = location
    alarm.proximity = place.leaving ? .leave : .enter
    return alarm
  }
}

extension Rule {
  func built() throws -> EKRecurrenceRule {
    guard interval > 0, (count ?? 1) > 0 else {
      throw Failure(.invalid, "A rule's interval and count must be above 0.")
    }
    let lastWeek = ["monthly": 5, "yearly": 53][frequency] ?? 0
    let days: [EKRecurrenceDayOfWeek]? = try weekdays?.map { weekday in
      // An imported enum accepts any raw value, so the range is checked here.
      guard (1...7).contains(weekday.day), (-lastWeek...lastWeek).contains(weekday.week),
        let day = EKWeekday(rawValue: weekday.day)
      else { throw Failure(.invalid, "A weekday must be 1 to 7, in a week that its rule has.") }
      return EKRecurrenceDayOfWeek(dayOfTheWeek: day, weekNumber: weekday.week)
    }
    var end: EKRecurrenceEnd?
    if let count = count {
      end = EKRecurrenceEnd(occurrenceCount: count)
    } else if let until = until {
      end = EKRecurrenceEnd(end: Date(unixMs: until))
    }
    return EKRecurrenceRule(
      recurrenceWith: try required(frequencies[frequency], "frequency"), interval: interval,
      daysOfTheWeek: days, daysOfTheMonth: try numbers(monthDays, in: -31...31, "day of the month"),
      monthsOfTheYear: try numbers(months, in: 1...12, "month"), weeksOfTheYear: nil, daysOfTheYear: nil,
      setPositions: try numbers(setPositions, in: -366...366, "position"), end: end)
  }

  private func numbers(_ values: [Int]?, in range: ClosedRange<Int>, _ noun: String) throws -> [NSNumber]? {
    try values?.map { value in
      guard value != 0, range.contains(value) else { throw Failure(.invalid, "A rule has no \(noun) \(value).") }
      return NSNumber(value: value)
    }
  }
}
