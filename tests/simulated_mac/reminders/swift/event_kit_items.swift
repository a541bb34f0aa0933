// A stand-in for EventKit's objects, with Apple's declarations. It aborts where EventKit raises.
import CoreLocation
import Foundation

public let EKErrorDomain = "EKErrorDomain"
public enum EKAuthorizationStatus: Int { case notDetermined, restricted, denied, fullAccess, writeOnly }
public enum EKEntityType: UInt { case event, reminder }
public enum EKSourceType: Int { case local, exchange, calDAV, mobileMe, subscribed, birthdays }
public enum EKAlarmProximity: Int { case none, enter, leave }
public enum EKRecurrenceFrequency: Int { case daily, weekly, monthly, yearly }
public enum EKWeekday: Int { case sunday = 1, monday, tuesday, wednesday, thursday, friday, saturday }

open class EKObject: NSObject {
  /// The store's state when the object was made. A reset invalidates it.
  var session: Session?
}

open class EKSource: EKObject {
  let row: State.Source
  init(_ row: State.Source, _ session: Session) {
    self.row = row
    super.init()
    self.session = session
  }
  open var sourceIdentifier: String { row.id }
  open var sourceType: EKSourceType { ["local": .local, "exchange": .exchange][row.kind] ?? .calDAV }
  open var title: String { row.title }
  open func calendars(for entityType: EKEntityType) -> Set<EKCalendar> {
    Set(session!.lists.filter { entityType == .reminder && $0.row.sourceId == row.id })
  }
}

open class EKCalendar: EKObject {
  var row: State.List
  init(_ row: State.List, _ session: Session) {
    self.row = row
    super.init()
    self.session = session
  }
  public convenience init(for entityType: EKEntityType, eventStore: EKEventStore) {
    self.init(State.List(id: UUID().uuidString, title: "", sourceId: ""), eventStore.session)
  }
  open var source: EKSource! {
    get { session!.sources.first { $0.row.id == row.sourceId } }
    set { row.sourceId = newValue.row.id }
  }
  open var title: String {
    get { row.title }
    set { row.title = newValue }
  }
  open var calendarIdentifier: String { row.id }
  open var allowsContentModifications: Bool { row.readOnly != true }
  open var isImmutable: Bool { row.immutable == true }
}

open class EKCalendarItem: EKObject {
  var row: State.Reminder
  init(_ row: State.Reminder, _ session: Session) {
    self.row = row
    alarms = row.alarms?.map(EKAlarm.init(row:))
    recurrenceRules = row.rule.map { [EKRecurrenceRule(row: $0)] }
    super.init()
    self.session = session
  }
  open var calendar: EKCalendar! {
    get { session!.lists.first { $0.row.id == row.listId } }
    set {
      if newValue.session !== session { raiseException("the list is stale, or of another store") }
      row.listId = newValue.row.id
    }
  }
  open var title: String! {
    get { row.title }
    set { row.title = newValue }
  }
  open var notes: String? {
    get { row.notes }
    set { row.notes = newValue }
  }
  open var url: URL? {
    get { row.url.flatMap { URL(string: $0) } }
    set { row.url = newValue?.absoluteString }
  }
  var isAllDay: Bool { row.due != nil && row.due?.hour == nil }
  open var timeZone: TimeZone? {
    get { row.due?.given.timeZone }
    set {
      if isAllDay { return }
      row.start?.zone = newValue?.identifier
      row.due?.zone = newValue?.identifier
    }
  }
  open var calendarItemIdentifier: String { row.id }
  open var lastModifiedDate: Date? { date(row.modifiedAt) }
  open var alarms: [EKAlarm]?
  open func addAlarm(_ alarm: EKAlarm) { alarms = (alarms ?? []) + [alarm] }
  open func removeAlarm(_ alarm: EKAlarm) { alarms?.removeAll { $0 === alarm } }
  open var recurrenceRules: [EKRecurrenceRule]?
  open func addRecurrenceRule(_ rule: EKRecurrenceRule) { recurrenceRules = (recurrenceRules ?? []) + [rule] }
  open func removeRecurrenceRule(_ rule: EKRecurrenceRule) { recurrenceRules?.removeAll { $0 === rule } }
}

open class EKReminder: EKCalendarItem {
  public convenience init(eventStore: EKEventStore) {
    self.init(State.Reminder(id: UUID().uuidString, listId: "", title: ""), eventStore.session)
  }
  open var startDateComponents: DateComponents? {
    get { row.start?.given }
    set { row.start = newValue.map { State.Components($0) } }
  }
  open var dueDateComponents: DateComponents? {
    get { row.due?.given }
    set {
      // The worse case: the components' own zone is ignored too, if the reminder was all-day.
      let wasAllDay = isAllDay
      row.due = newValue.map { State.Components($0) }
      if wasAllDay { row.due?.zone = nil }
    }
  }
  open var isCompleted: Bool {
    get { row.completed == true }
    set {
      row.completed = newValue
      row.completedAt = newValue ? unixMs(Date()) : nil
    }
  }
  open var completionDate: Date? {
    get { date(row.completedAt) }
    set {
      row.completed = newValue != nil
      row.completedAt = unixMs(newValue)
    }
  }
  open var priority: Int {
    get { row.priority ?? 0 }
    set { row.priority = newValue }
  }
}

