/** @import { Expected, Namesake, Search } from "../protocol.ts" */
import { app, Refused } from "./access.js";
import { Guards } from "./guards.js";
import { resembles } from "./text.js";

const MAX_READ = 30;

/** What Shortcuts, which goes by titles, could take for a note. */
export class Namesakes extends Guards {
  /** @param {Expected} expected @param {Partial<Search> & { trashIds: string[] }} search @returns {unknown} */
  survey(expected, { title, trashIds }) {
    const note = this.editable(expected);
    const state = this.stateOf(note, expected);
    const namesakes = this.find({ title: title || state.name, trashIds, knownIds: [state.id] });
    return { note: state, shared: note.shared(), namesakes: namesakes.filter(({ id }) => id !== state.id) };
  }

  /** @param {Search} search @returns {Namesake[]} */
  find({ title, trashIds, knownIds = [] }) {
    const isAlike = resembles(title);
    const alike = this.titles().filter(({ name }) => isAlike(name));
    const hasOthers = alike.some(({ id }) => !knownIds.includes(id));
    const trashed = (hasOthers ? trashIds : []).flatMap((id) =>
      this.attempt(() => this.folder(id).notes.id()) || []
    );
    let reads = 0;
    return alike.map(({ id, name }) => {
      if (trashed.includes(id)) return { id, name, trashed: true };
      const note = app.notes.byId(id);
      const read = () => note.passwordProtected() ? undefined : this.stateOf(note, {});
      return {
        id,
        name,
        state: knownIds.includes(id) || ++reads > MAX_READ ? undefined : this.attempt(read),
      };
    });
  }

  /** Of all accounts. Ids and names come in two answers, between which a note can arrive. @returns {{ id: string, name: string }[]} */
  titles() {
    for (let tries = 0; tries < 3; tries++) {
      const [ids, names] = [app.notes.id(), app.notes.name()];
      const isSteady = names.length === ids.length && app.notes.id().join() === ids.join();
      if (isSteady) return ids.map((id, index) => ({ id, name: names[index] || "" }));
    }
    throw new Refused("busy");
  }
}
