import assert from "node:assert/strict";
import { join } from "node:path";
import { attachmentsIn } from "../../../simulated_mac/notes/content.ts";
import { tempDir } from "../../../support/temp.ts";
import { LIBRARY, openSetUp, tagsOf, testBoth } from "./library.ts";

testBoth("tags are added and removed, however they are typed", async (notes) => {
  const reply = await notes.update("Groceries", { add_tags: ["#Weekly", "weekly", " café ", "FOOD"] });
  assert.deepEqual(reply.tags, ["food", "Weekly", "café"]);
  assert.equal(reply.warnings, undefined);
  await notes.update("Groceries", { remove_tags: ["WEEKLY", "absent"], add_tags: ["daily"] });
  assert.deepEqual(tagsOf(notes.mac.note("Groceries")), ["food", "café", "daily"]);
  const runs = notes.mac.shortcuts.runs.length;
  assert.equal(
    (await notes.update("Groceries", { add_tags: ["food"], remove_tags: ["absent"] })).unchanged,
    true,
  );
  assert.equal(notes.mac.shortcuts.runs.length, runs);
});

testBoth("tags and the pin show before the store has them", async (notes) => {
  const reply = await notes.append("Trip", "Sunny", { add_tags: ["sea"], pinned: true });
  assert.deepEqual([reply.tags, reply.pinned], [["sea"], true]);
  assert.equal(reply.warnings, undefined);
  assert.deepEqual(await notes.names("notes_query_where", { tag: "sea", pinned: true }), ["Trip"]);
  assert.equal((await notes.get("Trip")).attachments.length, 1);
  await notes.update("Trip", { remove_tags: ["sea"], add_tags: ["sand"] });
  notes.mac.flush();
  assert.deepEqual((await notes.get("Trip")).warnings, undefined);
  notes.mac.user.pin("Trip", false);
  notes.mac.flush();
  const { tags, pinned, edits } = await notes.get("Trip");
  assert.deepEqual([tags, pinned, edits], [["sand"], undefined, "append"]);
}, { lagging: true, shortcuts: { readings: { tags: "belowTitle" } } });

testBoth("a pin is set even where the store wrongly shows it already", async (notes) => {
  notes.mac.user.pin("Groceries", false);
  await notes.update("Groceries", { pinned: true });
  assert.equal(notes.mac.note("Groceries").pinned, true);
  assert.equal((await notes.update("Groceries", { pinned: false })).pinned, undefined);
  assert.equal(notes.mac.note("Groceries").pinned, false);
}, { lagging: true });

testBoth("bad tags stop the whole call before its first write", async (notes) => {
  for (const tag of ["two words", "2027", "a.b", "#"]) {
    await notes.refuses(
      "notes_update",
      { identifier: "Plain", name: "Other", add_tags: [tag] },
      "invalid_argument",
      /cannot be a tag/,
    );
  }
  await notes.refuses(
    "notes_update",
    { identifier: "Plain", add_tags: ["a"], remove_tags: ["#A"] },
    "invalid_argument",
    /both/,
  );
  await notes.refuses(
    "notes_update",
    { identifier: "Plain", add_tags: ["a"], folder: "Nowhere" },
    "not_found",
  );
  await notes.refuses(
    "notes_update",
    { identifier: "Trip", add_tags: ["a"], name: "Other" },
    "would_lose_content",
  );
  await notes.refuses("notes_update", { identifier: "Secret", pinned: true }, "locked");
});

testBoth("when a later step fails, the reply says which were done", async (notes) => {
  notes.mac.shortcuts.fault({ operation: "addTags", error: "Something went wrong" });
  const args = { identifier: "Plain", find: "words", replace_with: "text", add_tags: ["a"], pinned: true };
  await notes.fails(
    "notes_update",
    args,
    "outcome_unknown",
    /Done, so do not repeat: the text\. Then add_tags failed.*Not tried: the pin/,
  );
  assert.match(notes.mac.note("Plain").text, /but text/);
});

