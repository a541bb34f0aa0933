import { ToolError } from "../../common/errors.ts";
import { checkTags, type Operation } from "../app/shortcut/request.ts";
import type { WriteContext } from "../context.ts";
import { distinctTags, isAmong } from "../document/tags.ts";
import type { Note } from "../model.ts";
import type { Change } from "../written.ts";
import { type AttachedFile, readAttachable } from "./attachable.ts";
import type { Conditions } from "./in_place.ts";
import { addTags, attach, removeTags, setPin } from "./marks.ts";

export interface MarkArgs {
  add_tags?: string[];
  remove_tags?: string[];
  pinned?: boolean;
  attach?: string[];
}

/** Those arguments, checked. */
export interface Marks {
  add: string[];
  remove: string[];
  pinned?: boolean;
  files: AttachedFile[];
}

export interface MarkStep {
  name: string;
  run(note: Note, conditions: Conditions): Promise<Change[]>;
}

export async function readMarks(context: WriteContext, args: MarkArgs): Promise<Marks> {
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

export function stepsFor(context: WriteContext, { add, remove, pinned, files }: Marks): MarkStep[] {
  const steps: MarkStep[] = [];
  const step = (name: string, run: MarkStep["run"]): void => void steps.push({ name, run });
  if (remove.length > 0) {
    step("remove_tags", (note, conditions) => removeTags(context, note, remove, conditions));
  }
  if (add.length > 0) step("add_tags", (note, conditions) => addTags(context, note, add, conditions));
  if (pinned !== undefined) step("the pin", (note, conditions) => setPin(context, note, pinned, conditions));
  for (const file of files) {
    step(`attaching "${file.name}"`, (note, conditions) => attach(context, note, file, conditions));
  }
  return steps;
}

function tagNames(given: string[]): string[] {
  const tags = distinctTags(given.map((tag) => tag.trim().replace(/^[#＃]/, "").normalize()));
  checkTags(tags);
  return tags;
}
