// What the simulated Notes really holds after a write, and what the reply says of it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { shortHash } from "../../../lib/common/hash.ts";
import { connect } from "../../support/client.ts";
import { skip } from "../../support/clock.ts";
import { openNotes } from "../../support/notes.ts";

const SET_UP = { shortcuts: { setUp: true } };
const undo = (server, { change }) => server.call("undo", { change });

Deno.test("an append in place to a note that no script can write is irreversible from the start", async () => {
  const lines = [{ highlight: "mint", text: "Costs" }, { font: "Georgia", text: "serif" }, {
    table: [[{ link: "https://example.com/", text: "site" }]],
  }];
  for (const line of lines) {
    await using notes = await openNotes({ notes: [["Plan", "some words", line]] }, SET_UP);
    assert.equal((await notes.get("Plan")).edits, "append");
    const { change, irreversible } = await notes.append("Plan", "more");
    assert.equal(irreversible, true);
    await notes.refuses("undo", { change }, "unsupported");
  }
});

Deno.test("the offer of force names the colour that a tick would cost, and force keeps the original", async () => {
  const item = { done: false, color: "#ff0000", text: "call the bank" };
  await using notes = await openNotes({ notes: [["Jobs", item]] }, SET_UP);
  const args = { identifier: "Jobs", check: [item.text] };
  await notes.refuses(
    "notes_update",
    args,
    "would_lose_content",
    /force.*Only the original would have colours/,
  );
  const { previousVersion, warnings } = await notes.call("notes_update", { ...args, force: true });
  assert.match(warnings[0], /colours/);
  assert.equal(notes.mac.note(previousVersion).paragraphs[1].spans[0].color, "#ff0000");
});

Deno.test("force has a script make the new note where the shortcut would only lose more", async () => {
  const lines = ["Plan", { font: "Georgia", text: "serif" }, { color: "#ff0000", text: "red" }];
  await using notes = await openNotes({ notes: [lines] }, SET_UP);
  const { id } = await notes.update("Plan", { name: "Scheme", force: true });
  assert.equal(notes.mac.note(id).paragraphs[2].spans[0].color, "#ff0000");
});

Deno.test("a pin that the user has just set or taken off is changed, and the reply does not say unchanged", async () => {
  for (const pinned of [false, true]) {
    await using notes = await openNotes({ notes: [{ title: "Plan", pinned }] }, { ...SET_UP, lagging: true });
    notes.mac.user.pin("Plan", !pinned);
    const { unchanged, irreversible } = await notes.update("Plan", { pinned });
    assert.deepEqual([Boolean(notes.mac.note("Plan").pinned), unchanged, irreversible], [
      pinned,
      undefined,
      true,
    ]);
  }
});

Deno.test("a bulk unpin also takes off a pin that the user has just set", async () => {
  await using notes = await openNotes({ notes: ["Plan\nwords"] }, { ...SET_UP, lagging: true });
  notes.mac.user.pin("Plan");
  const { done } = await notes.call("notes_update_where", {
    folder: "Notes",
    set_pinned: false,
    confirm: true,
  });
  assert.deepEqual([done, Boolean(notes.mac.note("Plan").pinned)], [1, false]);
});

Deno.test("unchanged is said only if no part of an update did anything", async () => {
  await using notes = await openNotes({ folders: ["Work"], notes: ["Plan\nwords"] });
  const args = { name: "Plan", folder: "Work" };
  const [moved, again] = [await notes.update("Plan", args), await notes.update("Plan", args)];
  assert.deepEqual([moved.unchanged, moved.folder, again.unchanged, again.change], [
    undefined,
    "Work",
    true,
    undefined,
  ]);
});

Deno.test("a pin that never reaches an idle store stops showing after ten minutes", async () => {
  await using notes = await openNotes({ notes: ["Plan\nwords"] }, { ...SET_UP, lagging: true });
  await notes.update("Plan", { pinned: true });
  await skip(9 * 60_000);
  assert.equal((await notes.get("Plan")).pinned, true);
  await skip(61_000);
  assert.equal((await notes.get("Plan")).pinned, undefined);
});

