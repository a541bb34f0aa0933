import type { z } from "zod";
import type { Call } from "../../../common/call.ts";
import { asToolError, counted, ToolError } from "../../../common/errors.ts";
import { shortHash } from "../../../common/hash.ts";
import { Queue } from "../../../common/queue.ts";
import { type Osascript, scriptFailure } from "../../../system/osascript.ts";
import { type Account, type Folder, type Note, parseScriptId } from "../../model.ts";
import type { Catalog } from "../../source.ts";
import { askIfRunning, READING } from "./ask.ts";
import {
  ANSWERS,
  type Batch,
  type FolderContents,
  type ListedAccount,
  type ListedNote,
  type Question,
} from "./protocol.ts";
import { AppSource } from "./source.ts";
import { trashIdOf } from "./trash.ts";

// Two events for each of so many notes take about as long as the text column of a large folder.
const FEW_NOTES = 25;
const FEW_FOLDERS = 3;
// Scripts see whole seconds, so a text that is read this soon after an edit can change again and keep its date.
const SAME_SECOND_MS = 1_500;
const RESUMED_WITHIN_MS = 120_000;
const NOT_RUNNING = -600;
const GOES_ON = "Try again: it goes on where it stopped.";

interface Listing {
  accounts: ListedAccount[];
  placed: FolderContents;
  notes: ListedNote[];
}

interface Text {
  text: string;
  /** That of the note when it was read. */
  stamp: string;
  isSettled: boolean;
  /** Rises whenever a text differs from the last. */
  version: number;
}

/** Reads all notes from Notes.app, or those of mail accounts. It keeps each text until its note's date moves. */
export class AppReader {
  readonly #queue = new Queue();
  readonly #texts = new Map<string, Text>();
  readonly #mailKeys = new Map<string, number>();
  #version = 0;
  #unfinished?: { placed: FolderContents; at: number };
  /** Off once the text of all notes has failed to come as one column. */
  #readsAllAtOnce: boolean;
  #latest?: { source: AppSource; listing: Listing; hash: string; begunAt: number };

  /** With `mailOnly`, Notes is never started. */
  constructor(private readonly osascript: Osascript, private readonly mailOnly: boolean) {
    this.#readsAllAtOnce = !mailOnly;
  }

  /** The same source as last time, if nothing has changed. */
  read(call: Call): Promise<AppSource> {
    const askedAt = performance.now();
    return this.#queue.run(call, async () => {
      // Calls that waited together share one reading.
      if (this.#latest && this.#latest.begunAt > askedAt) return this.#latest.source;
      const begunAt = performance.now();
      // Tells an unanswered prompt from a Notes that hangs later.
      if (!this.#latest && !this.mailOnly) await this.osascript.ping(READING, call);
      // The texts go first, or listing the notes again could use up the time of every call.
      const stillUnread = this.#latest?.source.unread && await this.#readTexts(this.#latest.listing, call);
      if (stillUnread && call.stopping.aborted) throw stillUnread;
      const listing = await this.#list(call);
      const unread = await this.#readTexts(listing, call);
      const hash = shortHash(JSON.stringify([listing, this.#version, unread?.message]));
      const source = this.#latest?.hash === hash ? this.#latest.source : new AppSource(
        this.#catalogOf(listing),
        new Map(this.#texts.entries().map(([id, { text }]) => [id, text])),
        unread,
      );
      this.#latest = { source, listing, hash, begunAt };
      return source;
    });
  }

  async #ask<T>(question: Question, answer: z.ZodType<T>, call: Call): Promise<T> {
    if (!this.mailOnly) return this.osascript.read(READING, question, answer, call);
    const given = await askIfRunning(this.osascript, question, answer, call);
    if (given === undefined) throw scriptFailure("Notes", NOT_RUNNING);
    return given;
  }

  async #list(call: Call): Promise<Listing> {
    for (;;) {
      const earlier = this.#unfinished;
      const { accounts, placed, notes } = await this.#ask(
        {
          op: "catalog",
          mailOnly: this.mailOnly,
          placed: earlier && Date.now() - earlier.at < RESUMED_WITHIN_MS ? earlier.placed : {},
        },
        ANSWERS.catalog,
        call,
      );
      this.#unfinished = notes ? undefined : { placed, at: Date.now() };
      if (notes) {
        return { accounts, placed, notes: [...new Map(notes.map((note) => [note.id, note])).values()] };
      }
      const [done, total] = [Object.keys(placed).length, accounts.flatMap(({ folders }) => folders).length];
      if (call.stopping.aborted) {
        throw new ToolError(
          "unavailable",
          `Notes.app has listed ${done} of ${total} folders so far. ${GOES_ON}`,
        );
      }
      // Progress must rise throughout a call, and the texts count on from 1.
      call.progress(done / (total + 1), total);
    }
  }

