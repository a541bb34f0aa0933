/** @import { AppAccount, NotesApplication } from "../jxa.ts" */
/** @import { HiddenFolders } from "../protocol.ts" */
import { looseName } from "./text.js";

/** What is hidden as Notes.app has it now: the store may lack a move, a new name or a new folder. */
export class Hidden {
  /** @param {NotesApplication} notesApp @param {HiddenFolders} given */
  constructor(notesApp, given) {
    this.given = given;
    /** By the id of a folder. @type {Map<string, AppAccount>} */
    this.accounts = new Map();
    /** By the id of a note, that of its folder. @type {Map<string, string> | undefined} */
    this.homes = undefined;
    for (const account of notesApp.accounts()) this.findIn(account);
  }

  /** @param {string} id @returns {boolean} */
  hasFolder(id) {
    return this.accounts.has(id);
  }

  /** The folders are asked, since a note does not always tell its own. @param {string} noteId @returns {string | undefined} */
  folderWith(noteId) {
    if (!this.homes) {
      const homes = new Map();
      for (const [id, { folders }] of this.accounts) {
        if (!this.given.smartIds.includes(id)) {
          for (const held of folders.byId(id).notes.id()) homes.set(held, id);
        }
      }
      this.homes = homes;
    }
    return this.homes.get(noteId);
  }

  /** @param {AppAccount} account @returns {void} */
  findIn(account) {
    const { given } = this;
    const [ids, names] = [account.folders.id(), account.folders.name()];
    const wanted = given.names.map(looseName);
    const tops = ids.filter((id, index) =>
      given.ids.includes(id) || (wanted.includes(looseName(names[index] || "")) && !given.except.includes(id))
    );
    for (const id of tops) this.addTree(account, id, ids);
  }

  /** @param {AppAccount} account @param {string} id @param {string[]} existing @returns {void} */
  addTree(account, id, existing) {
    // A deleted folder lingers among its parent's.
    if (this.hasFolder(id) || !existing.includes(id)) return;
    this.accounts.set(id, account);
    if (this.given.smartIds.includes(id)) return;
    for (const child of account.folders.byId(id).folders.id()) this.addTree(account, child, existing);
  }
}