testBoth("notes_update_where previews, then tags and pins what it can", async (notes) => {
  const args = { folder: "iCloud/Notes", add_tags: ["all"], set_pinned: true };
  const before = notes.mac.state();
  assert.equal((await notes.call("notes_update_where", args)).matched, 4);
  await notes.refuses("notes_update_where", { ...args, confirm: true, expect_count: 3 }, "conflict");
  await notes.refuses("notes_update_where", { folder: "Home" }, "invalid_argument", /nothing to change/);
  assert.deepEqual(notes.mac.state(), before);
  const { done, failed } = await notes.call("notes_update_where", { ...args, confirm: true });
  assert.deepEqual([done, failed.map(({ code }) => code)], [3, ["locked"]]);
  for (const note of ["Trip", "Plain", "Budget"].map(notes.mac.note)) {
    assert.deepEqual([tagsOf(note), note.pinned], [["all"], true]);
  }
  await notes.call("notes_update_where", {
    tag: "all",
    remove_tags: ["all"],
    set_pinned: false,
    confirm: true,
  });
  assert.deepEqual(await notes.names("notes_query_where", { pinned: true }), ["Groceries"]);
  assert.deepEqual(notes.mac.notes().flatMap(tagsOf), ["food"]);
}, { lagging: true });

Deno.test("notes_update_where stops at an unknown outcome, and lists the rest", async () => {
  await using notes = await openSetUp({ notes: ["One\nfirst", "Two\nsecond", "Three\nthird"] });
  notes.mac.shortcuts.fault({ skip: 1, silent: true });
  const { done, failed, remaining } = await notes.call("notes_update_where", {
    add_tags: ["a"],
    confirm: true,
  });
  assert.deepEqual([done, failed[0].code, remaining.length], [1, "outcome_unknown", 1]);
});

for (const macOS of [26, 27]) {
  Deno.test(`files below --attach-from are attached at the end (macOS ${macOS})`, async () => {
    using dir = tempDir();
    const paths = ["a plan.pdf", "map.png"].map((name) => join(dir.path, name));
    for (const path of paths) Deno.writeTextFileSync(path, `bytes of ${path}`);
    await using notes = await openSetUp(LIBRARY, {
      shortcuts: { macOS },
      args: ["--attach-from", "/nowhere", "--attach-from", dir.path],
    });
    await notes.update("Trip", { attach: paths });
    const files = attachmentsIn(notes.mac.note("Trip").paragraphs);
    assert.deepEqual(files.map(({ filename }) => filename), ["beach.png", "a plan.pdf", "map.png"]);
    assert.equal(new TextDecoder().decode(files[1].content), `bytes of ${paths[0]}`);
    assert.ok(notes.mac.shortcuts.runs.every(({ inputs }) => !inputs.some((input) => paths.includes(input))));
  });
}

Deno.test("a file that may not or cannot be attached stops the call", async () => {
  using dir = tempDir();
  const at = (...names) => join(dir.path, ...names);
  for (const folder of ["open", "open-not", "open/data"]) Deno.mkdirSync(at(folder));
  for (const file of ["open/good.txt", "open/big.bin", "open-not/private.txt", "open/data/view.json"]) {
    Deno.writeTextFileSync(at(file), "text");
  }
  Deno.truncateSync(at("open/big.bin"), 101 * 2 ** 20);
  await using notes = await openSetUp(LIBRARY, {
    args: ["--attach-from", at("open"), "--reminders-dir", at("open/data")],
  });
  Deno.symlinkSync(at("open-not/private.txt"), at("open/link.txt"));
  Deno.symlinkSync(at("open-not"), at("open/linked"));
  const refuses = (path, code, pattern) =>
    notes.refuses(
      "notes_update",
      { identifier: "Plain", mode: "append", body: "x", attach: [at("open/good.txt"), path] },
      code,
      pattern,
    );
  for (
    const path of ["open-not/private.txt", "open-not/missing.txt", "open/link.txt", "open/linked/private.txt"]
  ) {
    await refuses(at(path), "permission_denied", /--attach-from/);
  }
  await refuses(`${at("open")}/../open-not/private.txt`, "permission_denied");
  await refuses(at("open/data/view.json"), "permission_denied", /never attached/);
  await refuses(at("open/missing.txt"), "not_found");
  await refuses(at("open/big.bin"), "invalid_argument", /100 MB/);
  await refuses(at("open"), "invalid_argument", /not a file/);
  await refuses("good.txt", "invalid_argument", /full path/);
});

Deno.test("nothing is attached by default, and never from the Notes or data folder", async () => {
  await using closed = await openSetUp();
  const attach = (
    notes,
    path,
  ) => ["notes_update", { identifier: "Plain", attach: [join(notes.mac.home, path)] }, "permission_denied"];
  await closed.refuses(...attach(closed, "a.txt"), /not allowed from any folder/);
  await using open = await openSetUp(LIBRARY, { args: ["--attach-from", join(closed.mac.home, "..")] });
  for (const path of ["notes/NoteStore.sqlite", "data/setup.json"]) {
    await open.refuses(...attach(open, path), /never attached/);
  }
});