open class EKStructuredLocation: EKObject {
  public convenience init(title: String) {
    self.init()
    self.title = title
  }
  open var title: String?
  open var geoLocation: CLLocation?
  open var radius: Double = 0
}

open class EKAlarm: EKObject {
  public override init() {}
  public init(absoluteDate date: Date) { absoluteDate = date }
  public init(relativeOffset offset: TimeInterval) { relativeOffset = offset }
  open var relativeOffset: TimeInterval = 0
  open var absoluteDate: Date?
  open var structuredLocation: EKStructuredLocation?
  open var proximity: EKAlarmProximity = .none

  init(row: State.Alarm) {
    relativeOffset = row.offset ?? 0
    absoluteDate = date(row.at)
    guard let place = row.place else { return }
    let location = EKStructuredLocation()
    location.title = place.title
    location.radius = place.radius
    location.geoLocation = place.latitude.map { CLLocation(latitude: $0, longitude: place.longitude!) }
    structuredLocation = location
    proximity = place.leaving ? .leave : .enter
  }

  var row: State.Alarm {
    guard let location = structuredLocation, proximity != .none else {
      return absoluteDate == nil ? State.Alarm(offset: relativeOffset) : State.Alarm(at: unixMs(absoluteDate))
    }
    let point = location.geoLocation?.coordinate
    return State.Alarm(
      place: State.Place(
        title: location.title, latitude: point?.latitude, longitude: point?.longitude,
        radius: location.radius, leaving: proximity == .leave))
  }
}

open class EKRecurrenceEnd: NSObject {
  public private(set) var endDate: Date?
  public private(set) var occurrenceCount = 0
  public convenience init(end endDate: Date) {
    self.init()
    self.endDate = endDate
  }
  public convenience init(occurrenceCount: Int) {
    if occurrenceCount < 1 { raiseException("occurrence count") }
    self.init()
    self.occurrenceCount = occurrenceCount
  }
}

open class EKRecurrenceDayOfWeek: NSObject {
  public let dayOfTheWeek: EKWeekday
  public let weekNumber: Int
  public init(dayOfTheWeek: EKWeekday, weekNumber: Int) {
    if abs(weekNumber) > 53 { raiseException("week number") }
    self.dayOfTheWeek = dayOfTheWeek
    self.weekNumber = weekNumber
  }
  public convenience init(_ dayOfTheWeek: EKWeekday) { self.init(dayOfTheWeek: dayOfTheWeek, weekNumber: 0) }
}

open class EKRecurrenceRule: EKObject {
  private static let names = ["daily", "weekly", "monthly", "yearly"]
  let row: State.Rule
  init(row: State.Rule) { self.row = row }

  public init(
    recurrenceWith type: EKRecurrenceFrequency, interval: Int, daysOfTheWeek days: [EKRecurrenceDayOfWeek]?,
    daysOfTheMonth monthDays: [NSNumber]?, monthsOfTheYear months: [NSNumber]?, weeksOfTheYear: [NSNumber]?,
    daysOfTheYear: [NSNumber]?, setPositions: [NSNumber]?, end: EKRecurrenceEnd?
  ) {
    if interval < 1 { raiseException("interval") }
    if type == .weekly, days?.contains(where: { $0.weekNumber != 0 }) == true { raiseException("week number") }
    row = State.Rule(
      frequency: Self.names[type.rawValue], interval: interval,
      count: end?.endDate == nil ? end?.occurrenceCount : nil, until: unixMs(end?.endDate),
      weekdays: days?.map { State.Weekday(day: $0.dayOfTheWeek.rawValue, week: $0.weekNumber) },
      monthDays: monthDays?.map(\.intValue), months: months?.map(\.intValue),
      setPositions: setPositions?.map(\.intValue))
  }

  /// An hourly rule reads as daily.
  open var frequency: EKRecurrenceFrequency { .init(rawValue: Self.names.firstIndex(of: row.frequency) ?? 0)! }
  open var interval: Int { row.interval }
  open var recurrenceEnd: EKRecurrenceEnd? {
    row.count.map { EKRecurrenceEnd(occurrenceCount: $0) } ?? date(row.until).map { EKRecurrenceEnd(end: $0) }
  }
  open var daysOfTheWeek: [EKRecurrenceDayOfWeek]? {
    row.weekdays?.map { EKRecurrenceDayOfWeek(dayOfTheWeek: EKWeekday(rawValue: $0.day)!, weekNumber: $0.week) }
  }
  open var daysOfTheMonth: [NSNumber]? { row.monthDays?.map { NSNumber(value: $0) } }
  open var monthsOfTheYear: [NSNumber]? { row.months?.map { NSNumber(value: $0) } }
  open var weeksOfTheYear: [NSNumber]? { row.weeksOfYear?.map { NSNumber(value: $0) } }
  open var daysOfTheYear: [NSNumber]? { nil }
  open var setPositions: [NSNumber]? { row.setPositions?.map { NSNumber(value: $0) } }
}
