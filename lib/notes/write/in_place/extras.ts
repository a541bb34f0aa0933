// The extras of a note: tags, the pin and attachments, which only the shortcut can set.
import { ToolError } from "../../../common/errors.ts";
import { refusalError, subjectOf } from "../../app/refusals.ts";
import type { Address, Request } from "../../app/shortcut/request.ts";
import type { WriteContext } from "../../context.ts";
import { append } from "../../document/edit.ts";
import { paragraph } from "../../document/spans.ts";
import { isAmong, tagsIn, withoutTags, withTags } from "../../document/tags.ts";
import type { Document } from "../../document/model.ts";
import type { Note } from "../../model.ts";
import type { Change } from "../../written.ts";
import type { AttachedFile } from "./attachable.ts";
import { whileHeld } from "../guards/holds.ts";
import {
  changeInPlace,
  type Conditions,
  readBack,
  requireAddress,
  runOn,
  sight,
  type Sighting,
  stateOf,
  whyNotInPlace,
} from "./change.ts";
import { inOrder, type Part } from "../in_order.ts";

/** Without `#`. */
export interface TagChanges {
  add?: string[];
  remove?: string[];
}

export function setTags(
  context: WriteContext,
  note: Note,
  { add = [], remove = [] }: TagChanges,
  conditions: Conditions = {},
): Promise<Change[]> {
  const parts: Part[] = [];
  if (remove.length > 0) {
    parts.push({
      name: "remove_tags",
      run: () => removeTags(context, note, remove, conditions),
    });
  }
  if (add.length > 0) {
    parts.push({
      name: "add_tags",
      run: (done) => addTags(context, note, add, done.length > 0 ? {} : conditions),
    });
  }
  return inOrder(parts);
}

export async function addTags(
  context: WriteContext,
  note: Note,
  tags: string[],
  conditions: Conditions,
): Promise<Change[]> {
  await requireInPlace(context, note, "addTags");
  const sighting = await sight(context, note, conditions);
  const has = isAmong(knownTags(context, sighting));
  const added = tags.filter((tag) => !has(tag));
  if (added.length === 0) return [];
  const request = (note: Address): Request => ({ operation: "addTags", note, tags: added });
  const document = withTags(sighting.content.document, added);
  const changed = await changeInPlace(context, sighting, request, {
    text: "",
    marks: added.length,
    document,
  });
  return [{ kind: "tags", note: changed, added, removed: [] }];
}

export async function removeTags(
  context: WriteContext,
  note: Note,
  tags: string[],
  conditions: Conditions,
): Promise<Change[]> {
  await requireInPlace(context, note, "removeTags");
  const sighting = await sight(context, note, conditions);
  // Shortcuts makes any tag that it is asked for, even to remove it.
  const removed = knownTags(context, sighting).filter(isAmong(tags));
  if (removed.length === 0) return [];
  const request = (note: Address): Request => ({ operation: "removeTags", note, tags: removed });
  const before = sighting.content.document;
  const document = withoutTags(before, removed);
  const marks = spansInText(document) - spansInText(before);
  const changed = await changeInPlace(context, sighting, request, { text: "", marks, document });
  return [{ kind: "tags", note: changed, added: [], removed }];
}

/** It runs even if the store shows that pin already, since the store can be behind and no script sees a pin. */
export async function setPin(
  context: WriteContext,
  aimedAt: Note,
  pinned: boolean,
  conditions: Conditions = {},
): Promise<Change[]> {
  const operation = pinned ? "pin" : "unpin";
  await requireInPlace(context, aimedAt, operation);
  const sighting = await sight(context, aimedAt, conditions);
  const { note, content } = sighting;
  if (note.pinned === pinned && !sighting.address) return [];
  requireAddress(sighting);
  const state = await whileHeld(
    context,
    note,
    { kind: "pin", pinned, rowVersion: note.version },
    async () => {
      await runOn(context, sighting, (note) => ({ operation, note }));
      return readBack(() => stateOf(context, note));
    },
  );
  if (note.pinned === pinned) return [];
  context.pending.notePinned(note, pinned);
  const changed = {
    ...note,
    pinned,
    modifiedAt: state.modifiedAt,
    pending: { ...content, text: state.plaintext },
  };
  return [{ kind: "pin", note: changed, pinned, modifiedBefore: sighting.state.modifiedAt }];
}

export async function attach(
  context: WriteContext,
  note: Note,
  file: AttachedFile,
  conditions: Conditions,
): Promise<Change[]> {
  const sighting = await sight(context, note, conditions);
  const line = paragraph([{ text: file.name, embed: { kind: "attachment", id: "unsaved" } }]);
  const addition = { text: "", marks: 1, document: append(sighting.content.document, { blocks: [line] }) };
  const changed = await changeInPlace(
    context,
    sighting,
    (note) => ({ operation: "attach", note, file }),
    addition,
  );
  return [{ kind: "attachment", note: changed }];
}

/** A script sees a tag only as a mark, so they are known only while the library has what Notes.app has. */
export function knownTags({ library }: WriteContext, { note, content }: Sighting): string[] {
  if (content.state !== "awaiting_store") return tagsIn(content.document);
  const { state } = library.contentOf(note);
  if (state !== "undecodable" && state !== "not_downloaded") {
    throw refusalError({ refused: "edited" }, subjectOf(note));
  }
  throw new ToolError(
    "unavailable",
    `${
      subjectOf(note)
    } is not downloaded or cannot be decoded, so its tags are not known. Ask the user to tag it in Notes.`,
  );
}

async function requireInPlace(
  context: WriteContext,
  note: Note,
  operation: "addTags" | "removeTags" | "pin" | "unpin",
): Promise<void> {
  const obstacle = await whyNotInPlace(context, note, [operation]);
  if (obstacle) throw obstacle;
}

function spansInText({ blocks }: Document): number {
  return blocks.flatMap((block) => block.kind === "table" ? [] : block.spans).length;
}
