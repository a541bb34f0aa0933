import Foundation

/// Converts due dates. Always Gregorian: EventKit aborts on the components of any other calendar.
struct Dates {
  static let floating = "floating"
  let zone: TimeZone
  private let calendar: Calendar

  init(zone: TimeZone) {
    var gregorian = Calendar(identifier: .gregorian)
    gregorian.timeZone = zone
    self.zone = zone
    calendar = gregorian
  }

  /// A floating time, which has no zone, is read in the user's.
  func due(from given: DateComponents) -> Due? {
    guard let year = given.year, let month = given.month, let day = given.day else { return nil }
    guard let hour = given.hour else { return .day(String(format: "%04ld-%02ld-%02ld", year, month, day)) }
    var own = calendar
    if let zone = given.timeZone { own.timeZone = zone }
    let time = DateComponents(
      year: year, month: month, day: day, hour: hour, minute: given.minute ?? 0, second: given.second ?? 0)
    return own.date(from: time).map { .instant($0.unixMs) }
  }

  /// A time carries its zone, or icloud.com shows it shifted. A day has neither.
  func components(of due: Due, in zoneId: String?) throws -> DateComponents {
    switch due {
    case .instant(let unixMs):
      var own = calendar
      if let id = zoneId, id != Dates.floating { own.timeZone = try required(TimeZone(identifier: id), "zone") }
      var time = own.dateComponents([.year, .month, .day, .hour, .minute, .second], from: Date(unixMs: unixMs))
      time.calendar = own
      time.timeZone = zoneId == Dates.floating ? nil : own.timeZone
      return time
    case .day(let text):
      let numbers = text.split(separator: "-").compactMap { Int($0) }
      guard numbers.count == 3 else { throw Failure(.invalid, "The due day is not year-month-day.") }
      return DateComponents(year: numbers[0], month: numbers[1], day: numbers[2])
    }
  }
}
