import { notStarted } from "../../common/call.ts";
import { counted, ToolError } from "../../common/errors.ts";
import type { KitResult } from "../app/reminder_kit.ts";
import type { WriteContext } from "../context.ts";
import { extrasOf, withDetails } from "../library/details.ts";
import type { Reminder } from "../model.ts";
import { changed, type ReminderChange, type Updated } from "../written.ts";
import { updateEachOrFail } from "./bulk.ts";
import { withLinkLine } from "./link.ts";
import { hasValues, type Plan } from "./plan.ts";

type Part = "flag" | "tags" | "section" | "link" | "parent" | "subtasks";

/** A reminder on its way through the parts of a write that EventKit cannot make. Each can fail alone. */
export interface Draft extends Updated {
  /** Whether ReminderKit has told what `before` was. */
  isBeforeKnown?: boolean;
  isInspected?: boolean;
  madeSection?: boolean;
  isSaved?: boolean;
  failures: Map<Part, ToolError>;
}

export function draftOf(before: Reminder, after = before): Draft {
  return { before, after, isSaved: after !== before, failures: new Map() };
}

/** Takes one of ReminderKit's results into the draft, and into what later reads show. */
export function record(
  { pending }: WriteContext,
  draft: Draft,
  part: Part,
  result: KitResult,
  added?: string[],
): void {
  if (result.error) return void draft.failures.set(part, result.error);
  const old = draft.after;
  if (!draft.isBeforeKnown) draft.before = withDetails(draft.before, result.before);
  draft.after = withDetails(old, result.after, added);
  draft.isBeforeKnown = draft.isInspected = draft.isSaved = true;
  pending.remember(old.id, extrasOf(result.after, old, added), [
    old.extras.section,
    result.before?.section || null,
  ]);
}

/** Sets flags, tags, sections and links in one request, with a fallback for flags and for links. */
export async function setDetails(
  context: WriteContext,
  wanted: [Draft, Plan["details"]][],
  { linksMayGoInBodies = true } = {},
): Promise<void> {
  const parts = wanted.flatMap(([draft, { flagged, addTags, removeTags, section, link, ownLink }]) => {
    const all: [Part, Plan["details"]][] = [
      ["flag", { flagged }],
      ["tags", { addTags, removeTags }],
      ["section", { section }],
      ["link", { link, ownLink }],
    ];
    return all.filter(([, edit]) => hasValues(edit)).map(([part, edit]) => ({ draft, part, edit }));
  });
  const edits = parts.map(({ draft, edit }) => ({ ...edit, id: draft.after.id }));
  const sections = await sectionsAround(
    context,
    parts.filter(({ edit }) => edit.section).map(({ draft }) => draft.after),
  );
  const results = await context.app.kit.setDetails(edits, context.call);
  const addedTags = new Map(wanted.map(([draft, { addTags }]) => [draft, addTags]));
  parts.forEach(({ draft, part, edit }, index) => {
    const result = results[index];
    if (result) record(context, draft, part, result, addedTags.get(draft));
    if (!edit.section || !result?.after) return;
    const section = result.after.section ?? edit.section;
    recordSection(context, draft, section);
    if (sections.get(result.after.listId)?.includes(section) === false) draft.madeSection = true;
  });
  const failed = parts.filter(({ draft, part }) => draft.failures.has(part));
  if (linksMayGoInBodies) await putLinksInBodies(context, failed.filter(({ part }) => part === "link"));
  await flagByScript(context, failed.filter(({ part }) => part === "flag"));
}

/** ReminderKit does not tell the new modification dates, by which a later edit is recognised. */
export async function readModificationDates({ source }: WriteContext, updated: Updated[]): Promise<void> {
  if (updated.length === 0) return;
  const library = await source.fetch({ ids: updated.map(({ after }) => after.id) }).catch(() => undefined);
  const dates = new Map(library?.reminders.map(({ id, modifiedAt }) => [id, modifiedAt]));
  for (const one of updated) {
    one.after = { ...one.after, modifiedAt: dates.get(one.after.id) ?? one.after.modifiedAt };
  }
}

/** Once the rest is saved, an error would invite a second try, and so a duplicate. */
export function warnOfFailures({ warn }: WriteContext, drafts: Draft[]): void {
  const all = drafts.flatMap(({ after, failures }) =>
    [...failures].map(([part, error]) => ({ part, message: error.message, after }))
  );
  for (const [first, ...others] of Map.groupBy(all, ({ part, message }) => part + message).values()) {
    if (!first) continue;
    const { part, message, after } = first;
    warn(
      drafts.length === 1
        ? `The reminder was saved, but setting its ${part} failed: ${message}`
        : `The rest was saved, but setting the ${part} failed for ${
          counted(others.length + 1, "reminder")
        }, ` +
          `such as ${after.id}: ${message}`,
    );
  }
}

