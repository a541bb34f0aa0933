// The one place that decides how a note's text is changed. It is pure: routes/ carry its answer out.
import { asToolError, ToolError } from "../../common/errors.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import { isTag } from "../app/shortcut/request.ts";
import { applyEdits, type Edit, replacesBody } from "../document/apply_edits.ts";
import { lossesBetween, lossesOfKeptLines, lossOfCodeStyle } from "../document/losses.ts";
import type { Document } from "../document/model.ts";
import { tagsIn, withoutLooseTags, withoutTags } from "../document/tags.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { toShortcutMarkdown, toShortcutNote } from "../document/to_shortcut_markdown.ts";
import { toWritable, type Writable } from "../document/writable.ts";
import { WARNINGS } from "../document/writable/changes.ts";
import type { Content, Note } from "../model.ts";

/** A note, and what this Mac can do with it. */
export interface Situation {
  note: Note;
  content: Content;
  isShared: boolean;
  /** Why the shortcut cannot append to it, if so. */
  whyNoAppend?: string;
  /** Why the shortcut cannot make a note to take its place, if so. */
  whyNoCreate?: string;
  /** Whether a script can set the Monostyled style. */
  canStyleCode: boolean;
  canAddTags: boolean;
  canPin: boolean;
}

export interface InPlace {
  kind: "in_place";
  addition: Document;
}

export interface Rewrite {
  kind: "rewrite";
  edited: Document;
  written: Writable;
  /** The old text is first copied to the trash. */
  isReplace: boolean;
}

export interface NewNote {
  kind: "new_note";
  by: "script" | "shortcut";
  edited: Document;
  isReplace: boolean;
  /** The real tags that are added to it afterwards. */
  tags: string[];
  /** What only the original will have. */
  losses: string[];
}

export type Route = InPlace | Rewrite | NewNote | { kind: "unchanged" };

/** The first route that loses nothing or, with `force`, a new note. Otherwise it throws a refusal. */
export function chooseRoute(
  situation: Situation,
  edits: Edit[],
  force: boolean,
): Route & { warnings: string[] } {
  const { note, content, content: { document: held } } = situation;
  const warnings: string[] = [];
  if (note.locked) throw refusalError({ refused: "locked" }, subjectOf(note));
  const addition = onlyAddition(held, edits);
  if (addition && !situation.whyNoAppend && toShortcutMarkdown(addition).markdown) {
    return { kind: "in_place", addition, warnings };
  }
  const isTick = edits.some(({ kind }) => kind === "tick");
  if (isTick && situation.whyNoCreate) {
    throw new ToolError(
      "unsupported",
      `Ticking an item needs the shortcut. ${situation.whyNoCreate} Ask the user to tick it in Notes.`,
    );
  }
  const unknown = whyNotKnown(note, content);
  if (unknown) throw addition && situation.whyNoAppend ? unknown.adding(safeWay(situation, edits)) : unknown;

  const edited = applyEdits(held, edits, (...said) => void warnings.push(...said));
  const isReplace = replacesBody(edits);
  const addsNothing = (document: Document): boolean =>
    isReplace && toMarkdown(document) === toMarkdown(held) && lossesBetween(document, held).length === 0;
  if (JSON.stringify(edited) === JSON.stringify(held) || addsNothing(edited)) {
    return { kind: "unchanged", warnings };
  }

  const written = toWritable(edited);
  const losses = lossesOfRewrite(held, situation.canStyleCode);
  if (losses.length === 0) {
    losses.push(...lossesOfKeptLines(held, edited, written.document).map((loss) => `${loss} ${RUNS_INTO}`));
  }
  // An item that this call adds and ticks would be written as text.
  if (isTick && losses.length === 0) losses.push("the new checklist");
  if (losses.length === 0) {
    // What was asked for may differ only in what a script cannot make.
    if (addsNothing(written.document)) return { kind: "unchanged", warnings: written.warnings };
    return { kind: "rewrite", edited, written, isReplace, warnings };
  }

  const successor = newNote(situation, edited, isReplace, isTick);
  if (force && typeof successor !== "string") return { ...successor, warnings };
  throw new ToolError(
    "would_lose_content",
    `A program can only rewrite a whole note, and in "${note.name}" that would destroy ${
      losses.join("; ")
    }. ` +
      `${safeWay(situation, edits)} ${typeof successor === "string" ? successor : offerOf(successor)}`,
  );
}

const RUNS_INTO = "once the changed lines join it, unless a blank line keeps two lists apart";

