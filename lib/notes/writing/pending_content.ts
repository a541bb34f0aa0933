import { toMarkdown } from "../document/to_markdown.ts";
import type { Content, Note } from "../model.ts";
import { editStamp } from "../revisions.ts";
import type { NotesStore } from "../store/store.ts";
import type { NoteState } from "./protocol.ts";

/** A body that Notes.app holds, and that the store may not have yet. */
export class PendingContent {
  /** The stamps of the writes before this one, which the store may still pass through. */
  readonly #earlier: string[];
  readonly #stamp: string;
  /** The stored note that the first of those writes started from; nothing for a new note. */
  readonly #original?: Note;

  constructor(readonly state: NoteState, readonly content: Content, before?: PendingContent | Note) {
    this.#stamp = editStamp(state.modifiedAt, state.plaintext);
    this.#earlier = before instanceof PendingContent ? [...before.#earlier, before.#stamp] : [];
    this.#original = before instanceof PendingContent ? before.#original : before;
  }

  /** Whether the store now shows this write, or a later edit. A synced edit can carry an older date. */
  isOver(stored: Note, store: NotesStore): boolean {
    if (stored.locked) return true;
    const original = this.#original;
    if (original?.bodyVersion === stored.bodyVersion && original.modifiedAt === stored.modifiedAt) {
      return false;
    }
    const content = store.contentOf(stored);
    const stamp = editStamp(stored.modifiedAt, content.text);
    if (!original && content.state === "not_downloaded") return false;
    if (!this.#earlier.includes(stamp)) return true;
    // An edit of a table cell within the second of our write has that write's stamp.
    if (this.content.state === "awaiting_store") return stamp === this.#stamp;
    // Two writes in one second that differ only in style have one stamp.
    return stamp === this.#stamp && toMarkdown(content.document) === toMarkdown(this.content.document);
  }

  over(note: Note): Note {
    return { ...note, name: this.state.name, modifiedAt: this.state.modifiedAt, pending: this.content };
  }
}
