// Messages to Objective-C objects through C functions found by name. So a class or selector that this
// macOS lacks is an error rather than a crash, and these lines compile on any system.
import Foundation

/// Whatever is passed in one integer register: an object, an NSInteger or a BOOL.
protocol Argument { var word: Int { get } }
extension Int: Argument { var word: Int { self } }
extension Bool: Argument { var word: Int { self ? 1 : 0 } }
extension String: Argument { var word: Int { Object(NSString(string: self)).word } }

private struct Runtime {
  typealias LookUp = @convention(c) (UnsafePointer<CChar>) -> Int
  typealias Send = @convention(c) (Int, Int, Int, Int, Int, Int) -> Int
  let classNamed: LookUp
  let selectorNamed: LookUp
  let send: Send

  private static let loaded: Runtime? = {
    guard dlopen("/System/Library/PrivateFrameworks/ReminderKit.framework/ReminderKit", RTLD_NOW) != nil,
      let classNamed = cFunction("objc_getClass", as: LookUp.self),
      let selectorNamed = cFunction("sel_registerName", as: LookUp.self),
      let send = cFunction("objc_msgSend", as: Send.self)
    else { return nil }
    return Runtime(classNamed: classNamed, selectorNamed: selectorNamed, send: send)
  }()

  static func load() throws -> Runtime {
    guard let runtime = loaded else { throw Failure(.unsupported, "ReminderKit cannot be loaded on this system.") }
    return runtime
  }
}

/// Never released, since a process that uses ReminderKit ends after one request.
struct Object: Argument {
  let word: Int

  init(_ value: NSObject) { word = Int(bitPattern: Unmanaged.passRetained(value).toOpaque()) }

  init(array: [Object]) { self.init(NSArray(array: array.map { $0.value })) }

  init(className: String) throws {
    word = try Runtime.load().classNamed(className)
    if word == 0 { throw lacking(className) }
  }

  private init?(word: Int) {
    if word == 0 { return nil }
    self.word = word
  }

  static func make(_ className: String, _ initializer: String, _ arguments: Argument...) throws -> Object {
    let blank = try Object(className: className).object("alloc")
    return try answer(Object(word: blank.call(initializer, arguments)), to: initializer)
  }

  /// Asks the instance, because change items forward selectors that their class does not have.
  func require(_ selector: String) throws {
    let runtime = try Runtime.load()
    let responds = runtime.send(
      word, runtime.selectorNamed("respondsToSelector:"), runtime.selectorNamed(selector), 0, 0, 0)
    if !isYes(responds) { throw lacking(selector) }
  }

  func send(_ selector: String, _ arguments: Argument...) throws { _ = try call(selector, arguments) }
  func integer(_ selector: String) throws -> Int { try call(selector, []) }
  func bool(_ selector: String) throws -> Bool { isYes(try call(selector, [])) }
  func optional(_ selector: String) throws -> Object? { Object(word: try call(selector, [])) }

  /// A nil answer is an error, because a message to nil would silently do nothing.
  func object(_ selector: String, _ arguments: Argument...) throws -> Object {
    try answer(Object(word: call(selector, arguments)), to: selector)
  }

  /// For a selector that ends in an error pointer and answers with an object.
  func fetch(_ selector: String, _ arguments: Argument...) throws -> Object? {
    let slot = ErrorSlot()
    if let found = Object(word: try call(selector, arguments + [slot])) { return found }
    if let failure = slot.failure { throw failure }
    return nil
  }

  /// For a selector that takes only an error pointer and answers with a BOOL.
  func attempt(_ selector: String) throws {
    let slot = ErrorSlot()
    if isYes(try call(selector, [slot])) { return }
    throw slot.failure ?? Failure(.refused, "ReminderKit gave no reason.")
  }

  /// An answer of one of Foundation's classes, as its Swift type.
  func read<Value>(_ selector: String, as type: Value.Type) throws -> Value {
    try answer(object(selector).value as? Value, to: selector)
  }

  /// Of an NSArray, an NSSet or an NSOrderedSet.
  func elements() throws -> [Object] {
    let members = (value as? NSOrderedSet)?.array ?? (value as? NSSet)?.allObjects
    let all = members as? [NSObject] ?? value as? [NSObject]
    return try answer(all, to: "a request for several things").map { Object($0) }
  }

  private var value: AnyObject {
    Unmanaged<AnyObject>.fromOpaque(UnsafeRawPointer(bitPattern: word)!).takeUnretainedValue()
  }

  private func call(_ selector: String, _ arguments: [Argument]) throws -> Int {
    try require(selector)
    let runtime = try Runtime.load()
    let words = arguments.map { $0.word } + [0, 0, 0, 0]
    return runtime.send(word, runtime.selectorNamed(selector), words[0], words[1], words[2], words[3])
  }

  private struct ErrorSlot: Argument {
    private let pointer = UnsafeMutablePointer<Int>.allocate(capacity: 1)
    init() { pointer.initialize(to: 0) }
    var word: Int { Int(bitPattern: pointer) }
    var failure: Failure? { (Object(word: pointer.pointee)?.value as? NSError).map { Failure($0) } }
  }
}

/// Only the lowest byte of a BOOL is defined.
private func isYes(_ word: Int) -> Bool { word & 0xFF != 0 }

private func lacking(_ name: String) -> Failure {
  Failure(.unsupported, "ReminderKit has no \(name) on this version of macOS.")
}

private func answer<Value>(_ value: Value?, to selector: String) throws -> Value {
  guard let value = value else { throw Failure(.unsupported, "ReminderKit gave no usable answer to \(selector).") }
  return value
}
