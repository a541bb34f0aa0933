import Foundation

/// Saves edits through ReminderKit, and reads each back from a new store. One that fails stops no other.
final class Batch {
  /// Puts an edit into a request, and returns the id of its reminder.
  typealias Put = (SaveRequest, Edit) throws -> String

  private let edits: [Edit]
  private let put: Put
  private let deadline: Date
  private let beforeSave: () -> Void
  private var kit: ReminderKit
  private var outcome = Outcome(edited: [])

  init(_ edits: [Edit], _ put: @escaping Put, until deadline: Date, beforeSave: @escaping () -> Void) throws {
    self.edits = edits
    self.put = put
    self.deadline = deadline
    self.beforeSave = beforeSave
    kit = try ReminderKit()
  }

  /// For edits of the structure, each of which must be checked against what the last one left.
  func saveEach() -> Outcome {
    for index in edits.indices { save([index]) }
    return outcome
  }

  /// Nothing can be taken out of a request again, so each edit is first tried on one that is never saved.
  func saveTogether() -> Outcome {
    var possible: [Int] = []
    for index in edits.indices {
      do {
        _ = try put(SaveRequest(kit), edits[index])
        possible.append(index)
      } catch {
        fail([index], error)
      }
    }
    save(possible)
    return outcome
  }

  private func save(_ indices: [Int]) {
    do {
      if Date() > deadline { throw Failure(.late, "The time ran out.") }
      let request = try SaveRequest(kit)
      let ids = try indices.map { try put(request, edits[$0]) }
      let before = ids.map { try? kit.details($0) }
      let after = request.isEmpty ? before : try commit(request, ids, before)
      for (position, index) in indices.enumerated() {
        guard let details = after[position] else { continue }
        outcome.edited?.append(Edited(index: index, before: before[position], after: details))
      }
    } catch let failure as Failure where failure.domain == ReminderKit.errorDomain && indices.count > 1 {
      // ReminderKit does not say which edit it objects to.
      for index in indices { save([index]) }
    } catch {
      fail(indices, error)
    }
  }

  /// Neither an error nor a success proves anything, so what counts is what a new store shows.
  private func commit(_ request: SaveRequest, _ ids: [String], _ before: [Details?]) throws -> [Details?] {
    beforeSave()
    do {
      try request.save()
    } catch {
      if (try? readAnew(ids)) == before { throw error }
      throw Failure(.unknown, Failure(error).message)
    }
    do {
      let after = try readAnew(ids)
      for (id, entity) in request.touched where try kit.find(entity, id) == nil {
        throw Failure(.unknown, "After the save, the \(entity) \(id) is not there. See Recently Deleted.")
      }
      return after
    } catch {
      throw Failure(.unknown, Failure(error).message)
    }
  }

  private func readAnew(_ ids: [String]) throws -> [Details?] {
    kit = try ReminderKit()
    return try ids.map(kit.details)
  }

  private func fail(_ indices: [Int], _ error: Error) {
    outcome.failures += indices.map { Failure(error, index: $0) }
  }
}

/// Adds a section if there is no `old` name, and removes one if there is no `new`. As in a batch, what counts is
/// what a new store shows.
func changeSection(_ old: String?, to new: String?, inList listId: String, _ beforeSave: () -> Void) throws {
  func names(_ kit: ReminderKit) throws -> [String] {
    _ = try kit.get(.list, listId)
    return try kit.sections(ofList: listId).map { $0.name }.sorted()
  }
  let kit = try ReminderKit()
  let request = try SaveRequest(kit)
  try request.changeSection(old, to: new, inList: listId)
  let before = try names(kit)
  beforeSave()
  var refusal: Error?
  do { try request.save() } catch { refusal = error }
  let after = try? names(ReminderKit())
  if after == before && old != new {
    throw refusal ?? Failure(.unsupported, "Reminders accepted the change, but did not make it.")
  }
  if after != (before.filter { $0 != old } + [new].compactMap { $0 }).sorted() {
    throw Failure(.unknown, "The sections of the list do not read back as they were written.")
  }
}
