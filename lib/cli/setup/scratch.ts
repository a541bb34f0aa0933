import * as z from "zod";
import { type Call, startCall } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import { History } from "../../history/history.ts";
import { CoolDown } from "../../notes/app/cool_down.ts";
import { RESULTS } from "../../notes/app/protocol.ts";
import { refusalError } from "../../notes/app/refusals.ts";
import { ICLOUD_DEFAULT_FOLDER } from "../../notes/app/shortcut/workflow.ts";
import type { WriteContext } from "../../notes/context.ts";
import type { Document } from "../../notes/document/model.ts";
import { toWritable } from "../../notes/document/writable.ts";
import type { Library } from "../../notes/library/library.ts";
import { findNote, noteWithId } from "../../notes/library/lookup.ts";
import { Notes, writeLock } from "../../notes/notes.ts";
import { bodyOf, createNote } from "../../notes/write/create.ts";
import { deleteFolder } from "../../notes/write/delete_folder.ts";
import { makePath } from "../../notes/write/folders.ts";
import { expectation } from "../../notes/write/guards.ts";
import { moveOne } from "../../notes/write/move.ts";
import type { Written } from "../../notes/written.ts";
import { scratchFolder } from "../../system/scratch.ts";
import { type Host, notesAppOf } from "../app.ts";
import { poll } from "../doctor/trial.ts";
import type { Options } from "../options.ts";

/** Notes has been seen to save 19 minutes late. */
const SAVE_MS = 25 * 60_000;
const HINT_AFTER_MS = 15_000;
const HOW_TO_SAVE = "quit Notes and open it again";
/** Of any run. The `#` is there if Notes took a title's Markdown for text. */
const SCRATCH_NAME = /^(# )?Notes MCP setup [\da-f]{12}( new| text| later| refill)?$/;
const withId = z.object({ id: z.string() });

/** The folder and the notes that `setup` works on. */
export class Scratch implements Disposable {
  /** Plain words, which Notes' search is known to match. */
  readonly name: string = `Notes MCP setup ${crypto.randomUUID().slice(-12)}`;
  /** These writes are kept out of the user's history, where `undo` would find them. */
  readonly #historyFolder = scratchFolder();
  readonly #notes: Notes;
  /** It writes nothing, and so shows only what the store really holds. */
  readonly #reader: Notes;
  #folderId?: string;

  constructor(
    private readonly options: Options,
    private readonly host: Host,
    readonly interrupted: AbortSignal,
  ) {
    const history = new History(this.#historyFolder.path, false);
    const settings = {
      storeDir: options.notesDir,
      dataDir: options.dataDir,
      excludeFolders: options.excludeFolders,
      history,
    };
    this.#notes = new Notes({ ...settings, osascript: notesAppOf(options, host) });
    this.#reader = new Notes(settings);
  }

  /** Throws unless the store can be read and Notes.app answers. */
  async checkAccess(): Promise<void> {
    using call = this.startCall();
    await this.#notes.read(call, async ({ app }) => {
      app.requireInUse();
      await app.accounts(call);
    });
  }

  /** In iCloud if there is one, since that is where Shortcuts is known to work. */
  async addNote(name: string, body: string): Promise<string> {
    const folder = this.#folderId ??= await this.#make((context) => {
      const home = context.library.folders.all.find(({ identifier }) => identifier === ICLOUD_DEFAULT_FOLDER);
      return makePath(context, home?.account, [this.name]);
    });
    return this.#make((context) => createNote(context, { name, body, folder }));
  }

  /** Sets the whole body by script, whatever the note holds. */
  async rewrite(id: string, document: Document): Promise<void> {
    await this.#make(async ({ app, library, journal, call }) => {
      const note = findNote(library, id);
      const body = bodyOf(toWritable(document));
      const result = await app.write(
        { op: "rewrite", note: expectation(library, note), body },
        RESULTS.rewrite,
        call,
      );
      if ("refused" in result) throw refusalError(result, "The scratch note");
      journal.saw(note, { edit: result.note });
      return { kind: "note", note };
    });
  }

  /** Returns when the store has a note that is written now, and so should have every write before it. */
  async catchUp(): Promise<void> {
    await this.awaitStored(await this.addNote(`${this.name} later`, ""));
  }

  async awaitStored(id: string): Promise<void> {
    const isMissing = (library: Library): true | undefined => {
      const note = noteWithId(library, id);
      return note && library.contentOf(note).state === "whole" ? undefined : true;
    };
    if (!await this.watch(HINT_AFTER_MS, isMissing)) return;
    console.log(`Waiting for Notes to save, which can take 20 minutes. To go on sooner, ${HOW_TO_SAVE}.`);
    if (!await this.watch(SAVE_MS, isMissing)) return;
    throw new ToolError(
      "unavailable",
      `Notes is not saving its notes, so nothing can be checked. First ${HOW_TO_SAVE}, then try again.`,
    );
  }

  /** Looks at the store until `problemIn` finds none, or the time is up. Returns the last problem. */
  watch<T>(ms: number, problemIn: (library: Library) => T | undefined): Promise<T | undefined> {
    return poll(ms, () => this.stored(problemIn), this.interrupted);
  }

  async stored<T>(look: (library: Library) => T): Promise<T> {
    using call = this.startCall();
    return await this.#reader.read(call, ({ library }) => Promise.resolve(look(library)));
  }

  /** Runs a write of the shortcut under the lock, and makes the next script wait for it. */
  locked<T>(call: Call, write: () => Promise<T>): Promise<T> {
    return writeLock(this.options.notesDir).run(call, (folder) => new CoolDown(folder).after(write));
  }

  /** Trashes the scratch notes, those of a run that was killed too, and deletes their folders if empty. */
  async clear(): Promise<void> {
    // An interruption does not stop this.
    const startCall = (): Call & Disposable => this.startCall(new AbortController().signal);
    const isScratch = ({ name }: { name: string }): boolean => SCRATCH_NAME.test(name);
    using call = startCall();
    const { live, folders } = await this.#notes.read(call, ({ library }) => Promise.resolve(library));
    for (const note of live.filter(isScratch)) {
      using call = startCall();
      await this.#notes.write(call, (context) => moveOne(context, note, { identifier: note.name }));
    }
    for (const { id, name } of folders.all.filter(isScratch)) {
      using call = startCall();
      await this.#notes.write(call, async (context) => {
        const written = await deleteFolder(context, { identifier: id });
        if (written.steps) return written;
        throw new ToolError("conflict", `The folder "${name}" holds something that setup did not make.`);
      });
    }
  }

  startCall(cancelled: AbortSignal = this.interrupted): Call & Disposable {
    return startCall({ now: this.host.now(), limitMs: this.host.limitMs, cancelled });
  }

  [Symbol.dispose](): void {
    this.#notes.close();
    this.#reader.close();
    this.#historyFolder[Symbol.dispose]();
  }

  async #make(write: (context: WriteContext) => Promise<Written>): Promise<string> {
    using call = this.startCall();
    return withId.parse(await this.#notes.write(call, write)).id;
  }
}
