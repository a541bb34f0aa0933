// A stand-in Objective-C runtime, which the daemon finds through dlopen and dlsym. A message that the receiver
// does not know, or an argument too many, too few or of another kind, ends the process as an exception would.
import Foundation

final class Instance: NSObject {
  typealias Body = ([Any?]) throws -> Any?
  let kind: String
  /// What the stand-in knows it by when it comes back as an argument.
  let payload: Any?
  fileprivate var methods: [String: (parameters: [String], body: Body)] = [:]

  init(_ kind: String, _ payload: Any? = nil) {
    self.kind = kind
    self.payload = payload
  }

  /// A parameter is "NSInteger", "BOOL", "nil", a class, "A|B", "[class]" for an NSArray, or "error", which
  /// takes what `body` throws. A void method returns `()`.
  @discardableResult func on(_ selector: String, _ parameters: String..., body: @escaping Body) -> Instance {
    precondition(selector.filter { $0 == ":" }.count == parameters.count, selector)
    if !absent.contains(selector) { methods[selector] = (parameters, body) }
    return self
  }

  @discardableResult func has(_ selector: String, _ value: @autoclosure @escaping () -> Any?) -> Instance {
    on(selector) { _ in value() }
  }
}

func payload<Value>(_ argument: Any?) -> Value { (argument as! Instance).payload as! Value }

private let absent: Set<String> = {
  let state = State.load()
  let since14 = ["supportsSections", "sectionsContextChangeItem", "REMListSectionsDataView", "REMMembership",
    "shouldCategorizeGroceryItems", "supportsDueDateDeltaAlerts", "dueDateDeltaAlertContext",
    "REMDueDateDeltaInterval", "fetchOptionsIncludingDueDateDeltaAlerts"]
  let since26 = ["isUrgentStateEnabledForCurrentUser", "urgentAlarmContext", "REMReminderUrgentAlarmContextChangeItem"]
  let since = [
    14: since14, 15: ["supportsRecentlyDeletedList"], 26: since26, 27: ["fetchListSectionWithReminderID:error:"],
  ]
  return Set((state.withoutSelectors ?? []) + since.filter { state.generation < $0.key }.flatMap(\.value))
}()
private var isLoaded = false
private var selectors: [String] = []
/// What a register holds where a method returns nothing, or only one byte.
private let noise = 0x5EED_0000

/// The linker sends the daemon's calls of dlopen here.
@_cdecl("__wrap_dlopen")
public func simulatedOpen(_ path: UnsafePointer<CChar>?, _ mode: Int32) -> UnsafeMutableRawPointer? {
  typealias Open = @convention(c) (UnsafePointer<CChar>?, Int32) -> UnsafeMutableRawPointer?
  let open = unsafeBitCast(dlsym(nil, "dlopen"), to: Open.self)
  let framework = "/System/Library/PrivateFrameworks/ReminderKit.framework/ReminderKit"
  guard path.map({ String(cString: $0) }) == framework else { return open(path, mode) }
  isLoaded = State.load().withoutReminderKit != true
  return isLoaded ? open(nil, mode) : nil
}

@_cdecl("objc_getClass")
public func simulatedClass(_ name: UnsafePointer<CChar>) -> Int {
  let name = String(cString: name)
  return isLoaded && !absent.contains(name) ? word(of: reminderKitClass(name)) : 0
}

@_cdecl("sel_registerName")
public func simulatedSelector(_ name: UnsafePointer<CChar>) -> Int {
  let name = String(cString: name)
  if let known = selectors.firstIndex(of: name) { return known + 1 }
  selectors.append(name)
  return selectors.count
}

@_cdecl("objc_msgSend")
public func simulatedSend(_ receiver: Int, _ selector: Int, _ a: Int, _ b: Int, _ c: Int, _ d: Int) -> Int {
  if receiver == 0 { return 0 }
  let name = selectors[selector - 1]
  guard let instance = object(at: receiver) as? Instance else { raiseException("\(name) to a stranger") }
  if name == "respondsToSelector:" { return word(of: instance.methods[selectors[a - 1]] != nil) }
  guard let (parameters, body) = instance.methods[name] else {
    raiseException("-[\(instance.kind) \(name)]: unrecognized selector")
  }
  let words = [a, b, c, d]
  if words.dropFirst(parameters.count).contains(where: { $0 != 0 }) { raiseException("too many arguments for \(name)") }
  let arguments = zip(words, parameters).map { argument($0, as: $1, of: name) }
  do {
    return word(of: try body(arguments))
  } catch {
    UnsafeMutablePointer<Int>(bitPattern: words[parameters.count - 1])!.pointee = word(of: error as NSError)
    return name.hasPrefix("save") ? word(of: false) : 0
  }
}

private func argument(_ word: Int, as parameter: String, of selector: String) -> Any? {
  let found = object(at: word)
  switch parameter {
  case "NSInteger" where !isAddress(word): return word
  case "BOOL" where word == 0 || word == 1: return word == 1
  case _ where parameter.hasSuffix("nil") && word == 0, "error" where isAddress(word) && found == nil: return nil
  default:
    if let array = found as? NSArray, parameter.hasPrefix("[") {
      let all = array.map { $0 as? Instance }
      if all.allSatisfy({ "[\($0?.kind ?? "")]" == parameter }) { return all }
    }
    if let found = found, parameter.split(separator: "|").contains(Substring(kind(of: found))) { return found }
    raiseException("\(selector) takes \(parameter)")
  }
}

private func kind(of object: AnyObject) -> String {
  (object as? Instance)?.kind ?? (object is NSString ? "NSString" : String(describing: type(of: object)))
}

private func isAddress(_ word: Int) -> Bool { word > 0xFFFF }

/// An object starts with its class, and an error pointer points at nil.
private func object(at word: Int) -> AnyObject? {
  guard isAddress(word), let pointer = UnsafeRawPointer(bitPattern: word), pointer.load(as: Int.self) != 0
  else { return nil }
  return Unmanaged<AnyObject>.fromOpaque(pointer).takeUnretainedValue()
}

private func word(of answer: Any?) -> Int {
  guard let answer = answer else { return 0 }
  if type(of: answer) == Void.self { return noise }
  if type(of: answer) == Bool.self { return noise + (answer as! Bool ? 1 : 0) }
  if type(of: answer) == Int.self { return answer as! Int }
  return Int(bitPattern: Unmanaged.passRetained(answer as! NSObject).toOpaque())
}
