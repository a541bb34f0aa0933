// Makes the mistakes that the daemon avoids, so that a test can see the stand-in ReminderKit punish them.
// Its arguments are the name of a mistake and the id of a reminder.
import Foundation

let kit = try ReminderKit()
let reminder = try kit.get(.reminder, CommandLine.arguments[2])
let request = try Object.make("REMSaveRequest", "initWithStore:", kit.store)
let item = try request.object("updateReminder:", reminder)
let listId = try reminder.object("listID").uuid()
let list = try request.object("updateList:", kit.get(.list, listId))

switch CommandLine.arguments[1] {
case "none":
  try item.object("flaggedContext").send("setFlagged:", 1)
case "removeFromParentReminder", "removeFromList":
  try item.send(CommandLine.arguments[1])
case "object id for uuid":
  let membership = try Object.make(
    "REMMembership", "initWithMemberIdentifier:groupIdentifier:isObsolete:modifiedOn:",
    reminder.object("remObjectID"), kit.sections(ofList: listId)[0].objectId, false, Object(NSDate()))
  try list.object("sectionsContextChangeItem").send(
    "setUnsavedMembershipsOfRemindersInSections:",
    Object.make("REMMemberships", "initWithMemberships:", Object(array: [membership])))
case "object for integer":
  try item.object("flaggedContext").send("setFlagged:", "yes")
case "integer for object":
  try item.object("hashtagContext").send("addHashtagWithType:name:", 0, 1)
case "string for url":
  try item.object("attachmentContext").send("setURLAttachmentWithURL:", "https://example.com")
case "argument too few":
  try item.object("hashtagContext").send("addHashtagWithType:name:", 0)
case "argument too many":
  try item.object("flaggedContext").send("setFlagged:", 1, 1)
case "no error pointer":
  try request.send("saveSynchronouslyWithError:")
case "item of another request":
  try list.send("addReminderChangeItem:", SaveRequest(kit).item(.reminder, reminder.id()))
default:
  exit(2)
}
try request.attempt("saveSynchronouslyWithError:")
