// Changes a note's text: asks route.ts how, and follows that route.
import { asToolError, counted, ToolError } from "../../common/errors.ts";
import { RESULTS } from "../app/protocol.ts";
import type { WriteContext } from "../context.ts";
import type { Edit } from "../document/apply_edits.ts";
import type { Document } from "../document/model.ts";
import { plainText, titleOf } from "../document/plain_text.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { linkingTo } from "../library/features.ts";
import { versionOf } from "../library/revisions.ts";
import { guardFor, type Target } from "./guards.ts";
import { requireNoHold } from "./holds.ts";
import { readRefills } from "./refills.ts";
import { chooseRoute, ForceOffered, type Route, type Situation } from "./route.ts";
import { appendInPlace } from "./routes/in_place.ts";
import { replaceWithNewNote } from "./routes/new_note.ts";
import { refill } from "./routes/refill.ts";
import { rewrite } from "./routes/rewrite.ts";
import { situationOf } from "./situation.ts";

export async function editText(
  context: WriteContext,
  target: Target,
  edits: Edit[],
  force = false,
): Promise<void> {
  const { note, content } = target;
  await requireNoHold(context, note);
  let situation = await situationOf(context, note, content);
  for (let tries = 0;; tries++) {
    const route = await routeOrRefusal(context, situation, edits, force);
    const replacement = "isReplace" in route && route.isReplace ? route.edited : undefined;
    if (replacement && !containsBody(replacement, target)) {
      context.revisions.requireSeen(note, versionOf(note, content), force);
    }
    const closed = await follow(context, target, route);
    if (closed) {
      situation = { ...situation, ...closed };
      continue;
    }
    context.warn(...route.warnings);
    if (tries > 0 && route.kind === "rewrite") {
      context.warn(
        "Shortcuts could not single out this note, so it was rewritten rather than added to in place.",
      );
    }
    if (replacement && shareKept(content.document, replacement) < 0.5) {
      context.warn("More than half of the old text is gone. previousVersion, in the trash, has it all.");
    }
    return;
  }
}

async function routeOrRefusal(
  context: WriteContext,
  ...choice: Parameters<typeof chooseRoute>
): Promise<ReturnType<typeof chooseRoute>> {
  try {
    return chooseRoute(...choice);
  } catch (error) {
    if (!(error instanceof ForceOffered)) throw error;
    const [{ note }] = choice;
    const others = context.library.live.filter(({ id }) => id !== note.id);
    const linking = await linkingTo({ ...context, warn() {} }, others, note).catch(asToolError);
    if (linking instanceof ToolError || linking.length === 0) throw error;
    throw error.adding(
      `${counted(linking.length, "note")} link${linking.length === 1 ? "s" : ""} to this one.`,
    );
  }
}

/** A route that turns out to be closed leaves the note as it is, and returns why. */
export async function follow(
  context: WriteContext,
  target: Target,
  route: Route,
): Promise<Partial<Situation> | void> {
  // Its record must not be written over.
  if ((await readRefills(context)).some(({ id, cut }) => id === target.note.id && cut && !cut.isLate)) {
    throw new ToolError("conflict", "An earlier edit of this note was cut short. Read it again first.");
  }
  switch (route.kind) {
    case "unchanged":
      return requireUnedited(context, target);
    case "in_place":
      return appendInPlace(context, target, route);
    case "rewrite":
      return rewrite(context, target, route);
    case "refill":
      return refill(context, target, route);
    case "new_note":
      return replaceWithNewNote(context, target, route);
  }
}

/** Nothing would change only if Notes.app holds what the store says. */
async function requireUnedited({ app, call, journal, library }: WriteContext, target: Target): Promise<void> {
  const seen = await app.read({ op: "check", ...guardFor(library, target) }, RESULTS.check, call);
  if ("refused" in seen) throw journal.refused(target.note, seen);
  journal.saw(target.note, seen.note);
}

/** Line 1 need not be there if the note's name shows all of it. */
function containsBody(replacement: Document, { note, content: { document } }: Target): boolean {
  const [fresh, old] = [toMarkdown(replacement), toMarkdown(document).trim()];
  const [title = ""] = old.split("\n", 1);
  return fresh.includes(old.slice(title.length).trim()) &&
    (titleOf(document) === note.name || fresh.includes(title));
}

/** How much of the old text, counted by the letters of its words, is still there. */
function shareKept(before: Document, after: Document): number {
  const wordsOf = (document: Document): string[] => plainText(document).split(/\s+/).filter(Boolean);
  const available = Map.groupBy(wordsOf(after), (word) => word);
  const old = wordsOf(before);
  const kept = old.filter((word) => available.get(word)?.pop());
  return old.length === 0 ? 1 : kept.join("").length / old.join("").length;
}
