import { appleEventError } from "../osascript/specifier.ts";
import { paragraphsOf } from "./content.ts";
import { importHtml } from "./html_import.ts";

const FAILED = -10000;

/** What a running Notes.app does to its library, for a script or for the user. */
export class NotesApp {
  trashedSinceLaunch = new Set();
  deletedSinceLaunch = new Set();
  textSize;
  isRunning;
  selection = [];

  constructor(public library, public options) {
    this.textSize = options.textSize;
    this.isRunning = options.running;
  }

  restart() {
    this.trashedSinceLaunch.clear();
    this.deletedSinceLaunch.clear();
    this.selection = [];
  }

  liveNotes() {
    const notes = this.library.notes.filter(({ marked, ghost }) => !marked && !ghost);
    return this.options.newestFirst ? notes.sort((a, b) => b.modified - a.modified) : notes;
  }

  notesIn(folder) {
    return this.liveNotes().filter((note) => note.folder === folder.pk);
  }

  shownIn(folder) {
    if (!folder.smart) return this.notesIn(folder);
    const isShown = (note) => note.account === folder.account && this.library.folderOf(note).role !== "trash";
    return this.options.smartFoldersList ? this.liveNotes().filter(isShown) : [];
  }

  /** The account's flat list: nested folders, smart folders and the trash look like any other. */
  foldersOf(account) {
    const isHidden = (folder) =>
      this.options.hidesEmptyTrash && folder.role === "trash" && this.notesIn(folder).length === 0;
    return this.library.foldersOf(account).filter((folder) => !folder.marked && !isHidden(folder));
  }

  /** A deleted folder stays in this list until Notes restarts. */
  childrenOf({ pk }) {
    return this.library.folders.filter((child) =>
      child.parent === pk && (!child.marked || this.deletedSinceLaunch.has(child))
    );
  }

  isShared(record) {
    const folder = "folder" in record ? this.library.folderOf(record) : record;
    return [record, ...this.library.ancestry(folder)].some(({ shared }) => shared);
  }

  linesOf(html) {
    const lines = importHtml(html, { textSize: this.textSize, version: this.library.version });
    return this.options.finalNewline ? [...lines, ""] : lines;
  }

  /** In a smart folder this succeeds, and no folder shows the note. */
  createNote(folder, lines) {
    if (folder.role === "trash") throw appleEventError(FAILED);
    return this.library.addNote({ folder: folder.id, lines }, this.options.now());
  }

  setLines(note, lines) {
    if (note.locked) throw appleEventError(FAILED);
    this.setParagraphs(note, paragraphsOf(lines, this.library.newUuid));
  }

  setParagraphs(note, paragraphs) {
    for (const key of ["name", "data", "runs", "compression", "notDownloaded", "noBodyRow"]) delete note[key];
    Object.assign(note, { paragraphs, modified: this.options.now() });
  }

  move(note, folder) {
    if (note.folder === folder.pk) throw appleEventError(-1728);
    if (note.account !== folder.account) throw appleEventError(FAILED);
    const to = folder.smart ? this.#trashOf(note) : folder;
    Object.assign(note, { folder: to.pk, filed: this.options.now() });
    if (to.role === "trash") this.trashedSinceLaunch.add(note);
    else this.trashedSinceLaunch.delete(note);
  }

  /** For good, if the note is in the trash already or its account has none. */
  deleteNote(note) {
    const trash = this.#trashOf(note);
    if (trash && note.folder !== trash.pk) this.move(note, trash);
    else this.erase(note);
  }

  erase(note) {
    Object.assign(note, { marked: true, formerParagraphs: note.paragraphs, paragraphs: [] });
  }

  /** Locking makes a new row, and marks the old one. */
  lock(note) {
    const { paragraphs, folder, created, pinned, key } = note;
    const locked = Object.assign(this.createNote(this.library.folderOf(note), []), {
      paragraphs,
      folder,
      created,
      pinned,
      key,
    });
    this.erase(note);
    delete note.key;
    return Object.assign(locked, { locked: true });
  }

  createFolder(account, parent, name) {
    if (parent?.smart || parent?.role === "trash") throw appleEventError(FAILED);
    return this.library.addFolder(account, { name, parent: parent?.pk });
  }

  renameFolder(folder, name) {
    if (folder.role) throw appleEventError(FAILED);
    folder.name = name;
  }

  /** Reports differ on what becomes of the contents, so the worst happens: they are gone for good. */
  deleteFolder(folder) {
    if (folder.role) throw appleEventError(FAILED);
    if (this.isShared(folder)) return;
    for (
      const inner of this.library.folders.filter((other) => this.library.ancestry(other).includes(folder))
    ) {
      this.notesIn(inner).forEach((note) => this.erase(note));
      if (!inner.marked) this.deletedSinceLaunch.add(inner);
      inner.marked = true;
    }
  }

  #trashOf(note) {
    return this.library.builtIn(this.library.accountOf(note), "trash");
  }
}
