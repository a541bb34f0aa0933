import type { Confirmation } from "../../common/bulk.ts";
import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import type { Osascript } from "../../system/osascript.ts";
import { SharedQueue } from "../../system/shared_queue.ts";
import type { Content, Note } from "../model.ts";
import type { Revisions } from "../revisions.ts";
import type { NoteFilter } from "../selection.ts";
import type { Session } from "../session.ts";
import type { Sessions } from "../sessions.ts";
import { moveWhere, trashWhere } from "./bulk_move.ts";
import { createNote, type CreateRequest } from "./create.ts";
import { deleteFolder } from "./delete_folder.ts";
import { createFolder, renameFolder } from "./folders.ts";
import { moveNote, restoreNote, trashNote } from "./move.ts";
import { NotesApp } from "./notes_app.ts";
import { readInApp } from "./read_in_app.ts";
import { updateNote } from "./update.ts";
import type { UpdateRequest } from "./update_request.ts";
import type { Write } from "./write.ts";

/**
 * The write tools. Each waits its turn whole (read, build, write), among those of all servers, so none
 * builds on what another replaces.
 */
export class Writer {
  readonly app: NotesApp;
  readonly #queue: SharedQueue;

  constructor(
    osascript: Osascript,
    private readonly sessions: Sessions,
    private readonly revisions: Revisions,
    dataDir: string,
  ) {
    this.#queue = new SharedQueue(dataDir, "notes");
    this.app = new NotesApp(osascript);
  }

  create(request: CreateRequest, call: Call): Promise<Reply> {
    return this.#queue.run(call, () => {
      const open = (isForWrite: boolean) => isForWrite ? this.#openFresh(call) : this.sessions.open(call);
      return createNote(this.#parts(call), open, request);
    });
  }

  update(request: UpdateRequest, call: Call): Promise<Reply> {
    return this.#inTurn(call, (write) => updateNote(write, request));
  }

  move(identifier: string, folder: string, call: Call): Promise<Reply> {
    return this.#inTurn(call, (write) => moveNote(write, identifier, folder));
  }

  trash(identifier: string, call: Call): Promise<Reply> {
    return this.#inTurn(call, (write) => trashNote(write, identifier));
  }

  restore(identifier: string, folder: string | undefined, call: Call): Promise<Reply> {
    return this.#inTurn(call, (write) => restoreNote(write, identifier, folder));
  }

  trashWhere(request: NoteFilter & Confirmation, call: Call): Promise<Reply> {
    return this.#inTurn(call, (write) => trashWhere(write, request));
  }

  moveWhere(request: NoteFilter & Confirmation, folder: string, call: Call): Promise<Reply> {
    return this.#inTurn(call, (write) => moveWhere(write, request, folder));
  }

  createFolder(path: string, call: Call): Promise<Reply> {
    return this.#inTurn(call, (write) => createFolder(write, path));
  }

  renameFolder(identifier: string, name: string, call: Call): Promise<Reply> {
    return this.#inTurn(call, (write) => renameFolder(write, identifier, name));
  }

  deleteFolder(identifier: string, asked: Confirmation, call: Call): Promise<Reply> {
    return this.#inTurn(call, (write) => deleteFolder(write, identifier, asked));
  }

  readInApp(note: Note, call: Call): Promise<Content> {
    return readInApp(this.app, note, call);
  }

  #inTurn(call: Call, work: (write: Write) => Promise<Reply>): Promise<Reply> {
    return this.#queue.run(call, async () => {
      const session = await this.#openFresh(call);
      const after = () => this.sessions.open(call).catch(() => this.sessions.on(session.library.store, call));
      return await work({ ...this.#parts(call), session, after });
    });
  }

  #parts(call: Call): Omit<Write, "session" | "after"> {
    return { app: this.app, pending: this.sessions.pending, revisions: this.revisions, call };
  }

  async #openFresh(call: Call): Promise<Session> {
    const session = await this.sessions.open(call);
    if (!session.isStale) return session;
    throw new ToolError(
      "unavailable",
      "The Notes store is changing too fast to copy, as during a sync. Nothing was written; try again in a moment.",
    );
  }
}
