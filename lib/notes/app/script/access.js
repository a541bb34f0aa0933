/** @import { AppAccount, AppFolder, AppNote, NotesApplication } from "../jxa.ts" */
/** @import { NoteState, Place, Refusal, StepResult } from "../protocol.ts" */
/** @import { Hidden } from "./hidden.js" */
/** @import { ScriptRun } from "../../../system/script_run.ts" */

/** By name, this can bind to the Notes widget. @type {NotesApplication} */
export const app = Application("com.apple.Notes");

const NO_SUCH_OBJECT = [-1728, -1719];
// These say nothing about an object: Notes was not reached, or is still at work.
const NO_ANSWER = [-1712, -1743, -1744, -10004, -600, -609];

export class Refused {
  /** @param {Refusal["refused"]} refused @param {Omit<Refusal, "refused">} [details] */
  constructor(refused, details) {
    /** @type {Refusal} */
    this.refusal = { refused, ...details };
  }
}

/** Finds notes and folders, and sends commands. */
export class Access {
  /** @param {ScriptRun} run @param {Hidden} [hidden] */
  constructor(run, hidden) {
    this.run = run;
    this.hidden = hidden;
    this.commandsSent = 0;
    /** By the id of a folder. @type {Map<string, AppAccount>} */
    this.accounts = new Map();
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

  /** @param {string} id @returns {AppNote} */
  note(id) {
    const hiddenIn = this.hidden && this.hidden.folderWith(id);
    if (hiddenIn) throw new Refused("no_note", { hiddenIn });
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
    if (this.isHidden(id)) throw new Refused("no_folder");
    return this.accountWith(id).folders.byId(id);
  }

  /** @param {string} folderId @returns {boolean} */
  isHidden(folderId) {
    return this.hidden !== undefined && this.hidden.hasFolder(folderId);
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
