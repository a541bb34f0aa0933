import { ToolError } from "../../../common/errors.ts";
import { checkTags, type Operation } from "../../app/shortcut/request.ts";
import type { WriteContext } from "../../context.ts";
import { distinctTags, isAmong } from "../../document/tags.ts";
import type { Note } from "../../model.ts";
import type { Change } from "../../written.ts";
import { type AttachedFile, readAttachable } from "./attachable.ts";
import type { Conditions } from "./change.ts";
import { addTags, attach, removeTags, setPin } from "./extras.ts";

export interface ExtraArgs {
  add_tags?: string[];
  remove_tags?: string[];
  pinned?: boolean;
  attach?: string[];
}

/** Those arguments, checked. */
export interface Extras {
  add: string[];
  remove: string[];
  pinned?: boolean;
  files: AttachedFile[];
}

export interface ExtraPart {
  name: string;
  run(note: Note, conditions: Conditions): Promise<Change[]>;
}

export async function readExtras(context: WriteContext, args: ExtraArgs): Promise<Extras> {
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
  if (both) {
    throw new ToolError(
      "invalid_argument",
      `"${both}" is in both add_tags and remove_tags. Give it in one of them.`,
    );
  }
  return { add, remove, pinned, files: await readAttachable(context, attach) };
}

export function partsFor(context: WriteContext, { add, remove, pinned, files }: Extras): ExtraPart[] {
  const parts: ExtraPart[] = [];
  const part = (name: string, run: ExtraPart["run"]): void => void parts.push({ name, run });
  if (remove.length > 0) {
    part("remove_tags", (note, conditions) => removeTags(context, note, remove, conditions));
  }
  if (add.length > 0) part("add_tags", (note, conditions) => addTags(context, note, add, conditions));
  if (pinned !== undefined) part("the pin", (note, conditions) => setPin(context, note, pinned, conditions));
  for (const file of files) {
    part(`attaching "${file.name}"`, (note, conditions) => attach(context, note, file, conditions));
  }
  return parts;
}

function tagNames(given: string[]): string[] {
  const tags = distinctTags(given.map((tag) => tag.trim().replace(/^[#＃]/, "").normalize()));
  checkTags(tags);
  return tags;
}
