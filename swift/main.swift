// The Reminders daemon: one JSON request per line on stdin, one JSON reply per line on stdout.
// It only translates between JSON and EventKit or ReminderKit. Every decision is made by the server.
import Foundation

restartDisclaimed()
serveStandardInput()

// EventKit hears of changes by other processes only while the main run loop runs, and a loop with
// nothing to wait for would return.
RunLoop.main.add(Timer(timeInterval: 3600, repeats: true) { _ in }, forMode: .default)
RunLoop.main.run()