Deno.test("removing a tag from inside a line is irreversible, as the preview says", async () => {
  const library = {
    notes: [["Inline", ["Ask ", { tag: "family" }, " first"]], ["Apart", "words", [{ tag: "work" }]]],
  };
  await using notes = await openNotes(library, SET_UP);
  for (const [tag, expected] of [["family", [true, undefined]], ["work", [undefined, true]]]) {
    for (const confirm of [false, true]) {
      const reply = await notes.call("notes_update_where", { tag, remove_tags: [tag], confirm });
      assert.deepEqual([reply.irreversible, reply.undoEndsWithServer], expected);
    }
  }
});

Deno.test("any server undoes a change of text", async () => {
  await using notes = await openNotes({ notes: ["A\none", "B\none"] });
  await using other = await notes.newServer();
  const added = await notes.append("A", "two");
  assert.deepEqual([added.undoEndsWithServer, (await undo(other, added)).done], [undefined, 1]);
  const replaced = await notes.update("B", { body: "two", force: true });
  assert.deepEqual([replaced.undoEndsWithServer, (await undo(other, replaced)).done], [undefined, 1]);
});

Deno.test("an undo puts nothing where other people have since been let in", async () => {
  const writes = [
    ["notes_move", { identifier: "Plan", folder: "Notes" }],
    ["notes_delete", { identifier: "Plan" }],
    ["notes_update", { identifier: "Plan", find: "secret", replace_with: "" }],
    ["notes_update", { identifier: "Plan", body: "public", force: true }],
    ["notes_update", { identifier: "List", name: "New", force: true }],
    ["notes_delete_folder", { identifier: "Work/Private" }],
    ["notes_rename_folder", { identifier: "Work/Private", new_name: "Public" }],
  ];
  const library = {
    folders: ["Work", "Work/Private"],
    notes: [{ title: "Plan", lines: ["a secret"], folder: "Work" }, {
      title: "List",
      lines: [{ done: true, text: "x" }],
      folder: "Work",
    }],
  };
  for (const lagging of [false, true]) {
    for (const write of writes) {
      await using notes = await openNotes(library, { lagging });
      const reply = await notes.call(...write);
      notes.mac.user.shareFolder("Work");
      const state = notes.mac.state();
      const { failed } = await undo(notes, reply);
      assert.match(failed[0].message, /other people/, JSON.stringify(write));
      assert.deepEqual(notes.mac.state(), state);
    }
  }
});

Deno.test("a note goes back to a folder that was shared all along", async () => {
  await using notes = await openNotes({
    folders: [{ path: "Team", shared: true }],
    notes: [{ title: "Plan", folder: "Team" }],
  });
  await undo(notes, await notes.call("notes_move", { identifier: "Plan", folder: "Notes" }));
  await undo(notes, await notes.call("notes_rename_folder", { identifier: "Team", new_name: "Crew" }));
  assert.equal(notes.mac.note("Plan").folder, "Team");
});

Deno.test("the history holds no hash that a note's text alone would give", async () => {
  for (const [account, lagging] of [["icloud", false], ["icloud", true], ["local", true]]) {
    await using notes = await openNotes(
      { accounts: [account], notes: ["Bank\nPIN 4821", "Safe\nPIN 4821"] },
      { lagging },
    );
    await notes.update("Bank", { body: "PIN 1234", force: true });
    await notes.call("notes_delete", { identifier: "Safe" });
    await notes.call("notes_create", { name: "Door", body: "PIN 1234" });
    const history = Deno.readTextFileSync(join(notes.mac.dataDir, "history.jsonl"));
    const texts = ["BankPIN4821", "BankPIN1234", "SafePIN4821", "DoorPIN1234"];
    const guesses = texts.flatMap((text) => [text, `${text}0`, shortHash(text)]).map(shortHash);
    const uuids = notes.mac.notes().map(({ identifier }) => identifier);
    for (const secret of [...guesses, ...uuids]) assert.ok(!history.includes(secret));
    assert.doesNotMatch(history, /"bold":\d\d?\b/);
  }
});

