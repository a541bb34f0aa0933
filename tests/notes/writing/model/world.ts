import assert from "node:assert/strict";
import { Osascript } from "../../../../lib/system/osascript.ts";
import { createMac } from "../../../simulated_mac/mac.ts";
import { connect } from "../../../support/client.ts";
import { UNPACED } from "../../../support/notes.ts";
import { seededRandom } from "../../../support/random.ts";
import { noteIn, TRASH, WRITES } from "./writes.ts";

const PATHS = ["Notes", "Work", "Home", "Trip", "Work/Home", "Work/Trip"];
const LIBRARY = {
  folders: ["Work", "Home"],
  notes: ["Notes", "Work", "Home"].map((folder) => ({ folder, lines: [`In ${folder}`, "A line"] })),
};

/** Two servers on one Mac. Either may be out of date and refuse, so the model is what was promised, not a map of notes. */
export class World {
  /** A word that was written with success → the note that must still hold it; nothing if any note may. */
  owed = new Map();
  /** A note's id → every title that it has had. */
  titles = new Map();
  succeeded = new Set();
  log = [];
  #servers = [];
  /** The app's state before this step, and after each script of it. */
  #states;
  /** The states of earlier steps that the store may still show. */
  #unsaved = [];
  /** The notes that were made beside a rewrite that was cut short. Any later call may trash its copy. */
  #strays = new Set();
  #words = 0;

  constructor(seed, options) {
    this.random = seededRandom(seed);
    this.mac = createMac({ library: LIBRARY, rateLimit: false, interleave: seed, ...options });
    this.#states = [this.mac.state()];
  }

  word = () => `w${this.#words++}x`;
  anyPath = () => this.random.pick(PATHS);
  /** Mostly one that exists. */
  somePath() {
    const folders = this.mac.folders().filter(({ deleted, role }) => !deleted && role !== "trash");
    return this.random.below(3) ? this.random.pick(folders).path : this.anyPath();
  }
  /** Mostly one of a few, so that the servers meet. */
  someNote() {
    const notes = this.mac.notes();
    for (const { id, name } of notes) this.titles.getOrInsert(id, new Set()).add(name);
    return this.random.pick(this.random.below(4) ? notes.slice(0, 3) : notes);
  }

  async restart(index) {
    await this.#servers[index]?.close();
    const launch = (...args) => this.mac.launch(...args).finally(() => this.#states.push(this.mac.state()));
    this.#servers[index] = await connect(this.mac.args, { osascript: new Osascript(launch, UNPACED) });
  }

  /** Has each of these servers make a random write, all at once. */
  async write(...servers) {
    this.#unsaved = this.mac.lagging ? [...this.#unsaved, ...this.#states] : [];
    this.#states = [this.mac.state()];
    const made = await Promise.all(servers.map((index) => this.#writeOne(index)));
    const [before] = this.#states;
    if (made.some((write) => write?.mayLeaveCopy)) {
      for (const { id } of this.mac.notes()) if (!noteIn(before, id)) this.#strays.add(id);
    }
    for (const { id, text, folderId } of before.notes) {
      const now = this.mac.note(id);
      if (now.text === text && (now.folderId === folderId || (now.trashed && this.#strays.has(id)))) continue;
      const versions = this.#states.map(({ notes }) => notes.find((note) => note.id === id));
      assert.ok(
        made.some((write) => versions.some((note) => write?.touches?.(note))),
        `${id} was changed unasked`,
      );
    }
  }

  /** Returns the write, unless its reply says that it changed nothing. */
  async #writeOne(index) {
    const [name, make] = this.random.pick(Object.entries(WRITES));
    const write = make(this);
    const { isError, reply, text } = await this.#servers[index].raw(...write.call);
    this.log.push(`server ${index}: ${JSON.stringify(write.call)} → ${text}`);
    if (isError) {
      assert.notEqual(reply.error.code, "internal");
      if (reply.error.code !== "outcome_unknown" && !write.isStepwise) return undefined;
      write.doubt?.();
      return { ...write, mayLeaveCopy: /A copy of the old text/.test(reply.error.message) };
    }
    assert.ok(this.#states.some((state) => write.shows(reply, state)), `The app never showed ${text}`);
    if (reply.id && reply.folder) this.#checkDescribed(reply);
    write.promise?.(reply);
    this.succeeded.add(name);
    return write;
  }

  /** A reply has the note's live name and folder. Only that folder's path may be as old as the store. */
  #checkDescribed({ id, name, folder }) {
    const states = [...this.#unsaved, ...this.#states];
    const versions = this.#states.flatMap((state) => noteIn(state, id) ?? []);
    const wasIn = ({ id, path }) => path === folder && versions.some(({ folderId }) => folderId === id);
    assert.ok(versions.some((note) => note.name === name), `${id} has not been named ${name}`);
    assert.ok(states.some(({ folders }) => folders.some(wasIn)), `${id} has not been in ${folder}`);
  }

  /** Ends a step: nothing may be lost. */
  check() {
    const { notes, folders } = this.mac.state();
    this.#states.push({ notes, folders });
    assert.deepEqual(notes.filter(({ erased }) => erased), []);
    for (const [word, id] of this.owed) {
      assert.ok(
        notes.some((note) => note.id === (id ?? note.id) && note.text.includes(word)),
        `${word} is lost`,
      );
    }
    const paths = folders.filter(({ deleted }) => !deleted).map(({ path }) => path);
    assert.deepEqual(paths, [...new Set(paths)], "A folder has a twin");
  }

  /** Lets the store catch up. This server must then show exactly what the app holds. */
  async save(index) {
    const server = this.#servers[index];
    // Any call first clears up after a rewrite that was cut short.
    await server.call("notes_list_folders");
    this.mac.flush();
    [this.#unsaved, this.#states] = [[], [this.mac.state()]];
    const { notes, folders } = this.mac.state();
    const rows = (all) => all.map(({ id, folder, name }) => `${id} ${folder} ${name}`).sort();
    const listed = [...await server.all("notes_list"), ...await server.all("notes_recently_deleted")];
    assert.deepEqual(rows(listed), rows(notes));
    const paths = (all) =>
      all.filter(({ deleted, path }) => !deleted && path !== TRASH).map(({ path }) => path).sort();
    assert.deepEqual(paths(await server.all("notes_list_folders")), paths(folders));
    const { id, text } = this.someNote();
    const { body } = await server.call("notes_get", { identifier: id });
    assert.equal(body.replace(/^# /, ""), text.trimEnd());
  }

  async [Symbol.asyncDispose]() {
    for (const server of this.#servers) await server.close();
    this.mac[Symbol.dispose]();
  }
}
