// What is done instead where ReminderKit fails.
import { notStarted } from "../../common/call.ts";
import { asToolError, ToolError } from "../../common/errors.ts";
import type { Patch } from "../app/protocol.ts";
import type { AppContext } from "../context.ts";
import { earlyMinutes, type Reminder } from "../model.ts";
import { EARLY_AS_ALARM, earlyAlarm } from "./alarms.ts";
import type { Edit, Part } from "./edit.ts";
import { withLinkLine } from "./link.ts";

export type ViaEventKit = (part: Part, edits: Edit[], patchOf: (edit: Edit) => Patch) => Promise<void>;

/** The app never shows EventKit's `url`, so a link that it would not take goes on a last line of the body. */
export async function putLinksInBodies(
  { warn }: AppContext,
  all: Edit[],
  viaEventKit: ViaEventKit,
): Promise<void> {
  const notesFor = ({ notes = "", url }: Reminder): string => url ? withLinkLine(notes, url) : notes;
  const failed = all.filter(({ failures }) => failures.has("link"));
  for (const { failures, after, details: { link, ownLink } = {} } of failed) {
    const code = failures.get("link")?.code;
    const oldOneStays = ownLink && ownLink !== link && after.extras.links?.includes(ownLink);
    warn(
      code === "conflict" && "The link added in Reminders stays; only the app can remove it.",
      Boolean(oldOneStays) && `The app still shows the earlier link (${ownLink}). Remove it there.`,
    );
    if (code !== "outcome_unknown") failures.delete("link");
  }
  const edits = failed.filter(({ after }) => notesFor(after) !== (after.notes ?? ""));
  await viaEventKit("link", edits, ({ after }) => ({ notes: notesFor(after) }));
  if (edits.some(({ after }) => notesFor(after) === after.notes)) {
    warn("The link is also in the body, since Reminders could not be made to show it.");
  }
}

/** An alarm rings at the same time as the Early Reminder that the app would not take. */
export async function ringEarlyByAlarm(
  { call, warn }: AppContext,
  all: Edit[],
  viaEventKit: ViaEventKit,
): Promise<void> {
  const edits = all.filter(({ failures, details }) =>
    details?.earlyReminders?.length &&
    (failures.get("Early Reminder")?.code ?? "outcome_unknown") !== "outcome_unknown"
  );
  for (const { failures } of edits) {
    warn(`${EARLY_AS_ALARM} ${failures.get("Early Reminder")?.message}`);
    failures.delete("Early Reminder");
  }
  await viaEventKit("Early Reminder", edits, ({ after, details }) => ({
    addAlarms: earlyMinutes(details?.earlyReminders, after.due, call.now.timeZoneId).map(earlyAlarm),
  }));
}

/** To set a flag twice does no harm, so this also follows a save of unknown outcome. */
export async function flagByScript({ call, app }: AppContext, edits: Edit[]): Promise<void> {
  let denial: ToolError | undefined;
  for (const edit of edits.filter(({ failures }) => failures.has("flag"))) {
    const [{ before, after, failures }, flagged = false] = [edit, edit.details?.flagged];
    const mayBeSet = failures.get("flag")?.code === "outcome_unknown";
    const was = denial ??
      (call.stopping.aborted
        ? notStarted()
        : await app.flags.set(after.id, flagged, call).catch(asToolError));
    if (was instanceof ToolError) {
      if (was.code === "permission_denied") denial = was;
      if (!mayBeSet) failures.set("flag", was);
      continue;
    }
    // After a save of unknown outcome, the script may be seeing that save.
    if (!(mayBeSet && was === flagged)) {
      edit.before = { ...before, extras: { ...before.extras, flagged: was } };
    }
    edit.after = { ...after, extras: { ...after.extras, flagged } };
    edit.isSaved = edit.lacksDate = true;
    failures.delete("flag");
  }
}
