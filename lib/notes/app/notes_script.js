// deno-lint-ignore-file no-unused-vars
// The one script that talks to Notes.app. JavaScriptCore runs it, so there are no modules.
// It checks its own preconditions and reads each change back, because the store can lag by minutes.

/** @import { AppAccount, AppFolder, AppNote, NotesApplication } from "./jxa.ts" */
/** @import { Body, Cells, Expected, ExpectedFolder, FolderContents, FolderTarget, Moved, NewPath, NoteState, Place, Refusal, Request, StepResult } from "./protocol.ts" */
/** @import { ScriptRun } from "../../system/script_run.ts" */

/** By name, this can bind to the Notes widget. @type {NotesApplication} */
const app = Application("com.apple.Notes");

const NO_SUCH_OBJECT = [-1728, -1719];
// These say nothing about an object: Notes was not reached, or is still at work.
const NO_ANSWER = [-1712, -1743, -1744, -10004, -600, -609];
const SHORTEST_CUT = 30;
/** Notes leaves the semicolon off `&amp` and `&quot`, so one that follows them may be the text's. @type {Record<string, string>} */
const ENTITIES = { amp: "&", quot: '"', lt: "<", gt: ">", nbsp: " ", apos: "'" };

class Refused {
  /** @param {Refusal["refused"]} refused @param {Omit<Refusal, "refused">} [details] */
  constructor(refused, details) {
    /** @type {Refusal} */
    this.refusal = { refused, ...details };
  }
}

/** @param {Request} request @param {ScriptRun} run @returns {unknown} */
function handle(request, run) {
  try {
    return new Operations(run).perform(request);
  } catch (error) {
    if (error instanceof Refused) return error.refusal;
    throw error;
  }
}

class Operations {
  /** @param {ScriptRun} run */
  constructor(run) {
    this.run = run;
    this.commandsSent = 0;
    /** By the id of a folder. @type {Map<string, AppAccount>} */
    this.accounts = new Map();
  }

  /** @param {Request} request @returns {unknown} */
  perform(request) {
    for (const expected of request.via || []) this.requireSameFolder(expected);
    switch (request.op) {
      case "ping":
        return app.accounts().length;
      case "accounts":
        return app.accounts().map((account) => ({ name: account.name(), folderIds: account.folders.id() }));
      case "read":
        return this.read(request.id);
      case "states":
        return request.notes.map((place) => this.stateIfAny(place));
      case "check":
        return { note: this.stateOf(this.editable(request.note), request.note) };
      case "create":
        return this.create(request.body, request.folderId);
      case "rewrite":
        return this.rewrite(request.note, request.body, request.keepCopy);
      case "supersede":
        return this.supersede(request.note, request.body);
      case "move":
        return this.moveAll(request.notes, request.to, request.restoring);
      case "createFolders":
        return this.createFolders(request);
      case "renameFolder":
        return this.renameFolder(request.id, request.name, request.parentId);
      case "deleteFolders":
        return this.deleteFolders(request.folders, request.allowed);
    }
  }

  /** @param {string} id @returns {unknown} */
  read(id) {
    const note = this.note(id);
    if (note.passwordProtected()) throw new Refused("locked");
    // One picture can take 100 MB here.
    return { html: note.body().replace(/src="data:[^"]*"/g, 'src=""'), plaintext: note.plaintext() };
  }

  /** @param {Body} body @param {string} [folderId] @returns {unknown} */
  create(body, folderId) {
    const account = folderId ? this.accountWith(folderId) : app.defaultAccount();
    const folder = folderId ? account.folders.byId(folderId) : account.defaultFolder();
    const homeId = folder.id();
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
      return { note: this.stateOf(note, expected), copy };
    } catch (error) {
      if (!copy) throw error;
      return { ...(error instanceof Refused ? error : new Refused("unconfirmed")).refusal, copy };
    }
  }

