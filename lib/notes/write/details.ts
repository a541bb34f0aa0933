// A note's tags, pin and attachments, which only the shortcut can set.
import { invalid, ToolError } from "../../common/errors.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import { checkTags, type Operation } from "../app/shortcut/request.ts";
import type { WriteContext } from "../context.ts";
import { append } from "../document/edit.ts";
import type { Document } from "../document/model.ts";
import { paragraph } from "../document/spans.ts";
import { distinctTags, isAmong, tagsIn, withoutTags, withTags } from "../document/tags.ts";
import type { Note } from "../model.ts";
import type { Change } from "../written.ts";
import { type AttachedFile, readAttachable } from "./attachable.ts";
import type { Conditions } from "./guards.ts";
import { whileHeld } from "./holds.ts";
import {
  changeInPlace,
  findInApp,
  type NoteInApp,
  readBack,
  requireAddress,
  runOn,
  stateOf,
} from "./in_place.ts";
import type { Step } from "./journal.ts";

export interface DetailArgs {
  add_tags?: string[];
  remove_tags?: string[];
  pinned?: boolean;
  attach?: string[];
}

/** Those arguments, checked. Tags have no `#`. */
export interface Details {
  add: string[];
  remove: string[];
  pinned?: boolean;
  files: AttachedFile[];
}

export async function readDetails(context: WriteContext, args: DetailArgs): Promise<Details> {
  const { add_tags = [], remove_tags = [], pinned, attach = [] } = args;
  const needs: [string, boolean, Operation][] = [
    ["Adding tags", add_tags.length > 0, "addTags"],
    ["Removing tags", remove_tags.length > 0, "removeTags"],
    ["Setting the pin", pinned !== undefined, pinned ? "pin" : "unpin"],
    ["Attaching a file", attach.length > 0, "attach"],
  ];
  for (const [subject, isAsked, operation] of needs) {
    const obstacle = isAsked && (await context.shortcut()).obstacle(subject, [operation]);
    if (obstacle) throw obstacle;
  }
  const [add, remove] = [tagNames(add_tags), tagNames(remove_tags)];
  const both = add.find(isAmong(remove));
  if (both) throw invalid(`"${both}" is in both add_tags and remove_tags. Give it in one of them.`);
  return { add, remove, pinned, files: await readAttachable(context, attach) };
}

/** `aim` gives the note, and what must hold of it, when a step's turn has come. */
export function detailSteps(
  context: WriteContext,
  { add, remove, pinned, files }: Details,
  aim: (isFirst: boolean) => [Note, Conditions],
): Step[] {
  const step = <Value>(name: string, write: Write<Value>, value: Value): Step => ({
    name,
    run(isFirst) {
      const [note, conditions] = aim(isFirst);
      return write(context, note, value, conditions);
    },
  });
  return [
    ...remove.length > 0 ? [step("remove_tags", removeTags, remove)] : [],
    ...add.length > 0 ? [step("add_tags", addTags, add)] : [],
    ...pinned === undefined ? [] : [step("the pin", setPin, pinned)],
    ...files.map((file) => step(`attaching "${file.name}"`, attach, file)),
  ];
}

type Write<Value> = (
  context: WriteContext,
  note: Note,
  value: Value,
  conditions: Conditions,
) => Promise<void>;

export const addTags: Write<string[]> = async (context, note, wanted, conditions) => {
  const found = await findInApp(context, note, conditions);
  const has = isAmong(knownTags(context, found));
  const tags = wanted.filter((tag) => !has(tag));
  if (tags.length === 0) return;
  const document = withTags(found.content.document, tags);
  await changeInPlace(context, found, { operation: "addTags", tags }, {
    text: "",
    marks: tags.length,
    document,
  });
};

const removeTags: Write<string[]> = async (context, note, wanted, conditions) => {
  const found = await findInApp(context, note, conditions);
  // Shortcuts makes any tag that it is asked for, even to remove it.
  const tags = knownTags(context, found).filter(isAmong(wanted));
  if (tags.length === 0) return;
  const document = withoutTags(found.content.document, tags);
  const marks = spansInText(document) - spansInText(found.content.document);
  await changeInPlace(context, found, { operation: "removeTags", tags }, { text: "", marks, document });
};

export const setPin: Write<boolean> = async (context, note, pinned, conditions) =>
  context.journal.did(await runPin(context, note, pinned, conditions));

/** It runs even if the store shows that pin already: that can be behind, and no script sees a pin. */
export async function runPin(
  context: WriteContext,
  wanted: Note,
  pinned: boolean,
  conditions: Conditions,
): Promise<Change> {
  const operation = pinned ? "pin" : "unpin";
  const obstacle = (await context.shortcut()).obstacle("Setting the pin", [operation]);
  if (obstacle) throw obstacle;
  const found = await findInApp(context, wanted, conditions);
  const { note, state: before } = found;
  requireAddress(found);
  const after = await whileHeld(
    context,
    note,
    { kind: "pin", pinned, rowVersion: note.version },
    async () => {
      await runOn(context, found, { operation });
      return readBack(context, () => stateOf(context, note));
    },
  );
  return { kind: "pin", note, before, after, pinned };
}

const attach: Write<AttachedFile> = async (context, note, file, conditions) => {
  const found = await findInApp(context, note, conditions);
  const line = paragraph([{ text: file.name, embed: { kind: "attachment", id: "unsaved" } }]);
  const document = append(found.content.document, { blocks: [line] });
  await changeInPlace(context, found, { operation: "attach", file }, { text: "", marks: 1, document });
};

/** A script sees a tag only as a mark, so they are known only while the library has what Notes.app has. */
export function knownTags({ library }: WriteContext, { note, content }: NoteInApp): string[] {
  if (content.state !== "awaiting_store") return tagsIn(content.document);
  const { state } = library.contentOf(note);
  const subject = subjectOf(note);
  if (state !== "undecodable" && state !== "not_downloaded") {
    throw refusalError({ refused: "edited" }, subject);
  }
  throw new ToolError(
    "unavailable",
    `${subject} is not downloaded or cannot be decoded, so its tags are not known. Ask the user to tag it in Notes.`,
  );
}

function tagNames(given: string[]): string[] {
  const tags = distinctTags(given.map((tag) => tag.trim().replace(/^[#＃]/, "").normalize()));
  checkTags(tags);
  return tags;
}

function spansInText({ blocks }: Document): number {
  return blocks.flatMap((block) => block.kind === "table" ? [] : block.spans).length;
}
