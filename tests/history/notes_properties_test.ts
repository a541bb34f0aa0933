// Seeded sequences of writes, undone from the last to the first.
import assert from "node:assert/strict";
import { openNotes } from "../support/notes.ts";
import { seededRandom, seeds } from "../support/random.ts";

const STEPS = 25;
const PATHS = ["Notes", "Work", "Work/Old", "Home", "Trip", "Trip/Day"];
// Every word of a note holds this, and no folder's name does.
const SECRET = "zq";

const LIBRARY = {
  folders: ["Work", "Work/Old", "Home"],
  notes: [
    { lines: ["zqplan", "zqfirst", { text: "zqitem", style: "bullet" }], folder: "Work" },
    { lines: ["zqmemo", { table: [["zqa", "zqb"], ["zqc", "zqd"]] }, "zqend"], folder: "Work/Old" },
    { lines: ["zqchores", { text: "zqsweep", done: true }, "zqmore"], folder: "Home" },
    { lines: ["zqloose", "zqline"], folder: "Notes" },
  ],
};

function writesFor({ mac }, random) {
  let words = 0;
  const word = () => `${SECRET}${words++}x`;
  const path = () => random.pick(PATHS);
  const pick = (trashed) => random.pick(mac.notes().filter((note) => note.trashed === trashed))?.id ?? "none";
  const update = (args) => () => ["notes_update", { identifier: pick(false), ...args() }];
  const where = (tool, args) => () => [tool, { folder: path(), confirm: true, ...args() }];
  return [
    () => ["notes_create", { name: word(), body: word(), folder: path() }],
    update(() => ({ mode: "append", body: word() })),
    update(() => ({ mode: "prepend", body: word(), force: true })),
    update(() => ({ body: word(), force: true, folder: path() })),
    update(() => ({ name: word(), folder: path() })),
    () => ["notes_move", { identifier: pick(false), folder: path() }],
    () => ["notes_delete", { identifier: pick(false) }],
    () => ["notes_restore_note", { identifier: pick(true), destination_folder: path() }],
    () => ["notes_create_folder", { name: path() }],
    () => ["notes_rename_folder", { identifier: path(), new_name: path().split("/").at(-1) }],
    () => ["notes_delete_folder", { identifier: path(), confirm: true }],
    where("notes_move_where", () => ({ destination_folder: path() })),
    where("notes_delete_where", () => ({})),
  ];
}

async function shown(notes) {
  const all = await notes.all("notes_get_folder", { sort: "created_asc" });
  const folders = (await notes.all("notes_list_folders")).filter(({ isTrash }) => !isTrash);
  return {
    notes: all.map(({ id, name, folder, body, tags, pinned }) => ({ id, name, folder, body, tags, pinned })),
    folders: folders.map(({ path, noteCount }) => ({ path, noteCount })),
  };
}

/** Makes random writes, calling `between` after each, and gives their changes from the last to the first. */
async function play(notes, random, between = () => {}) {
  const writes = writesFor(notes, random);
  const changes = [];
  for (let step = 0; step < STEPS; step++) {
    const [tool, args] = random.pick(writes)();
    const { reply, text } = await notes.raw(tool, args);
    assert.notEqual(reply.error?.code, "internal", text);
    assert.equal(reply.irreversible, undefined, text);
    if (reply.change) changes.unshift({ change: reply.change, about: `${tool} ${JSON.stringify(args)}` });
    if (random.below(4) === 0) notes.mac.flush();
    between(changes.length);
  }
  assert.ok(changes.length >= STEPS / 5, "Too few of the writes succeeded");
  return changes;
}

function* filesIn(folder) {
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory) yield* filesIn(`${folder}/${name}`);
    else yield `${name}\n${Deno.readTextFileSync(`${folder}/${name}`)}`;
  }
}

function property(name, check) {
  Deno.test(name, async (t) => {
    for (const seed of seeds(4, 1)) {
      await t.step(`seed ${seed}`, async () => {
        // Time passes, so that a note's date alone tells one edit from the next.
        let time = Date.now() - 86_400_000;
        const now = () => seed % 4 < 2 ? time += 400 : Date.now();
        await using notes = await openNotes(LIBRARY, { lagging: seed % 2 === 0, now });
        await check(notes, seededRandom(seed));
      });
    }
  });
}

property(
  "undoing every write brings back what was first shown, and no word is on disk",
  async (notes, random) => {
    const first = await shown(notes);
    for (const { change, about } of await play(notes, random)) {
      const { matched, done, failed } = await notes.call("undo", { change });
      assert.deepEqual([done, failed], [matched, undefined], about);
      if (random.below(4) === 0) notes.mac.flush();
    }
    assert.deepEqual(await shown(notes), first);
    notes.mac.flush();
    assert.deepEqual(await shown(notes), first);
    await using restarted = await notes.newServer();
    assert.deepEqual(await shown(restarted), first);
    const files = [...filesIn(notes.mac.dataDir)];
    assert.ok(files.some((file) => file.includes("notes_")));
    assert.deepEqual(files.filter((file) => file.replace(/"change":"[^"]*"/g, "").includes(SECRET)), []);
  },
);

property("no undo removes, moves or overwrites what the user has done since", async (notes, random) => {
  const { mac } = notes;
  /** The user's acts: the note, and how many changes had been made by then. */
  const acts = [];
  let made = 0;
  const userWrites = (count = made) => {
    made = count;
    const note = random.pick(mac.notes().filter(({ trashed }) => !trashed));
    if (random.below(3) > 0 || !note) return;
    const lines = [`own${acts.length}x`];
    const id = random.below(3) > 0
      ? (mac.user.append(note.id, lines), note.id)
      : mac.user.create({ lines, folder: note.folder });
    acts.push({ id, made });
  };
  const changes = await play(notes, random, userWrites);
  let undone = 0;
  for (const [index, { change, about }] of changes.entries()) {
    const touchedSince = () =>
      acts.filter(({ made }) => made >= changes.length - index).map(({ id }) => mac.note(id)).map((
        { id, folderId, paragraphs },
      ) => ({ id, folderId, paragraphs }));
    const before = touchedSince();
    undone += (await notes.call("undo", { change })).done;
    assert.deepEqual(touchedSince(), before, about);
    userWrites();
  }
  assert.ok(undone > 0 && acts.length > 0);
});
