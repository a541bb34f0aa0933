// The one place that decides how a note's text is changed. It is pure: routes/ carry its answer out.
import { asToolError, ToolError } from "../../common/errors.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import { isTag } from "../app/shortcut/request.ts";
import { addedAtEnd, type OldLines, oldLinesIn } from "../document/added_lines.ts";
import { applyEdits, type Edit, replacesBody } from "../document/apply_edits.ts";
import { lossesBetween, lossesOfKeptLines, lossOfCodeStyle } from "../document/losses.ts";
import type { Block, Document } from "../document/model.ts";
import { lossesOfCopy, topLengths, withoutRealTags } from "../document/refill.ts";
import { hashWordsIn, isAmong, tagsIn, withoutLooseTags, withoutTags, withTags } from "../document/tags.ts";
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
  /** Why the shortcut cannot write these lines into it again, if so. */
  whyNoRefill(lines: Block[]): string | undefined;
  /** Whether Shortcuts would find it, and no other, once it has only this text. */
  canSingleOut(top: Writable): boolean;
  /** What the shortcut would make of this on this Mac. */
  makeable(document: Document): Document;
  /** Whether a script can put a copy of it in the trash. */
  canKeepCopy: boolean;
  /** Whether a script can set the Monostyled style. */
  canStyleCode: boolean;
  canAddTags: boolean;
  /** Whether Notes is known to put an added tag on a line of its own. */
  hasTagLines: boolean;
  canPin: boolean;
}

export interface InPlace {
  kind: "in_place";
  addition: Document;
  /** It belongs below the last line that is known, and not below whatever the user has typed since. */
  isPlaced?: boolean;
}

export interface Rewrite {
  kind: "rewrite";
  edited: Document;
  written: Writable;
  isReplace: boolean;
  /** What is first copied to the trash. */
  copied?: Document;
  /** The copy is only to see that Notes adds no text size. */
  isProbe?: boolean;
  /** Given if lines were only added. */
  oldLines?: OldLines;
  /** A script must put an empty line between two of the old lists, in the note and in its copy. */
  addsLines?: boolean;
}