  /** @param {AppNote} note @param {Expected} expected @param {Body} body @returns {NoteState} */
  makeCopy(note, expected, body) {
    if (!expected.trashId) throw new Refused("no_trash");
    // Not beside the note: in a shared folder the copy would reach other people.
    const folder = this.accountWith(this.placeOf(note, expected)).defaultFolder();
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

  /** @param {Place & { id: string }} place @returns {Refusal | { note: NoteState, locked: boolean }} */
  stateIfAny(place) {
    try {
      const note = this.note(place.id);
      return { note: this.stateOf(note, place), locked: note.passwordProtected() };
    } catch (error) {
      if (error instanceof Refused) return error.refusal;
      throw error;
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
    const twinId = this.childNamed(this.accountWith(id), parentId, name, id);
    if (twinId && twinId !== id) throw new Refused("name_taken");
    const before = folder.name();
    if (before !== name) this.change(() => folder.name = name, () => folder.name() !== before);
    return { folder: this.folderState(id), formerName: before };
  }

  /** @param {FolderTarget[]} folders @param {FolderContents} [allowed] @returns {unknown} */
  deleteFolders(folders, allowed) {
    const known = new Set(allowed ? [...allowed.noteIds, ...allowed.folderIds] : []);
    return this.batch(folders, ({ id, isSmart }) => {
      const account = this.accountWith(id);
      const folder = account.folders.byId(id);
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

  /** @template T @param {T[]} items @param {(item: T) => boolean} work @returns {{ steps: StepResult[] }} */
  batch(items, work) {
    const steps = [];
    for (const item of items) {
      const step = this.step(() => work(item));
      steps.push(step);
      if (!this.run.hasTime() || ("errorNumber" in step && NO_ANSWER.includes(step.errorNumber))) break;
    }
    return { steps };
  }

  /** @param {() => boolean} work Returns whether there was anything to do. @returns {StepResult} */
  step(work) {
    const sentBefore = this.commandsSent;
    try {
      return { outcome: work() ? "done" : "already" };
    } catch (error) {
      if (error instanceof Refused) return error.refusal;
      const outcome = this.commandsSent > sentBefore ? "unknown" : "failed";
      return { outcome, errorNumber: this.run.errorNumber(error) };
    }
  }

  /**
   * Sends one command, once. Notes reports errors after succeeding, and success after doing nothing,
   * so only reading back counts.
   * @param {() => unknown} command @param {() => boolean} isDone @returns {void}
   */
  change(command, isDone) {
    const readBack = () => {
      try {
        return isDone();
      } catch (error) {
        throw error instanceof Refused ? new Refused("unconfirmed") : error;
      }
    };
    try {
      this.send(command);
    } catch (error) {
      if (this.isSilence(error) || !readBack()) throw error;
      return;
    }
    if (!readBack()) throw new Refused("no_effect");
  }

  /** @param {() => unknown} command @returns {void} */
  send(command) {
    this.run.changing();
    this.commandsSent++;
    command();
  }

  /** @param {Body} body @param {AppFolder} folder @returns {AppNote} */
  make(body, folder) {
    // With a name as well, the title would show twice.
    const made = app.Note({ body: body.html });
    this.send(() => folder.notes.push(made));
    return app.notes.byId(made.id());
  }

  /** @param {Expected} expected @returns {AppNote} */
  editable(expected) {
    const note = this.note(expected.id);
    if (note.passwordProtected()) throw new Refused("locked");
    if (this.placeOf(note, expected) === expected.trashId) throw new Refused("trashed");
    this.requireUnchanged(note, expected);
    this.requireSameName(note, expected);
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
    if (isEdited) throw new Refused("edited", { note: this.stateOf(note, expected) });
    if (folderId && this.placeOf(note, expected) !== folderId) {
      throw new Refused("moved", { note: this.stateOf(note, expected) });
    }
  }

  /** @param {AppNote} note @param {Expected} expected @returns {void} */
  requireSameName(note, expected) {
    if (expected.name === undefined || isSameTitle(note.name(), expected.name)) return;
    throw new Refused("renamed", { note: this.stateOf(note, expected) });
  }

  /** @param {ExpectedFolder} expected @returns {void} */
  requireSameFolder({ id, name, parentId }) {
    const folder = this.folderState(id);
    const isSame = (name === undefined || looseName(folder.name) === looseName(name)) &&
      (parentId === undefined || this.folder(parentId).folders.id().includes(id));
    if (!isSame) throw new Refused("folder_changed", { folder });
  }

  /** @param {string} id @returns {AppNote} */
  note(id) {
    const note = app.notes.byId(id);
    try {
      note.id();
    } catch (error) {
      // Notes also says this of notes that it has.
      const isGone = NO_SUCH_OBJECT.includes(this.run.errorNumber(error)) && !app.notes.id().includes(id);
      throw isGone ? new Refused("no_note") : error;
    }
    return note;
  }

  /** @param {string} id @returns {AppFolder} */
  folder(id) {
    return this.accountWith(id).folders.byId(id);
  }

  /** @param {string} id @returns {{ id: string, name: string }} */
  folderState(id) {
    return { id, name: this.folder(id).name() };
  }

  /** @param {string} folderId @returns {AppAccount} */
  accountWith(folderId) {
    const account = this.accounts.get(folderId) ||
      app.accounts().find((candidate) => candidate.folders.id().includes(folderId));
    if (!account) throw new Refused("no_folder");
    this.accounts.set(folderId, account);
    return account;
  }

  /**
   * The id of a note's folder, which may be the trash.
   * @param {AppNote} note @param {Place} place @param {string} [otherId] @returns {string}
   */
  placeOf(note, place, otherId) {
    const id = this.lookFor(note, place, otherId);
    if (!id) throw new Refused("unplaced");
    return id;
  }

  /**
   * `container` fails for a note trashed since Notes was launched, and for some live ones, so its failing
   * proves nothing. The folders that may hold the note are then asked.
   * @param {AppNote} note @param {Place} place @param {string} [otherId] @returns {string | undefined}
   */
  lookFor(note, { trashId, homeId }, otherId) {
    const containerId = this.attempt(() => note.container().id());
    if (containerId && /Folder\//.test(containerId)) return containerId;
    const id = note.id();
    return [trashId, otherId, homeId].find((folderId) =>
      folderId && this.attempt(() => this.folder(folderId).notes.id().includes(id))
    );
  }

  /** Nothing if Notes answers with an error. @template T @param {() => T} read @returns {T | undefined} */
  attempt(read) {
    try {
      return read();
    } catch (error) {
      if (this.isSilence(error)) throw error;
      return undefined;
    }
  }

  /** @param {unknown} error @returns {boolean} */
  isSilence(error) {
    return !(error instanceof Refused) && NO_ANSWER.includes(this.run.errorNumber(error));
  }

  /** @param {AppNote} note @param {Place} [place] Without it, its folder is not asked for. @returns {NoteState} */
  stateOf(note, place) {
    return {
      id: note.id(),
      name: note.name(),
      plaintext: note.passwordProtected() ? "" : note.plaintext(),
      createdAt: note.creationDate().getTime(),
      modifiedAt: note.modificationDate().getTime(),
      folderId: place && this.lookFor(note, place),
    };
  }
}

/** @param {number} ms @returns {number} */
function secondOf(ms) {
  return Math.floor(ms / 1000);
}

/** Equal for what a person would call one name. @param {string} name @returns {string} */
function looseName(name) {
  return name.replace(/[\p{Default_Ignorable_Code_Point}\ufffc]/gu, "").replace(/\s+/g, " ").trim()
    .replace(/[\p{Quotation_Mark}`\u00b4\u02bc\u2032]+/gu, "'").replace(/\p{Dash}+/gu, "-")
    .normalize("NFKC").toUpperCase().toLowerCase();
}

/** Notes cuts a long title short. @param {string} one @param {string} other @returns {boolean} */
function isSameTitle(one, other) {
  /** @param {string} cut @param {string} whole @returns {boolean} */
  const begins = (cut, whole) =>
    cut.length > SHORTEST_CUT && cut.endsWith("\u2026") &&
    looseName(whole).startsWith(looseName(cut.slice(0, -1)));
  return looseName(one) === looseName(other) || begins(one, other) || begins(other, one);
}

/** `plaintext` has only a mark for a table. @param {AppNote} note @param {Cells} cells @returns {boolean} */
function hasCells(note, { texts, inAnyOrder }) {
  const found = (note.body().match(/<t[dh][\s>][^]*?<\/t[dh]>/g) || []).map((cell) =>
    cell.replace(/<[^>]*>/g, "").replace(/&(amp|quot|lt|gt|nbsp|apos);?|&#(x?[\da-f]+);/gi, unescaped)
  );
  /** @param {string[]} list @returns {string} */
  const joined = (list) => {
    const bare = list.map((text) => text.replace(/[\s\ufffc]/g, "").replace(/([&"]);+/g, "$1"));
    return (inAnyOrder ? bare.sort() : bare).join("\n");
  };
  return joined(found) === joined(texts);
}

/** @param {string} _entity @param {string | undefined} name @param {string} number @returns {string} */
function unescaped(_entity, name, number) {
  return name ? ENTITIES[name.toLowerCase()] || "" : String.fromCodePoint(Number(`0${number}`));
}

/** @param {AppNote} note @param {Body} body @returns {boolean} */
function says(note, body) {
  return note.plaintext().replace(/[\s\ufffc]/g, "") === body.text;
}
