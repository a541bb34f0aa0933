// The script that only reads. It asks by column: an event for each note would take minutes in a large library.

/** @import { ScriptRun } from "../../../system/script_run.ts" */
/** @import { HiddenFolders } from "../protocol.ts" */
/** @import { Batch, ListedAccount, ListedNote, NoteColumns, FolderContents, Question } from "./protocol.ts" */
/** @import { ReadApplication, ReadFolder, UnsavedAnswer } from "./protocol.ts" */
import { Hidden } from "../script/hidden.js";

/** @type {ReadApplication} */
const notesApp = Application("com.apple.Notes");

// A long reading is split into runs of about this length, so that it shows progress and other scripts get a turn.
const SLICE_MS = 10000;
const TRIES = 3;
const BULK_READ_FAILED = -1741;
// Notes did answer, so asking in another way may work.
const FAILED_READS = [BULK_READ_FAILED, -1728, -1719, -1700, -10000];

/** @param {Question} question @param {ScriptRun} run @returns {unknown} */
export function handle(question, run) {
  // Unlike any event, this does not start the app.
  if (question.ifRunning && !notesApp.running()) return null;
  const reading = new Reading(run);
  switch (question.op) {
    case "ping":
      return notesApp.accounts.id().length;
    case "selection":
      return notesApp.selection().map((note) => note.id());
    case "unsaved":
      return reading.unsaved(question.lockedIds, question.hidden);
    case "catalog":
      return reading.catalog(question.mailOnly, question.placed);
    case "texts":
      return reading.texts(question.batches);
  }
}

/** @param {string} accountId @returns {boolean} */
function isMailAccount(accountId) {
  return !accountId.includes("/ICAccount/");
}

class Reading {
  /** @param {ScriptRun} run */
  constructor(run) {
    this.run = run;
    this.endsAt = Date.now() + SLICE_MS;
  }

  /** @param {string[]} [knownIds] @param {HiddenFolders} [given] @returns {UnsavedAnswer} */
  unsaved(knownIds, given) {
    /** @type {UnsavedAnswer["hidden"]} */
    const hidden = {};
    if (given) {
      for (const [id, { folders }] of new Hidden(Application("com.apple.Notes"), given).accounts) {
        hidden[id] = given.smartIds.includes(id) ? [] : folders.byId(id).notes.id();
      }
    }
    const { notes } = notesApp;
    const { counts, allIds, locked } = this.retried(() => {
      const flags = notes.passwordProtected();
      const counts = { noteCount: flags.length, lockedCount: flags.filter(Boolean).length };
      if (!knownIds || counts.lockedCount === 0) return { counts, allIds: [], locked: [] };
      const allIds = notes.id();
      const isPaired = allIds.length === flags.length && String(notes.passwordProtected()) === String(flags);
      return isPaired && { counts, allIds, locked: allIds.filter((_, index) => flags[index]) };
    });
    const known = new Set(knownIds);
    const lockedIds = locked.filter((id) => !known.has(id));
    const hasMail = notesApp.accounts.id().some(isMailAccount);
    return { ...counts, lockedIds, allIds: lockedIds.length > 0 ? allIds : undefined, hidden, hasMail };
  }

  /**
   * A note does not tell its folder by column, so each folder is asked what it holds.
   * @param {boolean} mailOnly @param {FolderContents} earlier
   * @returns {{ accounts: ListedAccount[], placed: FolderContents, notes?: ListedNote[] }}
   */
  catalog(mailOnly, earlier) {
    /** @type {Map<string, ReadFolder>} */
    const folders = new Map();
    const accounts = notesApp.accounts().flatMap((account) => {
      const id = account.id();
      if (mailOnly && !isMailAccount(id)) return [];
      const rows = this.table(account.folders, (ids) => {
        const [names, shared] = [account.folders.name(), account.folders.shared()];
        return ids.map((id, index) => ({ id, name: names[index] || "", shared: Boolean(shared[index]) }));
      });
      for (const row of rows) folders.set(row.id, account.folders.byId(row.id));
      const defaultFolderId = this.attempt(() => account.defaultFolder().id());
      return [{ id, name: account.name(), defaultFolderId, folders: rows }];
    });
    /** @type {FolderContents} */
    const placed = {};
    for (const [id, folder] of folders) {
      placed[id] = earlier[id] ||
        this.retried(() => ({ noteIds: folder.notes.id(), childIds: folder.folders.id(), isSmart: false }));
      if (!earlier[id] && !this.hasTime()) return { accounts, placed };
    }
    const byFolder = () =>
      [...folders].flatMap(([id, folder]) => placed[id]?.noteIds.length ? this.listed(folder.notes) : []);
    const notes = (!mailOnly && this.attempt(() => this.listed(notesApp.notes))) || byFolder();
    this.settle(notes, folders, placed);
    return { accounts, placed, notes };
  }

