import assert from "node:assert/strict";
import { WordIndex } from "../../lib/common/similar/word_index.ts";
import { Digests } from "../../lib/notes/library/digests.ts";
import { Library } from "../../lib/notes/library/library.ts";
import { storeSnapshots } from "../../lib/notes/store/store.ts";
import { buildStore } from "../simulated_mac/notes/store.ts";
import { openNotes } from "../support/notes.ts";
import { seededRandom, seeds } from "../support/random.ts";
import { tempDir } from "../support/temp.ts";

// Many are a typo, a form or a part of another, so that a word that lingers or is missing changes the answer.
const WORDS =
  `horse house mouse hose plumber plumbers landlord landlady Rechnung Stromrechnung Strom Müller Mueller
  boiler broiler tent tents rent квартира 東京 京都 2026`.split(/\s+/);
const SLIPS = ["hourse", "landlrod", "plumbre", "Stromrechnungen", "bioler", "квартиар"];
const FOLDERS = ["Home", "Work", "Secret"];

for (const seed of seeds(20, 2)) {
  Deno.test(`after edits, locks, moves and hiding, a search answers as on a fresh server (seed ${seed})`, async () => {
    const { below, pick } = seededRandom(seed);
    const words = (most) => Array.from({ length: 1 + below(most) }, () => pick(WORDS)).join(" ");
    let made = 0;
    const photo = () => ({ image: `${made++}.png`, ocr: words(2), labels: words(1), noFile: true });
    const lines = () => [words(2), words(4), ...below(3) === 0 ? [photo()] : []];
    await using notes = await openNotes({ folders: FOLDERS, notes: [] }, {
      args: ["--exclude-folder", "Secret"],
    });
    const { user } = notes.mac;
    const homes = new Map();
    function create(folder = pick(FOLDERS)) {
      const id = user.create({ lines: lines(), folder });
      homes.set(id, folder);
      return id;
    }
    function move(id, folder) {
      if (homes.get(id) !== folder) user.move(id, folder);
      homes.set(id, folder);
    }
    const open = Array.from({ length: 8 }, () => create());
    const take = () => open.splice(below(open.length), 1)[0];
    const changes = [
      () => user.edit(pick(open), lines()),
      () => user.edit(pick(open), lines(), { modified: "2020-01-01" }),
      () => user.append(pick(open), [words(3)]),
      () => move(pick(open), pick(FOLDERS)),
      () => move(pick(open), "Secret"),
      () => user.lock(take()),
      () => user.trash(take()),
      () => user.erase(take()),
    ];
    let similar = 0;
    for (let step = 0; step < 12; step++) {
      for (let left = 1 + below(3); left > 0; left--) pick(changes)();
      while (open.length < 6) open.push(create());
      await using fresh = await notes.newServer();
      for (let asked = 0; asked < 4; asked++) {
        const args = {
          query: `${words(2)} ${pick(SLIPS)}`,
          ...pick([{}, {}, { related: [words(2)] }, { folder: "Home" }]),
        };
        const reply = await notes.call("notes_search", args);
        assert.deepEqual(reply, await fresh.call("notes_search", args), JSON.stringify({ step, args }));
        similar += reply.similar?.length ?? 0;
      }
    }
    assert.ok(similar > 20);
  });
}

Deno.test("the index is built ahead of time, and forgets the words of a note that is hidden or locked", async () => {
  using dir = tempDir();
  buildStore(dir.path, { notes: [`Open\nshared ${WORDS.join(" ")}`, "Hidden\nshared xone", "Locked\nxtwo"] });
  const snapshots = storeSnapshots(dir.path);
  using lease = await snapshots.open();
  snapshots.close();
  const [store, digests] = [lease.value, new Digests()];
  const library = new Library(store, store.catalog, digests);
  Array.from(digests.prepare(store, library.live));
  assert.deepEqual(digests.words.wordsWith(/x|shared/g), ["shared", "xone", "xtwo"]);

  digests.keepOnly((key) => {
    const note = library.noteWithKey(key);
    return note.name === "Hidden" ? undefined : { ...note, locked: note.name === "Locked" };
  });
  assert.deepEqual(digests.words.wordsWith(/x|shared/g), ["shared"]);
});

Deno.test("a long text is indexed in steps that cut no word, with other texts in between", () => {
  const index = new WordIndex();
  const words = Array.from({ length: 70_000 }, (_, at) => `w${at}x`);
  const long = index.put(1, ["", words.join(" ")]);
  let steps = 0;
  while (index.advance(long)) index.advance(index.put(2 + steps++, ["w7x", ""]));
  assert.ok(steps > 3);
  assert.deepEqual(index.wordsWith(/\w/g), words.toSorted());
  index.remove(1);
  assert.deepEqual(index.wordsWith(/\w/g), ["w7x"]);
});
