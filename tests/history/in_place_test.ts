import assert from "node:assert/strict";
import { openNotes } from "../support/notes.ts";

const LIBRARY = {
  folders: ["Work"],
  notes: [
    ["Plan", "paint the hall in spring"],
    ["Groceries", { text: "oat milk from the market", done: false }],
    ["Travel", "ferry leaves on the hour", [{ tag: "island" }]],
  ],
};

const REVERSIBLE = [
  ["notes_update", { identifier: "Plan", mode: "append", body: "## Later\n- [ ] buy brushes" }],
  ["notes_update", { identifier: "Groceries", add_tags: ["zqerrand"], pinned: true, folder: "Work" }],
  ["notes_update", { identifier: "Travel", remove_tags: ["island"] }],
  ["notes_update", { identifier: "Plan", mode: "append", body: "and the door", add_tags: ["zqhome"] }],
  ["notes_update", { identifier: "Groceries", check: ["oat milk from the market"], force: true }],
  ["notes_update_where", { search: "the", add_tags: ["zqall"], set_pinned: true, confirm: true }],
  ["notes_create", { name: "Packing", body: "- [ ] socks", folder: "Work" }],
];

async function shown(notes) {
  const all = await notes.all("notes_get_folder", { sort: "name_asc" });
  return all.map(({ id, folder, body, tags, pinned }) => ({
    id,
    folder,
    body: body.trim().replace("\n\n#", "\n#"),
    tags,
    pinned,
  }));
}

for (const [macOS, lagging] of [[26, false], [27, true]]) {
  Deno.test(`what the shortcut did is undone, on macOS ${macOS} with a ${lagging ? "lagging" : "prompt"} store`, async () => {
    await using notes = await openNotes(LIBRARY, { lagging, shortcuts: { macOS, setUp: true } });
    const first = await shown(notes);
    for (const [tool, args] of REVERSIBLE) {
      const about = JSON.stringify(args);
      // What a pin was is not known while the store lags.
      const kept = Object.entries(args).filter(([name]) => !lagging || !name.endsWith("pinned"));
      const { change, irreversible } = await notes.call(tool, Object.fromEntries(kept));
      const { matched, done, failed } = await notes.call("undo", { change });
      assert.deepEqual([irreversible, done, failed], [undefined, matched, undefined], about);
      notes.mac.flush();
      assert.deepEqual(await shown(notes), first, about);
    }
    assert.doesNotMatch(Deno.readTextFileSync(`${notes.mac.dataDir}/history.jsonl`), /zq[eha]|island/);
  });
}

Deno.test("what cannot be taken out again is irreversible, and its undo changes nothing", async () => {
  const setUp = ["append", "addTags", "attach"];
  const from = Deno.makeTempDirSync();
  Deno.writeTextFileSync(`${from}/list.txt`, "words");
  await using notes = await openNotes(LIBRARY, {
    shortcuts: { macOS: 27, setUp },
    args: ["--attach-from", from],
  });
  const writes = [
    [{ identifier: "Groceries", mode: "append", body: "- [ ] eggs" }, /would destroy/],
    [{ identifier: "Plan", attach: [`${from}/list.txt`] }, /attachment/],
    [{ identifier: "Travel", add_tags: ["sea"] }, /setup/],
  ];
  for (const [args, reason] of writes) {
    const { change, irreversible } = await notes.call("notes_update", args);
    assert.equal(irreversible, true, JSON.stringify(args));
    await notes.refuses("undo", { change }, "unsupported", reason);
  }
  Deno.removeSync(from, { recursive: true });
});
