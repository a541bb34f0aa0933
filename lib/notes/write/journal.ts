import { asToolError, ToolError } from "../../common/errors.ts";
import type { Item } from "../../history/file.ts";
import type { Journal as HistoryJournal } from "../../history/journal.ts";
import type { UndoMemory } from "../../history/memory.ts";
import type { NoteState, Refusal } from "../app/protocol.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import type { Operation } from "../app/shortcut/request.ts";
import type { ReadContext } from "../context.ts";
import { fromText } from "../document/from_text.ts";
import { isAmong, tagsIn } from "../document/tags.ts";
import { needsShortcut } from "../document/to_shortcut_markdown.ts";
import type { Library } from "../library/library.ts";
import { noteWithId } from "../library/lookup.ts";
import type { PendingWrites } from "../library/pending.ts";
import type { FolderItem, NoteItem } from "../library/recorded.ts";
import { versionOf } from "../library/revisions.ts";
import type { Content, Folder, Note } from "../model.ts";
import type { Change, Journal } from "../written.ts";
import { type OldText, Recorder } from "./record.ts";
import { routeBack } from "./route.ts";
import { situationOf } from "./situation.ts";

/** Keeps the pending writes, the revisions and the history in step. Nothing else writes to them. */
export class NotesJournal implements Journal {
  readonly changes: Change[] = [];
  /** By id. */
  readonly items = new Map<string, NoteItem | FolderItem>();
  readonly #recorder: Recorder;

  /** An undo has no `history`: it records `items` itself. */
  constructor(
    private readonly context: Pick<ReadContext, "call" | "revisions" | "shortcut" | "warn">,
    private readonly library: Library | undefined,
    private readonly pending: PendingWrites,
    private readonly history?: { journal: HistoryJournal; memory: UndoMemory<OldText> },
  ) {
    this.#recorder = new Recorder(library);
  }

  async expect(changes: Change[]): Promise<void> {
    await this.history?.journal.expect(changes.map((change) => new Recorder(this.library).add(change)));
  }

  async did(...changes: Change[]): Promise<void> {
    if (changes.length === 0) return;
    const { history } = this;
    const usedShortcut = changes.some(({ kind }) => ["pin", "addTags", "removeTags"].includes(kind));
    const shortcut = usedShortcut ? await this.context.shortcut() : undefined;
    const canPutBack = new Set<Change>();
    for (const change of history ? changes : []) if (await this.#canPutBack(change)) canPutBack.add(change);
    const means = history && {
      ...history,
      can: (operation: Operation) => shortcut?.can(operation) ?? false,
      canPutBack: (change: Change) => canPutBack.has(change),
    };
    const items = changes.map((change) => {
      this.changes.push(change);
      this.#show(change);
      return this.#recorder.add(change, means);
    });
    for (const item of items) this.items.set(item.id, item);
    await history?.journal.did(items);
  }

  saw(note: Note, { folderId, edit }: { folderId?: string; edit?: NoteState }): void {
    if (edit && !this.library?.noteWithKey(note.key) && !note.pending) {
      return void this.pending.noteCreated(edit, note.folderId, awaitingStore(edit));
    }
    if (folderId && folderId !== note.folderId && this.library?.folders.withId(folderId)) {
      this.pending.noteMoved(note, folderId, Date.now());
    }
    if (edit) this.pending.noteRewritten(note, edit, awaitingStore(edit));
  }

  sawFolder(id: string, folder: Folder | undefined, since: number): void {
    const known = this.library?.folders.withId(id);
    if (!folder) this.pending.gone(id);
    else if (!known) this.pending.folderCreated(folder);
    else if (known.name !== folder.name) this.pending.folderRenamed(known, folder.name, since);
  }

  refused(note: Note, refusal: Refusal): ToolError {
    const { refused, note: state, hiddenIn } = refusal;
    if (hiddenIn) this.pending.noteMoved(note, hiddenIn, Date.now());
    else if (refused === "no_note") this.pending.gone(note.id);
    if (refused === "locked") this.pending.forget(note.id);
    const home = this.library?.folders.withId(note.folderId);
    this.saw(note, {
      folderId: refused === "trashed"
        ? home && this.library?.folders.trashOf(home.account)?.id
        : state?.folderId,
      // Our own write must not go on hiding the edit that followed it.
      edit: note.pending && (refused === "edited" || refused === "renamed") ? state : undefined,
    });
    return refusalError(refusal, subjectOf(note));
  }

  /** A script sees only plain text, so the shortcut's styles, tags, files and pins are checked once they are saved. */
  checkAgainst(library: Library): void {
    // A store that lacks our pin may have lacked the user's too, so what the pin was is not known.
    const isDoubtful = (item: Item): boolean => "wasPinned" in item && this.pending.awaits(item.id);
    this.history?.journal.restate(
      this.history.journal.done.map((item) =>
        isDoubtful(item) ? { irreversible: "pin_unknown", ...item } : item
      ),
    );
    for (const [at, change] of this.changes.entries()) {
      const saved = "note" in change && !this.pending.awaits(change.note.id) &&
        noteWithId(library, change.note.id);
      const missing = saved &&
        missingFrom(saved, () => library.contentOf(saved), change, this.changes.slice(at + 1));
      if (missing) {
        this.context.warn(
          `Notes saved "${saved.name}", but not with ${missing} as asked. Check it in Notes.`,
        );
      }
    }
  }

  async #canPutBack(change: Change): Promise<boolean> {
    const { library, context: { shortcut } } = this;
    if (!library || !("held" in change) || "tags" in change && change.tags) return false;
    const { note, held } = change;
    if (held.state !== "whole" || change.addsLines || !library.folders.withId(note.folderId)) return false;
    return routeBack(await situationOf({ library, shortcut }, note, held), held.document) !== undefined;
  }

