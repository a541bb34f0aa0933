/** @import { AppNote } from "../jxa.ts" */
/** @import { Expected, ExpectedFolder } from "../protocol.ts" */
import { Access, Refused } from "./access.js";
import { hasCells, isSameTitle, looseName, secondOf } from "./text.js";

/** Refuses whatever is not as the server believes it to be. */
export class Guards extends Access {
  /** @param {Expected} expected @returns {AppNote} */
  editable(expected) {
    const note = this.note(expected.id);
    if (note.passwordProtected()) throw new Refused("locked");
    if (this.placeOf(note, expected) === expected.trashId) throw new Refused("trashed");
    this.requireUnchanged(note, expected);
    this.requireSameName(note, expected);
    if (expected.isPrivate && note.shared()) throw new Refused("now_shared");
    return note;
  }

  /** @param {AppNote} note @param {Expected} expected @returns {void} */
  requireUnchanged(note, expected) {
    const { folderId, modifiedAt, text, cells } = expected;
    // Scripts see whole seconds.
    const isEdited =
      (modifiedAt !== undefined && secondOf(note.modificationDate().getTime()) !== secondOf(modifiedAt)) ||
      (text !== undefined && note.plaintext().replace(/\s/g, "") !== text) ||
      (cells !== undefined && !hasCells(note, cells));
    if (isEdited) throw this.differs("edited", note, expected);
    if (folderId && this.placeOf(note, expected) !== folderId) {
      throw this.differs("moved", note, expected);
    }
    if (!this.stillMatches(note, expected)) throw new Refused("unmatched");
  }

  /** @param {AppNote} note @param {Expected} expected @returns {boolean} */
  stillMatches(note, { sharing, reliesOn = [] }) {
    const isShared = sharing && (note.shared() || sharing.folderIds.some((id) => this.folder(id).shared()));
    if (sharing && isShared !== sharing.isShared) return false;
    try {
      for (const other of reliesOn) this.editable(other);
      return true;
    } catch (error) {
      if (error instanceof Refused) return false;
      throw error;
    }
  }

  /** @param {AppNote} note @param {Expected} expected @returns {void} */
  requireSameName(note, expected) {
    if (expected.name === undefined || isSameTitle(note.name(), expected.name)) return;
    throw this.differs("renamed", note, expected);
  }

  /** @param {"edited" | "moved" | "renamed"} how @param {AppNote} note @param {Expected} expected @returns {Refused} */
  differs(how, note, expected) {
    const state = this.stateOf(note, expected);
    // It may have reached the trash by way of a hidden folder.
    if (this.hidden && state.folderId === expected.trashId) return new Refused("moved");
    return new Refused(how, { note: state });
  }

  /** @param {ExpectedFolder} expected @returns {void} */
  requireSameFolder({ id, name, parentId, isPrivate }) {
    const folder = this.folderState(id);
    if (isPrivate && this.folder(id).shared()) throw new Refused("now_shared");
    const isSame = (name === undefined || looseName(folder.name) === looseName(name)) &&
      (parentId === undefined || this.folder(parentId).folders.id().includes(id));
    if (!isSame) throw new Refused("folder_changed", { folder });
  }
}