/** What can be done to a note's text without `force`. */
export function editsAllowed(
  { note, content, whyNoAppend, canStyleCode }: Situation,
): "any" | "append" | "none" {
  if (note.locked) return "none";
  if (!whyNotKnown(note, content) && lossesOfRewrite(content.document, canStyleCode).length === 0) {
    return "any";
  }
  return whyNoAppend ? "none" : "append";
}

/** Whether a rewrite would leave just this, as an undo must. */
export function canPutBack({ state, document }: Content, canStyleCode: boolean): boolean {
  return state === "whole" && lossesOfRewrite(document, canStyleCode).length === 0 &&
    !tryRewrite(document).addsLines;
}

function lossesOfRewrite(held: Document, canStyleCode: boolean): string[] {
  return [...tryRewrite(held).losses, ...lossOfCodeStyle(held, canStyleCode)];
}

// A long note is asked about for each of its parts.
const tried = new WeakMap<Document, { losses: string[]; addsLines: boolean }>();

function tryRewrite(held: Document): { losses: string[]; addsLines: boolean } {
  return tried.getOrInsertComputed(held, () => {
    try {
      const { document, warnings } = toWritable(held);
      return { losses: lossesBetween(held, document), addsLines: warnings.includes(WARNINGS.listGap) };
    } catch (error) {
      asToolError(error);
      return { losses: ["links that are too long to write"], addsLines: false };
    }
  });
}

/** What the edits add at the end, if that is all they do. */
function onlyAddition(held: Document, [first, ...others]: Edit[]): Document | undefined {
  const isAlone = others.every(({ kind }) => kind === "rename") &&
    applyEdits(held, others, () => {}) === held;
  return first?.kind === "append" && isAlone ? first.body : undefined;
}

/** Why what the note holds is not known well enough to write it anew, if so. */
function whyNotKnown(note: Note, { state, expected }: Content): ToolError | undefined {
  const subject = subjectOf(note);
  if (state === "awaiting_store") return refusalError({ refused: "edited" }, subject);
  if (state === "whole") {
    return expected && new ToolError(
      "conflict",
      `${subject} was just changed by the shortcut, and is not rewritten until Notes has saved that, which can take ` +
        "a few minutes. Try again then; appending works now.",
    );
  }
  const cause = state === "not_downloaded"
    ? "has not been downloaded yet. Open it in Notes first"
    : "could not be decoded completely. Ask the user to change it in Notes, or make a new note";
  return new ToolError("would_lose_content", `${subject} ${cause}. force does not help.`);
}

/** The new note that loses least, or why there can be none. */
function newNote(
  situation: Situation,
  edited: Document,
  isReplace: boolean,
  isTick: boolean,
): NewNote | string {
  const { note: { pinned }, content: { document: held, attachments }, canPin } = situation;
  if (situation.isShared) return "force is refused, because a new note would not be shared.";
  if (isTick && attachments.length > 0) {
    return "Ticking makes a new note, which would lack the attachments, so force does not help.";
  }
  const byScript: NewNote = {
    kind: "new_note",
    by: "script",
    edited,
    isReplace,
    tags: [],
    losses: [...lossesOfRewrite(held, situation.canStyleCode), ...pinned ? ["the pin"] : []],
  };
  if (situation.whyNoCreate) return byScript;
  const tags = situation.canAddTags ? tagsIn(held).filter(isTag) : [];
  const untagged = withoutTags(held, tags);
  const losses = [
    ...lossesBetween(untagged, toShortcutNote(untagged).document),
    ...pinned && !canPin ? ["the pin"] : [],
  ];
  const isWorse = losses.length > byScript.losses.length &&
    byScript.losses.every((loss) => losses.includes(loss));
  if (isWorse && !isTick) return byScript;
  return { ...byScript, by: "shortcut", edited: withoutLooseTags(edited, tags), tags, losses };
}

function safeWay({ whyNoAppend }: Situation, [first]: Edit[]): string {
  const inNotes = "Ask the user to make the change in Notes, or put it in a new note or a reminder.";
  if (first?.kind === "append" && whyNoAppend) {
    return `Only the shortcut can append in place. ${whyNoAppend} ${inNotes}`;
  }
  const couldBeAdded = !whyNoAppend && (first?.kind === "prepend" || first?.kind === "replace");
  return couldBeAdded ? `Mode append adds to its end, and loses nothing. ${inNotes}` : inNotes;
}

function offerOf({ by, losses }: NewNote): string {
  return `If the user agrees, force: true makes a new note${
    by === "shortcut" ? " with real checklists and headings" : ""
  }, and moves this one, whole, to the trash. The id and the creation date would change, and links to this note ` +
    `would not lead to the new one.${
      losses.length > 0 ? ` Only the original would have ${losses.join("; ")}.` : ""
    }`;
}