  #show(change: Change): void {
    const { pending, context: { revisions, call } } = this;
    switch (change.kind) {
      case "create": {
        const { note, after, content, replaces, base } = change;
        pending.noteCreated(after, note.folderId, content);
        const builtOn = replaces && base && { id: replaces.id, version: versionOf(replaces, base) };
        return revisions.noteWritten(note.id, versionOf(after, content), builtOn);
      }
      case "copy": {
        const { copy, madeIn, content } = change;
        const made = pending.noteCreated(copy, madeIn, content);
        return void (copy.folderId && copy.folderId !== madeIn &&
          pending.noteMoved(made, copy.folderId, Date.now()));
      }
      case "move":
        return void (change.to !== change.note.folderId &&
          pending.noteMoved(change.note, change.to, change.startedAt));
      case "pin":
        return pending.notePinned(change.note, change.pinned, call.now.epochMilliseconds);
      case "createFolder":
        return void pending.folderCreated(change.folder);
      case "deleteFolder":
        return pending.gone(change.folder.id);
      case "renameFolder":
        return this.sawFolder(change.folder.id, { ...change.folder, name: change.name }, change.startedAt);
      default: {
        const { kind, note, before, after, held, content } = change;
        pending.noteRewritten(note, after, content);
        const builtOn = kind === "replace" ? undefined : { id: note.id, version: versionOf(before, held) };
        revisions.noteWritten(note.id, versionOf(after, content), builtOn);
      }
    }
  }
}

/** One of the writes that a call needs. `name` is how the caller asked for it. */
export interface Step {
  name: string;
  /** `isFirst`: the steps before it changed nothing. */
  run(isFirst: boolean): Promise<unknown>;
}

/** Stops at the first failure, which then says what was done before it. */
export async function inOrder({ changes }: Journal, steps: Step[]): Promise<void> {
  const start = changes.length;
  const names = (some: Step[]): string => some.map(({ name }) => name).join(", ");
  for (const [index, { name, run }] of steps.entries()) {
    const isFirst = changes.length === start;
    const error = await run(isFirst).then(() => undefined, asToolError);
    if (!error) continue;
    if (isFirst) throw error;
    const made = changes.slice(start).find((change) => change.kind === "create");
    const message = [
      `Done, so do not repeat: ${names(steps.slice(0, index))}.`,
      made && `The note's id is now ${made.note.id}.`,
      `Then ${name} failed: ${error.message}`,
      index + 1 < steps.length && `Not tried: ${names(steps.slice(index + 1))}.`,
    ];
    throw new ToolError(error.code, message.filter(Boolean).join(" "));
  }
}

/** All that is known of an edit that the store does not have yet. */
export function awaitingStore({ plaintext }: NoteState): Content {
  return {
    document: fromText(plaintext.replaceAll("\ufffc", "[attachment]")),
    text: plaintext,
    state: "awaiting_store",
    warnings: [
      "This note was just edited in Notes.app. Until Notes has saved that, only its plain text is shown.",
    ],
    attachments: [],
  };
}

function missingFrom(saved: Note, contentOf: () => Content, change: Change, later: Change[]): string | false {
  const styled = ({ document }: Content): number =>
    document.blocks.slice(1).filter((block) => block.kind === "table" || needsShortcut(block)).length;
  switch (change.kind) {
    case "addTags":
    case "removeTags": {
      const has = isAmong(tagsIn(contentOf().document));
      // A refill puts back a tag that the same call goes on to remove.
      const isChangedAgain = isAmong(
        later.flatMap((each) => "tags" in each && each.note.id === saved.id && each.tags || []),
      );
      return (change.tags ?? []).some((tag) =>
        !isChangedAgain(tag) && has(tag) !== (change.kind === "addTags")
      ) && "the tags";
    }
    case "pin":
      return saved.pinned !== change.pinned && "the pin";
    case "attach":
      return contentOf().attachments.length === 0 && "the attachment";
    case "create":
    case "append":
      return Boolean(change.content.expected) && styled(contentOf()) < styled(change.content) &&
        "the formatting (checklists, headings, tables)";
    default:
      return false;
  }
}
