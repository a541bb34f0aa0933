// Random writes, reads and edits from another device, checked at every step against a plain map of notes.
import assert from "node:assert/strict";
import { openNotes } from "../../support/notes.ts";
import { runs, seededRandom } from "../../support/random.ts";

const STEPS = runs(150, 100);
const TRASH = "Recently Deleted";

class World {
  /** id → `{lines, folder}`. */
  model = new Map();
  folders = ["Notes"];
  /** Notes whose text this server has not been shown since another device changed it. */
  unseen = new Set();
  words = 0;

  constructor(public notes, public random) {}

  word = () => `w${this.words++}x`;
  some = (wanted) => this.random.pick([...this.model].filter(([, note]) => wanted(note))) ?? [];
  someLive = () => this.some(({ folder }) => folder !== TRASH);

  actions = {
    create: async () => {
      const [name, body, folder] = [this.word(), this.word(), this.random.pick(this.folders)];
      const { id } = await this.notes.call("notes_create", { name, body, folder });
      this.model.set(id, { lines: [name, body], folder });
    },
    append: () => this.edit((lines, word) => [{ mode: "append", body: word }, [...lines, word]]),
    prepend: () => this.edit((lines, word) => [{ mode: "prepend", body: word }, lines.toSpliced(1, 0, word)]),
    rename: () => this.edit((lines, word) => [{ name: word }, lines.with(0, word)]),
    find: () =>
      this.edit((lines, word) => [{ find: lines.at(-1), replace_with: word }, lines.with(-1, word)]),
    replace: async () => {
      const [id, note] = this.someLive();
      if (!id) return;
      if (this.unseen.delete(id)) {
        await this.notes.refuses("notes_update", { identifier: id, body: "lost" }, "conflict");
        await this.notes.get(id);
      }
      const body = this.word();
      const { previousVersion } = await this.notes.update(id, { body });
      this.model.set(previousVersion, { lines: note.lines, folder: TRASH });
      note.lines = [note.lines[0], body];
    },
    move: () => this.place("notes_move", this.someLive(), "folder"),
    restore: () =>
      this.place("notes_restore_note", this.some(({ folder }) => folder === TRASH), "destination_folder"),
    trash: () => this.place("notes_delete", this.some(() => true)),
    createFolder: async () => {
      const parent = this.random.pick(this.folders);
      const name = parent === "Notes" ? this.word() : `${parent}/${this.word()}`;
      await this.notes.call("notes_create_folder", { name });
      this.folders.push(name);
    },
    renameFolder: async () => {
      const [path, new_name] = [this.random.pick(this.folders.slice(1)), this.word()];
      if (!path) return;
      await this.notes.call("notes_rename_folder", { identifier: path, new_name });
      const renamed = (folder) => folder.replace(path.split("/").at(-1), new_name);
      this.folders = this.folders.map(renamed);
      for (const note of this.model.values()) note.folder = renamed(note.folder);
    },
    deleteFolder: async () => {
      const path = this.random.below(2) && this.random.pick(this.folders.slice(1));
      if (!path) return;
      await this.notes.call("notes_delete_folder", { identifier: path, confirm: true });
      this.folders = this.folders.filter((folder) => !folder.startsWith(path));
      for (const note of this.model.values()) if (note.folder.startsWith(path)) note.folder = TRASH;
    },
    moveWhere: async () => {
      const [folder, destination_folder] = [this.random.pick(this.folders), this.random.pick(this.folders)];
      await this.notes.call("notes_move_where", { folder, destination_folder, confirm: true });
      for (const note of this.model.values()) if (note.folder === folder) note.folder = destination_folder;
    },
    deviceEdit: async () => {
      const [id, note] = this.someLive();
      if (!id) return;
      note.lines = [...note.lines, this.word()];
      this.notes.mac.user.edit(id, note.lines);
      if (this.notes.mac.lagging) {
        await this.notes.refuses(
          "notes_update",
          { identifier: id, mode: "append", body: "lost" },
          "conflict",
        );
      }
      this.notes.mac.flush();
      this.unseen.add(id);
    },
    deviceMove: () => {
      const [[id, note], folder] = [this.some(() => true), this.random.pick([...this.folders, TRASH])];
      if (!id || folder === note.folder) return;
      this.notes.mac.user.move(id, folder);
      this.notes.mac.flush();
      note.folder = folder;
    },
    saveMidWrite: () => this.notes.mac.fault({ on: "change", meanwhile: this.notes.mac.flush }),
  };

  async edit(change) {
    const [id, note] = this.someLive();
    if (!id) return;
    const [args, lines] = change(note.lines, this.word());
    const { previousVersion } = await this.notes.update(id, args);
    assert.equal(previousVersion === undefined, "mode" in args);
    if (previousVersion) this.model.set(previousVersion, { lines: note.lines, folder: TRASH });
    this.unseen.delete(id);
    note.lines = lines;
  }

  async place(tool, [id, note], argument) {
    if (!id) return;
    note.folder = argument ? this.random.pick(this.folders) : TRASH;
    await this.notes.call(tool, { identifier: id, ...(argument && { [argument]: note.folder }) });
  }

  async check(context) {
    const { notes, model } = this;
    const row = (id, folder, name) => `${id} ${folder} ${name}`;
    const expected = [...model].map(([id, { folder, lines }]) => row(id, folder, lines[0])).sort();
    const listed = [...await notes.all("notes_list"), ...await notes.all("notes_recently_deleted")];
    assert.deepEqual(listed.map(({ id, folder, name }) => row(id, folder, name)).sort(), expected, context);
    assert.deepEqual(
      notes.mac.notes().map(({ id, folder, name }) => row(id, folder, name)).sort(),
      expected,
      context,
    );
    assert.deepEqual(
      (await notes.all("notes_list_folders")).map(({ path }) => path).sort(),
      [...this.folders, TRASH].sort(),
      context,
    );
    for (const [id, { lines, folder }] of model) {
      assert.equal(notes.mac.note(id).text.trimEnd(), lines.join("\n"), context);
      if (!this.unseen.has(id)) {
        assert.equal((await notes.body(id)).replace(/^# /, ""), lines.join("\n"), context);
      }
      const found = await notes.all("notes_search", { query: lines.join(" ") });
      assert.equal(found.some((note) => note.id === id), folder !== TRASH, context);
    }
  }
}

const MACS = [{ lagging: false }, { lagging: true }, {
  lagging: true,
  finalNewline: true,
  hidesEmptyTrash: true,
  textSize: 2,
}];

for (const [seed, mac] of MACS.entries()) {
  Deno.test(`a random sequence agrees with the model at every step, on a Mac with ${JSON.stringify(mac)}`, async () => {
    await using notes = await openNotes({}, mac);
    const world = new World(notes, seededRandom(seed + 1));
    for (let step = 0; step < STEPS; step++) {
      const [name, action] = world.random.pick(Object.entries(world.actions));
      await action();
      await world.check(`step ${step}: ${name}`);
    }
    assert.ok(world.model.size > 10);
  });
}