export interface Refill {
  kind: "refill";
  edited: Document;
  isReplace: boolean;
  /** What the shortcut first copies to the trash. */
  copied: Document;
  /** What the script writes, what the shortcut appends, and the real tags that it then adds. */
  top: Writable;
  rest: Document;
  tags: string[];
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

export type Route = InPlace | Rewrite | Refill | NewNote | { kind: "unchanged" };

/** A refusal that offers a new note. */
export class ForceOffered extends ToolError {}

export const NOT_SINGLED_OUT =
  "Shortcuts would have to find it by its title, and cannot single it out. Ask the user to " +
  "give it a title with a word that other titles lack, or try again in a moment if it is new.";

/** The first route that loses nothing or, with `force`, a new note. Otherwise it throws a refusal. */
export function chooseRoute(
  situation: Situation,
  edits: Edit[],
  force: boolean,
): Route & { warnings: string[] } {
  const { note, content, content: { document: held } } = situation;
  const warnings: string[] = [];
  if (note.locked) throw refusalError({ refused: "locked" }, subjectOf(note));
  const canAppend = (addition?: Document): addition is Document =>
    !situation.whyNoAppend && addition !== undefined && toShortcutMarkdown(addition).markdown !== "";
  const appended = onlyAppended(held, edits);
  if (canAppend(appended)) return { kind: "in_place", addition: appended, warnings };
  const unknown = whyNotKnown(situation);
  // A patch, which is made against what is shown, can still add to that.
  if (unknown && (content.state !== "whole" || edits[0]?.kind !== "patch")) {
    throw appended && situation.whyNoAppend ? unknown.adding(safeWay(situation, edits, true)) : unknown;
  }

  const edited = applyEdits(held, edits, (...said) => void warnings.push(...said));
  const isReplace = replacesBody(edits);
  const addsNothing = (document: Document): boolean =>
    isReplace && toMarkdown(document) === toMarkdown(held) && lossesBetween(document, held).length === 0;
  if (JSON.stringify(edited) === JSON.stringify(held) || addsNothing(edited)) {
    return { kind: "unchanged", warnings };
  }
  const addition = addedAtEnd(held, edited);
  const inPlace = canAppend(addition)
    ? { kind: "in_place", addition, isPlaced: true, warnings } as const
    : undefined;
  // The shortcut cannot nest an item under an old one, or give it a colour. Another route may.
  if (inPlace && (unknown || toShortcutMarkdown(inPlace.addition, held).warnings.length === 0)) {
    return inPlace;
  }
  if (unknown) throw unknown;

  const written = toWritable(edited);
  const isTick = edits.some(({ kind }) => kind === "tick") && hasChecklist(edited);
  const losses = lossesOfRewrite(held, situation.canStyleCode);
  if (losses.length === 0) {
    losses.push(...lossesOfKeptLines(held, edited, written.document).map((loss) => `${loss} ${RUNS_INTO}`));
  }
  // An item that this call adds and ticks would be written as text.
  if (isTick && losses.length === 0) losses.push("the new checklist");
  let rewrite: Rewrite | undefined;
  if (losses.length === 0 && !(inPlace && hasChecklist(edited))) {
    // What was asked for may differ only in what a script cannot make.
    if (addsNothing(written.document)) return { kind: "unchanged", warnings: written.warnings };
    const oldLines = isReplace ? undefined : oldLinesIn(written.document, toWritable(held).document);
    const copied = isReplace || (!oldLines && situation.canKeepCopy) ? held : undefined;
    const { addsLines } = tryRewrite(held);
    rewrite = { kind: "rewrite", edited, written, isReplace, copied, oldLines, addsLines };
    if (!addsLines) return { ...rewrite, warnings };
  }

  const refill = refillWith(situation, held, edited, tagsKept(held, edited, edits));
  const isNoBetter = typeof refill === "string" || toShortcutMarkdown(refill.rest).warnings.length > 0;
  if (rewrite && isNoBetter) return { ...rewrite, warnings };
  if (inPlace && isNoBetter) return inPlace;
  if (typeof refill !== "string") return { ...refill, isReplace, warnings };
  if (isTick && situation.whyNoCreate) {
    throw new ToolError(
      "unsupported",
      `Ticking an item needs the shortcut. ${situation.whyNoCreate} Ask the user to tick it in Notes.`,
    );
  }

  const successor = newNote(situation, edited, isReplace, isTick);
  if (force && typeof successor !== "string") return { ...successor, warnings };
  const refusal = [
    `A program can only rewrite a whole note, and in "${note.name}" that would destroy ${losses.join("; ")}.`,
    addition && situation.whyNoAppend ? "" : refill,
    safeWay(situation, edits, addition !== undefined),
  ].filter(Boolean).join(" ");
  throw typeof successor === "string"
    ? new ToolError("would_lose_content", `${refusal} ${successor}`)
    : new ForceOffered("would_lose_content", `${refusal} ${offerOf(successor)}`);
}

const RUNS_INTO = "(a nested item needs an item above it, and two lists need a blank line between them)";

/** What can be done to a note's text without `force`. */
export function editsAllowed(situation: Situation): "any" | "append" | "none" {
  const { note, content: { document }, whyNoAppend } = situation;
  if (note.locked) return "none";
  const isWritable = (): boolean =>
    canRewrite(situation) || typeof refillWith(situation, document, document, tagsIn(document)) !== "string";
  return !whyNotKnown(situation) && isWritable() ? "any" : whyNoAppend ? "none" : "append";
}

export function canRewrite({ content, canStyleCode }: Situation): boolean {
  return content.state === "whole" && lossesOfRewrite(content.document, canStyleCode).length === 0;
}

/** The route that leaves just `old`, as an undo must. */
export function routeBack(situation: Situation, old: Document): Rewrite | Refill | undefined {
  if (lossesOfRewrite(old, situation.canStyleCode).length === 0 && !tryRewrite(old).addsLines) {
    return { kind: "rewrite", edited: old, written: toWritable(old), isReplace: false };
  }
  // What the undo takes out need not be in the copy.
  const refill = [situation.content.document, old]
    .map((copied) => refillWith(situation, copied, old, tagsIn(old))).find((each) =>
      typeof each !== "string"
    );
  const isExact = refill && lossesOfCopy(old).length === 0 &&
    !toShortcutMarkdown(refill.rest).warnings.includes(WARNINGS.tableGap);
  return isExact ? refill : undefined;
}

/** The refill that loses nothing of `held`, or why there is none. That is empty if a rewrite's losses say it all. */
function refillWith(situation: Situation, held: Document, edited: Document, tags: string[]): Refill | string {
  const hopeless = tryOr(() => lossesOfCopy(held), ["links that are too long to write"]);
  const badTags = tagsIn(held).filter((tag) => !isTag(tag));
  if (hopeless.length > 0 || badTags.length > 0) {
    const lost = [...hopeless, ...badTags.map((tag) => `the tag #${tag}`)];
    return situation.whyNoRefill([]) ? "" : `The shortcut could keep all but ${lost.join("; ")}.`;
  }
  const copied = keepingLastWord(situation, held);
  const plain = withoutRealTags(keepingLastWord(situation, edited), tags);
  const obstacle =
    situation.whyNoRefill(withTags({ blocks: withoutRealTags(held).blocks.slice(1) }, tagsIn(held)).blocks) ??
      situation.whyNoRefill(plain.blocks.slice(1));
  if (obstacle) return `The shortcut cannot help. ${obstacle}`;
  for (const length of topLengths(plain)) {
    const [top, rest] = [toWritable({ blocks: plain.blocks.slice(0, length) }), {
      blocks: plain.blocks.slice(length),
    }];
    if (!situation.canSingleOut(top)) continue;
    const left = { blocks: [...top.document.blocks, ...toShortcutMarkdown(rest).document.blocks] };
    const losses = lossesOfKeptLines(withoutRealTags(copied), plain, left);
    if (losses.length > 0) return `With the shortcut, it would lose ${losses.join("; ")} ${RUNS_INTO}.`;
    return { kind: "refill", edited, isReplace: false, copied, top, rest, tags };
  }
  return NOT_SINGLED_OUT;
}

/** A tag at the very end is left out, unless Notes would not put it back there: its word is then part of the line. */
function keepingLastWord({ hasTagLines }: Situation, document: Document): Document {
  return hasTagLines ? withTags(document, tagsIn(document)) : document;
}

/** A tag goes only if a patch or `find` has taken its word out. */
function tagsKept(held: Document, edited: Document, edits: Edit[]): string[] {
  if (!edits.some(({ kind }) => kind === "patch" || kind === "passage")) return tagsIn(held);
  return tagsIn(held).filter(isAmong([...hashWordsIn(edited), ...tagsIn(edited)]));
}

function hasChecklist({ blocks }: Document): boolean {
  return blocks.some((block) => block.kind === "paragraph" && block.style === "checklist");
}

function tryOr<T>(work: () => T, fallback: T): T {
  try {
    return work();
  } catch (error) {
    asToolError(error);
    return fallback;
  }
}

function lossesOfRewrite(held: Document, canStyleCode: boolean): string[] {
  return [...tryRewrite(held).losses, ...lossOfCodeStyle(held, canStyleCode)];
}

// A long note is asked about for each of its parts.
const tried = new WeakMap<Document, { losses: string[]; addsLines: boolean }>();

function tryRewrite(held: Document): { losses: string[]; addsLines: boolean } {
  return tried.getOrInsertComputed(held, () =>
    tryOr(() => {
      const { document, warnings } = toWritable(held);
      return { losses: lossesBetween(held, document), addsLines: warnings.includes(WARNINGS.listGap) };
    }, { losses: ["links that are too long to write"], addsLines: false }));
}

/** The body of an append that stands alone. It needs no knowledge of what the note holds. */
function onlyAppended(held: Document, [first, ...others]: Edit[]): Document | undefined {
  const isAlone = others.every(({ kind }) => kind === "rename") &&
    applyEdits(held, others, () => {}) === held;
  return first?.kind === "append" && isAlone ? first.body : undefined;
}

/** Why what the note holds is not known well enough to write it anew, if so. */
function whyNotKnown(
  { note, content: { state, expected, document }, whyNoRefill }: Situation,
): ToolError | undefined {
  const subject = subjectOf(note);
  if (state === "awaiting_store") return refusalError({ refused: "edited" }, subject);
  if (state === "whole") {
    // What setup has seen the shortcut make is believed before the store shows it.
    if (!expected || !whyNoRefill(document.blocks.slice(1))) return undefined;
    return new ToolError(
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
    return "A new note would lack the attachments, so force does not help.";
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
    ...lossesBetween(untagged, toShortcutNote(situation.makeable(untagged)).document),
    ...pinned && !canPin ? ["the pin"] : [],
  ];
  const isWorse = losses.length > byScript.losses.length &&
    byScript.losses.every((loss) => losses.includes(loss));
  if (isWorse && !isTick) return byScript;
  return {
    ...byScript,
    by: "shortcut",
    edited: withoutLooseTags(keepingLastWord(situation, edited), tags),
    tags,
    losses,
  };
}

function safeWay({ whyNoAppend }: Situation, [first]: Edit[], isAddition: boolean): string {
  const inNotes = "Ask the user to make the change in Notes, or put it in a new note or a reminder.";
  if ((isAddition || first?.kind === "append") && whyNoAppend) {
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