  /**
   * A note that was moved while the folders were read is in none of them, or in two. So is one that a smart folder
   * shows: that folder still has it when asked again, but is not its container.
   * @param {ListedNote[]} notes @param {Map<string, ReadFolder>} folders @param {FolderContents} placed @returns {void}
   */
  settle(notes, folders, placed) {
    const holdersByNote = () => {
      /** @type {Map<string, string[]>} */
      const holders = new Map();
      for (const [folderId, { noteIds, isSmart }] of Object.entries(placed)) {
        for (const id of isSmart ? [] : noteIds) holders.set(id, [...holders.get(id) || [], folderId]);
      }
      return holders;
    };
    let holders = holdersByNote();
    for (const { id } of notes) {
      const found = holders.get(id) || [];
      if (found.length === 1 || !this.run.hasTime()) continue;
      const homeId = this.attempt(() => notesApp.notes.byId(id).container().id());
      for (const folderId of homeId ? new Set([...found, homeId]) : folders.keys()) {
        const [folder, held] = [folders.get(folderId), placed[folderId]];
        if (!folder || !held) continue;
        held.noteIds = folder.notes.id();
        if (homeId && folderId !== homeId && held.noteIds.includes(id)) held.isSmart = true;
      }
      holders = holdersByNote();
      // Every folder has now been read twice, and a third time would tell no more.
      if (!homeId) return;
    }
  }

  /** @param {NoteColumns} notes @returns {ListedNote[]} */
  listed(notes) {
    return this.table(notes, (ids) => {
      const [names, created, modified] = [notes.name(), notes.creationDate(), notes.modificationDate()];
      const [locked, shared] = [notes.passwordProtected(), notes.shared()];
      return ids.map((id, index) => ({
        id,
        name: names[index] || "",
        createdAt: created[index]?.getTime(),
        modifiedAt: modified[index]?.getTime(),
        locked: Boolean(locked[index]),
        shared: Boolean(shared[index]),
      }));
    });
  }

  /** @param {Batch[]} batches @returns {[string, string | null][]} */
  texts(batches) {
    /** @type {[string, string | null][]} */
    const texts = [];
    const accounts = new Map(notesApp.accounts().map((account) => [account.id(), account]));
    for (const { ids, column } of batches) {
      const notes = column === "all"
        ? notesApp.notes
        : column && accounts.get(column.accountId)?.folders.byId(column.folderId).notes;
      const rows = notes && this.attempt(() => this.textColumn(notes));
      // The server then asks folder by folder.
      if (!rows && column === "all") return texts;
      const known = new Map(rows);
      for (const id of ids) {
        texts.push([id, known.get(id) ?? this.attempt(() => this.textOf(id)) ?? null]);
        if (!known.has(id) && !this.hasTime()) return texts;
      }
      if (!this.hasTime()) break;
    }
    return texts;
  }

  /** A locked note may give its text while it is open in Notes. @param {NoteColumns} notes @returns {[string, string][]} */
  textColumn(notes) {
    return this.table(notes, (ids) => {
      const [texts, locked] = [notes.plaintext(), notes.passwordProtected()];
      return ids.map((id, index) => [id, (!locked[index] && texts[index]) || ""]);
    });
  }

  /** @param {string} id @returns {string} */
  textOf(id) {
    const note = notesApp.notes.byId(id);
    const text = note.plaintext();
    return note.passwordProtected() ? "" : text;
  }

  /**
   * Columns are paired by position, so they count only if the ids are the same before and after.
   * @template Row @param {{ id(): string[] }} elements @param {(ids: string[]) => Row[]} read @returns {Row[]}
   */
  table(elements, read) {
    return this.retried(() => {
      const ids = elements.id();
      const rows = read(ids);
      return String(elements.id()) === String(ids) && rows;
    });
  }

  /** @template T @param {() => T | false} read False if the library changed meanwhile. @returns {T} */
  retried(read) {
    for (let tries = 1; tries <= TRIES; tries++) {
      try {
        const result = read();
        if (result) return result;
      } catch (error) {
        if (this.run.errorNumber(error) !== BULK_READ_FAILED) throw error;
      }
    }
    throw { errorNumber: BULK_READ_FAILED };
  }

  /** @template T @param {() => T} read @returns {T | undefined} */
  attempt(read) {
    try {
      return read();
    } catch (error) {
      if (FAILED_READS.includes(this.run.errorNumber(error))) return undefined;
      throw error;
    }
  }

  /** @returns {boolean} */
  hasTime() {
    return this.run.hasTime() && Date.now() < this.endsAt;
  }
}
