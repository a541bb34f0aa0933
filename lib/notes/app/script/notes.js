/** @import { AppFolder, AppNote } from "../jxa.ts" */
/** @import { Body, Expected, Moved, NoteState, Place, Refusal } from "../protocol.ts" */
import { app, Refused } from "./access.js";
import { Guards } from "./guards.js";
import { addsSize, says } from "./text.js";

export class Notes extends Guards {
  /** @param {string} id @returns {unknown} */
  read(id) {
    const note = this.note(id);
    if (note.passwordProtected()) throw new Refused("locked");
    // One picture can take 100 MB here.
    return { html: note.body().replace(/src="data:[^"]*"/g, 'src=""'), plaintext: note.plaintext() };
  }

  /** @param {Place & { id: string }} place @returns {Refusal | { note: NoteState, locked: boolean, shared: boolean }} */
  stateIfAny(place) {
    try {
      const note = this.note(place.id);
      return { note: this.stateOf(note, place), locked: note.passwordProtected(), shared: note.shared() };
    } catch (error) {
      if (error instanceof Refused) return error.refusal;
      throw error;
    }
  }

  /** @param {Body} body @param {string} [folderId] @returns {unknown} */
  create(body, folderId) {
    const account = folderId ? this.accountWith(folderId) : app.defaultAccount();
    const folder = folderId ? this.folder(folderId) : account.defaultFolder();
    const homeId = folder.id();
    if (this.isHidden(homeId)) throw new Refused("default_hidden");
    const place = { folderId: homeId, folderName: folder.name(), accountName: account.name() };
    return { note: this.stateOf(this.make(body, folder), { homeId }), ...place };
  }

  /** @param {Expected} expected @param {Body} body @param {Body} [keepCopy] @returns {unknown} */
  rewrite(expected, body, keepCopy) {
    const note = this.editable(expected);
    const copy = keepCopy && this.makeCopy(note, expected, keepCopy);
    try {
      if (copy) {
        this.trashCopy(copy, expected, keepCopy);
        this.editable(expected);
      }
      const before = note.body();
      let accepted = false;
      const write = () => {
        note.body = body.html;
        accepted = true;
      };
      // A new link target leaves no trace in `body`.
      this.change(write, () => note.body() !== before || (accepted && says(note, body)));
      return { note: this.stateOf(note, expected), copy, addsSize: addsSize(note) };
    } catch (error) {
      if (!copy) throw error;
      return { ...(error instanceof Refused ? error : new Refused("unconfirmed")).refusal, copy };
    }
  }

  /** @param {AppNote} note @param {Expected} expected @param {Body} body @returns {NoteState} */
  makeCopy(note, expected, body) {
    if (!expected.trashId) throw new Refused("no_trash");
    const besideId = this.placeOf(note, expected);
    // Beside the note only if need be: in a shared folder the copy would reach other people.
    let folder = this.accountWith(besideId).defaultFolder();
    if (this.hidden && this.isHidden(folder.id())) {
      folder = this.folder(besideId);
      if (note.shared() || folder.shared()) throw new Refused("no_place_for_copy");
    }
    const homeId = folder.id();
    return { ...this.stateOf(this.make(body, folder), { homeId }), folderId: homeId };
  }

  /** Notes in `copy` where it ends up. @param {NoteState} copy @param {Place} place @param {Body} body @returns {void} */
  trashCopy(copy, { trashId }, body) {
    const note = app.notes.byId(copy.id);
    const step = this.step(() => this.trash(note, { homeId: copy.folderId, trashId }));
    if (!("outcome" in step) || "errorNumber" in step) throw new Refused("copy_not_trashed");
    copy.folderId = trashId;
    if (!says(note, body)) throw new Refused("copy_differs");
    if (body.keepsSize && addsSize(note)) throw new Refused("adds_size");
  }

  /** @param {Expected} expected @param {Body} body @returns {unknown} */
  supersede(expected, body) {
    const original = this.editable(expected);
    if (original.shared()) throw new Refused("shared");
    if (!expected.trashId) throw new Refused("no_trash");
    const homeId = this.placeOf(original, expected);
    const note = this.stateOf(this.make(body, this.folder(homeId)), { homeId });
    return { note, original: this.step(() => this.trash(this.editable(expected), expected)) };
  }

  /** @param {Expected[]} notes @param {string} [to] @param {boolean} [restoring] @returns {unknown} */
  moveAll(notes, to, restoring) {
    const destination = to ? this.folder(to) : undefined;
    /** @type {Record<string, Moved>} */
    const moved = {};
    const { steps } = this.batch(notes, (expected) => {
      const note = this.note(expected.id);
      this.requireSameName(note, expected);
      const from = this.placeOf(note, expected, to);
      const modifiedBefore = note.modificationDate().getTime();
      /** @param {boolean} hasMoved @returns {boolean} */
      const report = (hasMoved) => {
        moved[expected.id] = { from, modifiedBefore, note: this.readBack(note) };
        return hasMoved;
      };
      if (from === (to || expected.trashId)) return report(false);
      if ((from === expected.trashId) !== Boolean(restoring)) {
        throw new Refused(restoring ? "not_trashed" : "trashed", { note: this.stateOf(note, expected) });
      }
      this.requireUnchanged(note, expected);
      const place = { homeId: from, trashId: expected.trashId };
      if (!destination) return report(this.trash(note, place));
      this.change(() => app.move(note, { to: destination }), () => this.placeOf(note, place, to) === to);
      return report(true);
    });
    return { steps, moved };
  }

  /** Nothing if that fails: the change itself is known by then. @param {AppNote} note @returns {NoteState | undefined} */
  readBack(note) {
    try {
      return this.stateOf(note);
    } catch {
      return undefined;
    }
  }

  /**
   * Deleting a note that is in the trash erases it for good, and another program may get there between
   * our look and our command. Moving it there is safe however often it is done, so that is tried first.
   * @param {AppNote} note @param {Place} place @returns {boolean} Whether there was anything to do.
   */
  trash(note, place) {
    const { trashId } = place;
    if (!trashId) throw new Refused("no_trash");
    const homeId = this.placeOf(note, place);
    if (homeId === trashId) return false;
    const { folders } = this.accountWith(homeId);
    const isTrashed = () => this.placeOf(note, { homeId, trashId }) === trashId;
    if (folders.id().includes(trashId)) {
      try {
        this.change(() => app.move(note, { to: folders.byId(trashId) }), isTrashed);
        return true;
      } catch (error) {
        const isUnclear = error instanceof Refused
          ? error.refusal.refused !== "no_effect"
          : this.isSilence(error);
        // Someone else's note, once deleted, need not reach this user's trash.
        if (isUnclear || note.shared()) throw error;
      }
    }
    if (!isTrashed()) this.change(() => app.delete(note), isTrashed);
    return true;
  }

  /** @param {Body} body @param {AppFolder} folder @returns {AppNote} */
  make(body, folder) {
    // With a name as well, the title would show twice.
    const made = app.Note({ body: body.html });
    this.send(() => folder.notes.push(made));
    return app.notes.byId(made.id());
  }
}