  /** Returns why some are still unread, if any are. */
  async #readTexts(listing: Listing, call: Call): Promise<ToolError | undefined> {
    const homes = homesIn(listing.placed);
    const readable = listing.notes.filter(({ id, locked }) => !locked && homes.has(id));
    const stamps = new Map(readable.map((note) => [note.id, stampOf(note)]));
    for (const [id, { stamp }] of this.#texts) if (stamps.get(id) !== stamp) this.#texts.delete(id);
    const due = new Map(
      readable.filter(({ id }) => !this.#texts.get(id)?.isSettled).map((note) => [note.id, note]),
    );
    const total = due.size;
    let cause = "";
    while (due.size > 0 && !cause && !call.stopping.aborted) {
      const batches = this.#batchesFor([...due.keys()], listing, homes);
      const [isAll, askedAt] = [batches[0]?.column === "all", Date.now()];
      const texts = await this.#ask({ op: "texts", batches }, ANSWERS.texts, call).catch((error) => {
        if (asToolError(error).code === "permission_denied") throw error;
        if (!call.stopping.aborted) cause = ` ${error.message}`;
        return [];
      });
      if (isAll && texts.length === 0) this.#readsAllAtOnce = false;
      for (const [id, text] of texts) {
        const note = due.get(id);
        if (note && text !== null) this.#keep(note, text, askedAt);
        due.delete(id);
      }
      if (texts.length > 0) call.progress(total - due.size, total);
    }
    const missing = due.keys().filter((id) => !this.#texts.has(id)).toArray().length;
    if (missing === 0) return undefined;
    const done = `${readable.length - missing} of ${counted(readable.length, "note")}`;
    return new ToolError("unavailable", `Notes.app has given the text of ${done} so far.${cause} ${GOES_ON}`);
  }

  #keep(note: ListedNote, text: string, askedAt: number): void {
    const before = this.#texts.get(note.id);
    this.#texts.set(note.id, {
      text,
      stamp: stampOf(note),
      isSettled: Math.abs(askedAt - (note.modifiedAt ?? 0)) > SAME_SECOND_MS,
      version: before?.text === text ? before.version : ++this.#version,
    });
  }

  #batchesFor(ids: string[], { accounts }: Listing, homes: Map<string, string>): Batch[] {
    if (ids.length <= FEW_NOTES && this.#texts.size > 0) return [{ ids }];
    const byFolder = Map.groupBy(ids, (id) => homes.get(id));
    if (byFolder.size > FEW_FOLDERS && this.#readsAllAtOnce) return [{ ids, column: "all" }];
    return accounts.flatMap(({ id: accountId, folders }) =>
      folders.flatMap(({ id: folderId }) => {
        const wanted = byFolder.get(folderId);
        return wanted ? { ids: wanted, column: { accountId, folderId } } : [];
      })
    );
  }

  #catalogOf(listing: Listing): Catalog {
    const { placed } = listing;
    const homes = homesIn(placed);
    const parentIds = new Map(
      Object.entries(placed).flatMap(([id, { childIds }]) => childIds.map((child) => [child, id])),
    );
    const accounts: Account[] = [];
    const folders = listing.accounts.flatMap((listed) => {
      const account = { key: this.#keyOf(listed.id), identifier: listed.id, name: listed.name };
      const trashId = trashIdOf(listed, new Set(parentIds.keys()));
      accounts.push(account);
      return listed.folders.map((folder): Folder => ({
        ...folder,
        account,
        parentId: parentIds.get(folder.id),
        isTrash: folder.id === trashId,
        isDefault: folder.id === listed.defaultFolderId,
        // Scripts are not shown the rules.
        smartQuery: placed[folder.id]?.isSmart ? "" : undefined,
      }));
    });
    const notes = listing.notes.map((note): Note => ({
      ...note,
      key: this.#keyOf(note.id),
      folderId: homes.get(note.id) ?? "",
      pinned: false,
      version: 0,
      bodyVersion: this.#texts.get(note.id)?.version ?? 0,
      partial: true,
    }));
    return { accounts, folders, notes };
  }

  /** Mail accounts have another store, whose numbers would clash with those of Notes' own. */
  #keyOf(id: string): number {
    return parseScriptId(id)?.key ?? this.#mailKeys.getOrInsert(id, -1 - this.#mailKeys.size);
  }
}

/** By the id of a note, that of its folder. */
function homesIn(placed: FolderContents): Map<string, string> {
  return new Map(
    Object.entries(placed).flatMap(([id, { noteIds, isSmart }]) =>
      isSmart ? [] : noteIds.map((note) => [note, id])
    ),
  );
}

function stampOf({ modifiedAt, name }: ListedNote): string {
  return `${modifiedAt} ${name}`;
}