Deno.test("a bulk write leaves a note that no longer meets its condition, even if edited within the second", async () => {
  await using notes = await openNotes({ notes: ["A\nold draft", "B\nold draft"] }, { lagging: true });
  notes.mac.user.edit("A", ["A", "final"], { modified: notes.mac.note("A").modified });
  const { done, failed } = await notes.call("notes_delete_where", { search: "draft", confirm: true });
  assert.deepEqual([done, failed[0].code, Boolean(notes.mac.note("A").trashed)], [1, "conflict", false]);
});

Deno.test("a folder that has gained a subfolder since its preview is not deleted", async () => {
  await using notes = await openNotes({ folders: ["Work"], notes: [{ title: "A", folder: "Work" }] });
  await notes.call("notes_delete_folder", { identifier: "Work" });
  notes.mac.user.createFolder("Work/New");
  await notes.refuses("notes_delete_folder", { identifier: "Work", confirm: true }, "conflict");
});

Deno.test("no script jams a note that the shortcut has just changed, whichever server sends it", async () => {
  await using notes = await openNotes({ folders: ["Work"], notes: ["Plan\nsome words"] }, {
    ...SET_UP,
    jams: true,
  });
  await using other = await connect([...notes.mac.args, "--data-dir", join(notes.mac.home, "other")]);
  await undo(notes, await notes.append("Plan", "more"));
  await notes.update("Plan", { pinned: true });
  await other.call("notes_update", { identifier: "Plan", name: "Scheme" });
  await notes.update("Scheme", { add_tags: ["home"], folder: "Work" });
  const made = await notes.call("notes_create", { name: "Jobs", body: "- [ ] sweep", folder: "Work" });
  const ticked = await notes.update(made.id, { check: ["sweep"], force: true });
  await other.call("notes_delete", { identifier: ticked.id });
  assert.deepEqual(
    notes.mac.notes().filter(({ trashed }) => !trashed).map(({ name, folder }) => [name, folder]),
    [["Scheme", "Work"]],
  );
});

Deno.test("a bulk delete that breaks off, and an undo that does, are recorded as far as they came", async () => {
  const library = {
    folders: ["Work"],
    notes: Array.from({ length: 8 }, (_, i) => ({ title: `N${i}`, folder: "Work" })),
  };
  await using notes = await openNotes(library);
  const trashed = () => notes.mac.notes().filter((note) => note.trashed).length;
  notes.mac.fault({ on: "move", skip: 5, crash: true });
  await notes.fails("notes_delete_where", { folder: "Work", confirm: true }, "outcome_unknown");
  const [{ change, count }] = await notes.all("history");
  assert.deepEqual([count, trashed()], [5, 5]);
  notes.mac.fault({ on: "move", skip: 2, crash: true });
  await notes.fails("undo", { change }, "outcome_unknown");
  await using other = await notes.newServer();
  assert.deepEqual([(await undo(other, { change })).failed, trashed()], [undefined, 0]);
});

Deno.test("an undo that failed after its first part goes on from there", async () => {
  await using notes = await openNotes({ folders: ["Work"], notes: ["Plan\nwords"] });
  const [appended, moved] = [
    await notes.append("Plan", "more"),
    await notes.update("Plan", { name: "Scheme", folder: "Work" }),
  ];
  await skip(5_000);
  notes.mac.fault({ on: "move", ignore: true });
  assert.equal((await undo(notes, moved)).done, 0);
  for (const reply of [moved, appended]) assert.equal((await undo(notes, reply)).done, 1);
  assert.deepEqual([notes.mac.note("Plan").text, notes.mac.note("Plan").folder], ["Plan\nwords", "Notes"]);
});

Deno.test("a note with Monostyled lines is rewritten only where a script can set that style", async () => {
  for (const [generation, edits] of [["macos-15", "none"], ["macos-26", "any"]]) {
    await using notes = await openNotes({
      generation,
      notes: [["Code", { style: "monospaced", text: "ls" }]],
    });
    assert.equal((await notes.get("Code")).edits, edits);
    await notes.raw("notes_update", { identifier: "Code", name: "Shell" });
    assert.equal(notes.mac.notes()[0].paragraphs[1].style, "monospaced");
    await notes.call("notes_create", { name: "Ours", body: "```\nls\n```" });
    assert.equal((await notes.get("Ours")).edits, "any");
  }
});

