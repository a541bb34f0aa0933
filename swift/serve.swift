import Foundation

/// Reads on a thread of its own, so that the end of stdin is seen even while a request is stuck.
func serveStandardInput() {
  let worker = DispatchQueue(label: "requests", autoreleaseFrequency: .workItem)
  let library = Library()
  Thread.detachNewThread {
    while let line = readLine() {
      worker.async { send(answer(Data(line.utf8), library)) }
    }
    worker.async { exit(0) }
    Thread.sleep(forTimeInterval: 2)
    _exit(0)
  }
}

private func answer(_ line: Data, _ library: Library) -> Reply {
  struct Addressed: Decodable { let id: Int }
  var reply = Reply(id: (try? JSONDecoder().decode(Addressed.self, from: line))?.id ?? 0)
  do {
    guard let request = try? JSONDecoder().decode(Request.self, from: line) else {
      throw Failure(.invalid, "The request is not one that this daemon knows.")
    }
    let notice = Reply(id: reply.id, saving: true)
    reply.result = try library.perform(request) { send(notice) }
  } catch {
    reply.error = Failure(error)
  }
  return reply
}

private func send(_ reply: Reply) {
  // A reply that JSON cannot hold becomes an empty line, which the server treats as a fault.
  FileHandle.standardOutput.write(((try? JSONEncoder().encode(reply)) ?? Data()) + [0x0A])
}
