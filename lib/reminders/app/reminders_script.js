// deno-lint-ignore-file no-unused-vars
// What Reminders.app is asked through osascript: flags, which EventKit does not know.

/**
 * @typedef {{ op: "ping" } | { op: "flags" } | { op: "setFlag", id: string, flagged: boolean }} Request
 * @typedef {{ get flagged(): () => boolean, set flagged(value: boolean) }} ScriptedReminder
 * @typedef {{ id(): string[], flagged(): boolean[], byId(id: string): ScriptedReminder }} ReminderElements
 * @typedef {{ lists: { id(): string[] }, reminders: ReminderElements }} RemindersApp
 */

/**
 * @param {Request} request
 * @param {import("../../system/script_run.ts").ScriptRun} run
 */
function handle(request, run) {
  const NO_SUCH_OBJECT = -1728;
  /** @type {RemindersApp} */
  const app = Application("com.apple.reminders");
  if (request.op === "ping") return app.lists.id().length;
  // Two Apple events in all. One for each reminder takes minutes.
  if (request.op === "flags") return { ids: app.reminders.id(), flags: app.reminders.flagged() };

  // Asked of the application, with its prefix: a list inside a group cannot be reached by name.
  const reminder = app.reminders.byId("x-apple-reminder://" + request.id);
  const isFlagged = () => reminder.flagged();
  try {
    if (isFlagged() === request.flagged) return { flagged: request.flagged, wasAlready: true };
  } catch (error) {
    if (run.errorNumber(error) === NO_SUCH_OBJECT) return {};
    throw error;
  }
  run.changing();
  reminder.flagged = request.flagged;
  return { flagged: isFlagged() };
}