/** What was done to it, or may have been. */
export function changesOfDraft(draft: Draft): ReminderChange[] {
  const { before, after, isInspected, madeSection } = draft;
  const irreversible = reasonAgainstUndo(draft);
  return irreversible || changed(draft).length > 0
    ? [{ kind: "reminder", before, after, isInspected, madeSection, irreversible }]
    : [];
}

export function createdFrom(draft: Draft): ReminderChange {
  const { after, madeSection } = draft;
  return { kind: "reminder", after, madeSection, irreversible: reasonAgainstUndo(draft) };
}

function reasonAgainstUndo({ failures }: Draft): ReminderChange["irreversible"] {
  return failures.values().some(({ code }) => code === "outcome_unknown") ? "outcome_unknown" : undefined;
}

/** By `idKey`, the sections of their lists, so that an undo can tell which ones a write made. */
async function sectionsAround(
  { app, call }: WriteContext,
  reminders: Reminder[],
): Promise<Map<string, string[] | undefined>> {
  const listIds = [...new Set(reminders.map(({ listId }) => listId))];
  const inspection = await app.kit.inspectIfPossible({ listIds }, call);
  return new Map(inspection?.lists.map(({ id, sections }) => [id, sections]));
}

/** Not every macOS reads a section back. */
function recordSection({ pending }: WriteContext, draft: Draft, section: string): void {
  draft.after = { ...draft.after, extras: { ...draft.after.extras, section } };
  pending.remember(draft.after.id, { section });
  pending.rememberSection(draft.after.listId, section);
}

type Failed = { draft: Draft; edit: Plan["details"] }[];

/** To set a flag twice does no harm, so this also follows a save of unknown outcome. */
async function flagByScript({ call, app, pending }: WriteContext, failed: Failed): Promise<void> {
  let refusal: ToolError | undefined;
  for (const { draft, edit: { flagged = false } } of failed) {
    const { id, extras } = draft.after;
    try {
      if (refusal || call.stopping.aborted) throw refusal ?? notStarted();
      const wasFlagged = await app.flags.set(id, flagged, call);
      // The database can lag. But after a save of unknown outcome, the script may be seeing that save.
      const mayBeOurs = wasFlagged === flagged && draft.failures.get("flag")?.code === "outcome_unknown";
      if (draft.before.id === id && !(mayBeOurs && extras.flagged === flagged)) {
        const told = { flagged: mayBeOurs ? undefined : wasFlagged };
        draft.before = { ...draft.before, extras: { ...draft.before.extras, ...told } };
      }
      pending.remember(id, { flagged });
      draft.after = { ...draft.after, extras: { ...extras, flagged } };
      draft.isSaved = true;
      draft.failures.delete("flag");
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (error.code === "permission_denied") refusal = error;
      if (draft.failures.get("flag")?.code !== "outcome_unknown") draft.failures.set("flag", error);
    }
  }
}

/** The app never shows EventKit's `url`, so a link that it would not take goes on a last line of the body. */
async function putLinksInBodies(context: WriteContext, failed: Failed): Promise<void> {
  const notesFor = ({ notes = "", url }: Reminder): string => url ? withLinkLine(notes, url) : notes;
  for (const { draft, edit: { link, ownLink } } of failed) {
    const code = draft.failures.get("link")?.code;
    const oldOneStays = ownLink && ownLink !== link && draft.after.extras.links?.includes(ownLink);
    context.warn(
      code === "conflict" && "The link added in Reminders stays; only the app can remove it.",
      Boolean(oldOneStays) && `The app still shows the earlier link (${ownLink}). Remove it there.`,
    );
    if (code !== "outcome_unknown") draft.failures.delete("link");
  }
  const drafts = failed.map(({ draft }) => draft).filter(({ after }) =>
    notesFor(after) !== (after.notes ?? "")
  );
  const reminders = drafts.map(({ after }) => after);
  const results = await updateEachOrFail(context, reminders, (one) => ({ notes: notesFor(one) }));
  drafts.forEach((draft, index) => {
    const result = results[index];
    if (result instanceof ToolError) draft.failures.getOrInsert("link", result);
    else if (result) {
      draft.after = result.after;
      context.warn("The link is also in the body, since Reminders could not be made to show it.");
    }
  });
}
