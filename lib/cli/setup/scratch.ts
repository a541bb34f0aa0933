import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Call, startCall } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import { History } from "../../history/history.ts";
import { ICLOUD_DEFAULT_FOLDER } from "../../notes/app/shortcut/workflow.ts";
import type { WriteContext } from "../../notes/context.ts";
import type { Library } from "../../notes/library/library.ts";
import { noteWithId } from "../../notes/library/lookup.ts";
import { Notes, writeLock } from "../../notes/notes.ts";
import { createNote } from "../../notes/write/create.ts";
import { deleteFolder } from "../../notes/write/delete_folder.ts";
import { makePath } from "../../notes/write/folders.ts";
import { moveOne } from "../../notes/write/move.ts";
import type { Written } from "../../notes/written.ts";
import { scratchFolder } from "../../system/scratch.ts";
import { type Host, notesAppOf } from "../app.ts";
import type { Options } from "../options.ts";

/** How long `setup` waits, in milliseconds. */
export const PATIENCE = {
  /** For Notes to save a note to the store, or to find a new one. */
  lag: 180_000,
  /** For the user to answer a prompt that outlived its run. */
  consent: 20_000,
  /** For a write to show in a store that is not behind. */
  settle: 5_000,
};
export type Patience = typeof PATIENCE;

const POLL_MS = 250;
/** Of any run. The `#` is there if Notes took a title's Markdown for text. */
const SCRATCH_NAME = /^(# )?Notes MCP setup [\da-f]{12}( new| text| later)?$/;
const withId = z.object({ id: z.string() });

/** The folder and the notes that `setup` works on. */
export class Scratch implements Disposable {
  /** Plain words, which Notes' search is known to match. */
  readonly name: string = `Notes MCP setup ${crypto.randomUUID().slice(-12)}`;
  /** These writes are kept out of the user's history, where `undo` would find them. */
  readonly #historyFolder = scratchFolder();
  readonly #notes: Notes;
  /** It writes nothing, and so shows only what the store really holds. */
  readonly #witness: Notes;
  #folderId?: string;

  constructor(
    private readonly options: Options,
    private readonly host: Host,
    readonly interrupted: AbortSignal,
    readonly patience: Patience,
  ) {
    const history = new History(this.#historyFolder.path, false);
    const settings = {
      storeDir: options.notesDir,
      dataDir: options.dataDir,
      excludeFolders: options.excludeFolders,
      history,
    };
    this.#notes = new Notes({ ...settings, osascript: notesAppOf(options, host) });
    this.#witness = new Notes(settings);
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

  /** Returns when the store has a note that is written now, and so should have every write before it. */
  async catchUp(): Promise<void> {
    await this.awaitStored(await this.addNote(`${this.name} later`, ""));
  }

  async awaitStored(id: string): Promise<void> {
    const problem = await this.watch(this.patience.lag, (library) => {
      const note = noteWithId(library, id);
      return note && library.contentOf(note).state === "whole" ? undefined : "Notes is not saving its notes";
    });
    if (!problem) return;
    throw new ToolError(
      "unavailable",
      `${problem}, so nothing can be checked. Restart Notes, then run setup again.`,
    );
  }

  /** Looks at the store until `problemIn` finds none, or the time is up. Returns the last problem. */
  async watch(ms: number, problemIn: (library: Library) => string | undefined): Promise<string | undefined> {
    for (const endsAt = performance.now() + ms;; await this.pause(POLL_MS)) {
      const problem = await this.stored(problemIn);
      if (!problem || performance.now() > endsAt) return problem;
    }
  }

  async stored<T>(look: (library: Library) => T): Promise<T> {
    using call = this.startCall();
    return await this.#witness.read(call, ({ library }) => Promise.resolve(look(library)));
  }

  locked<T>(call: Call, write: () => Promise<T>): Promise<T> {
    return writeLock(this.options.notesDir).run(call, write);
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
        if (written.changes.length > 0) return written;
        throw new ToolError("conflict", `The folder "${name}" holds something that setup did not make.`);
      });
    }
  }

  startCall(cancelled: AbortSignal = this.interrupted): Call & Disposable {
    return startCall({ now: this.host.now(), limitMs: this.host.limitMs, cancelled });
  }

  /** Throws on an interruption. */
  pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.interrupted });
  }

  [Symbol.dispose](): void {
    this.#notes.close();
    this.#witness.close();
    this.#historyFolder[Symbol.dispose]();
  }

  async #make(write: (context: WriteContext) => Promise<Written>): Promise<string> {
    using call = this.startCall();
    return withId.parse(await this.#notes.write(call, write)).id;
  }
}
