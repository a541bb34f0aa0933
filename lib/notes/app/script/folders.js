/** @import { AppAccount } from "../jxa.ts" */
/** @import { FolderContents, FolderTarget, NewPath } from "../protocol.ts" */
import { Access, app, Refused } from "./access.js";
import { looseName } from "./text.js";

export class Folders extends Access {
  /** @param {NewPath} path @returns {unknown} */
  createFolders({ names, storedIds, besideId }) {
    const account = besideId ? this.accountWith(besideId) : app.defaultAccount();
    const defaultFolderId = account.defaultFolder().id();
    const existing = account.folders.id();
    const stored = storedIds.filter((id) => existing.includes(id)).map((id) => this.folderState(id));
    /** @type {string | undefined} */
    let parentId;
    const folders = names.map((name, depth) => {
      const found = this.childNamed(account, parentId, name, storedIds[depth]);
      if (found && this.isHidden(found)) throw new Refused("name_taken");
      if (found) parentId = found;
      else {
        const made = app.Folder({ name });
        const siblings = parentId ? account.folders.byId(parentId).folders : account.folders;
        this.send(() => siblings.push(made));
        parentId = made.id();
      }
      return { id: parentId, name: account.folders.byId(parentId).name() };
    });
    return { folders, stored, defaultFolderId, created: this.commandsSent };
  }

  /**
   * @param {AppAccount} account @param {string | undefined} parentId @param {string} name
   * @param {string} [likelyId] @returns {string | undefined}
   */
  childNamed({ folders }, parentId, name, likelyId) {
    const [ids, names] = [folders.id(), folders.name()];
    const named = ids.filter((_, index) => looseName(names[index] || "") === looseName(name));
    if (named.length === 0) return undefined;
    /** @param {string} id @returns {string[]} */
    const childrenOf = (id) => this.attempt(() => folders.byId(id).folders.id()) || [];
    /** @param {string[]} found @returns {string | undefined} */
    const best = (found) => found.find((id) => id === likelyId) || found[0];
    if (parentId) return best(folders.byId(parentId).folders.id().filter((id) => named.includes(id)));
    // The account's list is flat, so a folder is at the top only if no other holds it. That is slow to ask.
    if (likelyId && named.includes(likelyId)) return likelyId;
    const nested = ids.flatMap(childrenOf);
    return named.find((id) => !nested.includes(id));
  }

  /** @param {string} id @param {string} name @param {string} [parentId] @returns {unknown} */
  renameFolder(id, name, parentId) {
    const folder = this.folder(id);
    if (this.hidden && this.holdsHidden(id)) throw new Refused("holds_hidden");
    const twinId = this.childNamed(this.accountWith(id), parentId, name, id);
    if (twinId && twinId !== id) throw new Refused("name_taken");
    const before = folder.name();
    if (before !== name) this.change(() => folder.name = name, () => folder.name() !== before);
    return { folder: this.folderState(id), formerName: before };
  }

  /** @param {string} id @returns {boolean} */
  holdsHidden(id) {
    const existing = this.accountWith(id).folders.id();
    const children = this.attempt(() => this.folder(id).folders.id()) || [];
    return children.some((child) =>
      existing.includes(child) && (this.isHidden(child) || this.holdsHidden(child))
    );
  }

  /** @param {FolderTarget[]} folders @param {FolderContents} [allowed] @returns {unknown} */
  deleteFolders(folders, allowed) {
    const known = new Set(allowed ? [...allowed.noteIds, ...allowed.folderIds] : []);
    return this.batch(folders, ({ id, isSmart }) => {
      const account = this.accountWith(id);
      const folder = this.folder(id);
      if (folder.shared()) throw new Refused("shared");
      // A deleted folder lingers among its parent's, but not among the account's.
      const existing = account.folders.id();
      const held = isSmart
        ? []
        : [...folder.notes.id(), ...folder.folders.id().filter((child) => existing.includes(child))];
      if (held.some((item) => !known.has(item))) throw new Refused("not_empty");
      if (!allowed) this.change(() => app.delete(folder), () => !account.folders.id().includes(id));
      return !allowed;
    });
  }
}