Deno.test("before macOS 26, no refusal sends the user to setup", async () => {
  await using notes = await openNotes({ notes: [["Jobs", { done: false, text: "sweep" }]] }, {
    shortcuts: { macOS: 15 },
  });
  for (const args of [{ check: ["sweep"] }, { add_tags: ["home"] }, { mode: "append", body: "mop" }]) {
    const { message } = (await notes.raw("notes_update", { identifier: "Jobs", ...args })).reply.error;
    assert.match(message, /not available on this macOS/);
    assert.doesNotMatch(message, /setup/);
  }
});

Deno.test("what a script would change without a sign counts as a loss", async () => {
  const cases = [
    [[{ style: "numbered", text: "a" }, { style: "numbered", start: 1, text: "b" }], /starts again/],
    [[{ font: "Menlo", text: "a" }], /plain code font/],
    [[{ font: "Courier", text: "a" }], /plain code font/],
    [[{ style: "bullet", text: "a" }, { style: "bullet", text: "" }, ""], /empty list item/],
    [[{ color: [1, 0, 0, 0.5], text: "a" }], /translucent/],
    [[["a", { highlight: "mint", text: " " }, "b"]], /highlight/],
  ];
  await using notes = await openNotes({ notes: cases.map(([lines], at) => [`Plan ${at}`, ...lines]) });
  for (const [at, [, loss]] of cases.entries()) {
    await notes.refuses(
      "notes_update",
      { identifier: `Plan ${at}`, name: "New" },
      "would_lose_content",
      loss,
    );
  }
});

Deno.test("a bold line keeps its size, whichever it is", async () => {
  const sizes = [15, 18, 21, 22, 24, 29];
  await using notes = await openNotes({
    notes: [["Plan", ...sizes.map((size) => ({ bold: true, size, text: `s${size}` }))]],
  });
  const look = () => notes.mac.note("Plan").paragraphs.slice(1, 7).map(({ spans }) => spans[0].size);
  await notes.update("Plan", { patch: [{ old: "s22", new: "other" }] });
  assert.deepEqual(look(), sizes);
  await notes.update("Plan", { body: (await notes.body("Plan")).replace("s15", "s15 too") });
  assert.deepEqual(look(), sizes);
});

Deno.test("a text size that Notes writes into a note makes the edit irreversible, and no undo adds one", async () => {
  for (const textSize of [0, 2]) {
    await using notes = await openNotes({ notes: ["A\none", "B\none"] }, { ...SET_UP, textSize });
    assert.equal((await notes.update("A", { find: "one", replace_with: "two" })).irreversible, true);
    assert.equal((await notes.update("A", { find: "two", replace_with: "three" })).irreversible, undefined);
    const { change } = await notes.append("B", "two");
    const before = notes.mac.note("B");
    assert.match((await undo(notes, { change })).failed[0].message, /text size/);
    assert.deepEqual(notes.mac.note(before.id), before);
  }
});

Deno.test("while the store lags, a pin is irreversible, since the user may just have set it", async () => {
  await using notes = await openNotes({ notes: ["Plan\nwords"] }, { ...SET_UP, lagging: true });
  notes.mac.user.pin("Plan");
  const { change, irreversible } = await notes.update("Plan", { pinned: true });
  assert.equal(irreversible, true);
  await notes.refuses("undo", { change }, "unsupported");
});

Deno.test("a new note whose original stayed out of the trash is locked with it, but outlives it", async () => {
  for (const action of ["lock", "erase"]) {
    await using notes = await openNotes({ notes: [["Plan", "secret", { image: "a.png" }]] });
    const { id } = notes.mac.note("Plan");
    notes.mac.fault({ on: "change", skip: 1, error: -10000, times: Infinity });
    await notes.update("Plan", { name: "Scheme", force: true });
    notes.mac.clearFaults();
    notes.mac.user[action](id);
    assert.deepEqual(await notes.found("secret"), action === "lock" ? [] : ["Scheme"]);
  }
});
