import assert from "node:assert/strict";
import { createMac } from "../../simulated_mac/mac.ts";
import { skip } from "../../support/clock.ts";
import { openNotes } from "../../support/notes.ts";
import { isLong } from "../../support/random.ts";
import { exportInProcess } from "../export/support.ts";
import { forbidStore, manyNotes, sentBy } from "./support.ts";

const LIBRARY = {
  folders: ["Health", "Work/Old"],
  notes: [
    { lines: ["Diary", "marzipan", { file: "a.txt", content: "marzipan" }], folder: "Work/Old" },
    { lines: ["Plan", "marzipan"], folder: "Work/Old" },
    { lines: ["Rent", "call"], folder: "Work" },
  ],
};
const HIDING = { lagging: true, args: ["--exclude-folder", "Health"] };

/** A rewrite leaves a copy in the trash, and a line in the history. Returns all that then could show a note. */
async function withTraces(notes) {
  await notes.get("Plan");
  const { previousVersion } = await notes.update("Plan", { body: "more marzipan" });
  notes.mac.flush();
  const calls = [
    ["notes_get_folder", {}],
    ["notes_search", { query: "marzipn" }],
    ["notes_recently_deleted", {}],
    ["notes_get", { identifier: previousVersion }],
    ["notes_get_attachment", { id: notes.mac.library.attachment("a.txt").identifier }],
    ["notes_delete_where", { ids: [notes.mac.note("Diary").id] }],
    ["history", {}],
  ];
  return async () => {
    await skip(1_000);
    const texts = [];
    for (const call of calls) texts.push((await notes.raw(...call)).text);
    return texts;
  };
}

Deno.test("a note that was just locked shows no text, and nor does its copy", async () => {
  await using notes = await openNotes(LIBRARY, { lagging: true });
  const replies = await withTraces(notes);
  assert.equal((await replies()).filter((text) => text.includes("marzipan")).length, 6);
  notes.mac.user.lock("Diary");
  notes.mac.user.lock(notes.mac.notes().find(({ name, trashed }) => name === "Plan" && !trashed).id);
  assert.doesNotMatch((await replies()).join(), /marzipan/);
  assert.equal((await notes.get("Diary")).locked, true);
  assert.equal(await notes.body("Rent"), "Rent\ncall");
  notes.mac.quitNotes();
  assert.doesNotMatch((await replies()).join(), /marzipan/);
});

Deno.test("another server shows no original whose unsaved replacement was just locked or hidden", async () => {
  for (const hide of [(user, id) => user.lock(id), (user, id) => user.move(id, "Health")]) {
    await using notes = await openNotes(LIBRARY, HIDING);
    const { id } = await notes.update("Diary", { patch: [{ old: "marzipan", new: "nougat" }], force: true });
    await using other = await notes.newServer();
    assert.match((await other.raw("notes_list")).text, /Diary/);
    hide(notes.mac.user, id);
    await skip(1_000);
    for (const tool of ["notes_list", "notes_recently_deleted", "history"]) {
      assert.doesNotMatch((await other.raw(tool)).text, /Diary/, tool);
    }
  }
});

Deno.test("without the store, the trashed copy of a locked note is not shown, even if history lacks it", async () => {
  await using notes = await openNotes(LIBRARY);
  await withTraces(notes);
  Deno.removeSync(`${notes.mac.dataDir}/history.jsonl`);
  notes.mac.user.lock(notes.mac.notes().find(({ name, trashed }) => name === "Plan" && !trashed).id);
  using _ = forbidStore(notes.mac);
  await using server = await notes.newServer();
  assert.deepEqual(await server.all("notes_recently_deleted"), []);
});

Deno.test("in a large library with a locked note, the very next read knows of a lock or a move", {
  ignore: !isLong,
}, async () => {
  const library = { ...LIBRARY, notes: [...LIBRARY.notes, "Last\nword", ...manyNotes(5_000, 5)] };
  await using notes = await openNotes(library, { ...HIDING, measuredCosts: true });
  const { mac } = notes;
  const next = (identifier) =>
    skip(3_000).then(() => sentBy(mac, () => notes.raw("notes_get", { identifier })));
  mac.user.lock("Rent");
  mac.flush();
  await next("Plan");
  mac.user.move("Plan", "Health");
  assert.equal((await next("Plan")).result.reply.error.code, "not_found");
  mac.user.lock("Diary");
  for (const expected of [2, 1]) {
    const { result: { reply }, scripts } = await next("Diary");
    assert.deepEqual([reply.locked, reply.body, scripts], [true, undefined, expected]);
  }
  mac.flush();
  await next("Diary");
  mac.user.erase("Diary");
  mac.user.lock("Last");
  assert.equal((await next("Last")).result.reply.locked, true);
});

const WAYS = {
  "moved there": ({ user }, ids) => ids.forEach((id) => user.move(id, "Health")),
  "moved to a new folder there": ({ user }, ids) => {
    const folder = user.createFolder("Health/New");
    ids.forEach((id) => user.move(id, folder));
  },
  "moved there and trashed": ({ user }, ids) =>
    ids.forEach((id) => (user.move(id, "Health"), user.trash(id))),
  "locked and moved there": ({ user }, ids) => ids.forEach((id) => user.move(user.lock(id), "Health")),
  "in a folder that was moved there": ({ user }) => user.moveFolder("Work/Old", "Health"),
  "in a folder that got its name": ({ user }) => user.renameFolder("Work/Old", "health"),
};
for (const [way, hide] of Object.entries(WAYS)) {
  Deno.test(`a hidden folder hides a note that is ${way}, before Notes saves that`, async () => {
    await using notes = await openNotes(LIBRARY, HIDING);
    const ids = ["Diary", "Plan"].map((name) => notes.mac.note(name).id);
    const replies = await withTraces(notes);
    assert.match((await replies()).at(-1), /Plan/);
    hide(notes.mac, ids);
    assert.doesNotMatch((await replies()).join(), /marzipan|Diary|Plan/);
    assert.deepEqual(await notes.names("notes_list"), ["Rent"]);
  });
}

Deno.test("one script answers for all notes and for a second, and never starts Notes", async () => {
  await using notes = await openNotes(LIBRARY, HIDING);
  const { mac } = notes;
  const burst = () => Promise.all([notes.get("Plan"), notes.found("call"), notes.call("history")]);
  assert.equal((await sentBy(mac, () => burst().then(() => notes.get("Rent")))).scripts, 1);
  mac.quitNotes();
  await skip(1_000);
  const { scripts, events, result } = await sentBy(mac, burst);
  assert.deepEqual([scripts, events, result[0].warnings, mac.isNotesRunning()], [1, [], undefined, false]);
});

Deno.test("if Notes.app does not answer, the store decides, and only a server that hides warns", async () => {
  for (const options of [{}, HIDING]) {
    for (const fault of [{ error: -1743 }, { hang: true }]) {
      await using notes = await openNotes(LIBRARY, options);
      const hung = Promise.withResolvers();
      notes.mac.fault({ ...fault, meanwhile: hung.resolve });
      const reply = notes.get("Rent");
      await hung.promise;
      await skip(900);
      const { body, warnings = [] } = await reply;
      assert.deepEqual([body, /did not answer/.test(warnings)], ["Rent\ncall", options === HIDING]);
      // A script that still hangs gives way to a write.
      await notes.call("notes_create", { name: "Next" });
    }
  }
});

Deno.test("an export waits for a slow Notes.app, so a note that was just locked stays off the disk", async () => {
  using mac = createMac({ library: LIBRARY, lagging: true });
  mac.user.lock("Plan");
  mac.slow(250);
  const { stdout } = await exportInProcess([...mac.args, "export", `${mac.home}/out`]);
  assert.match(stdout, /Plan.md: This note is locked/);
});

Deno.test("finding Notes closed is not taken for consent to control it", async () => {
  await using notes = await openNotes(LIBRARY, { running: false });
  notes.mac.fault({ timeOut: true });
  await notes.refuses("notes_create", { name: "New" }, "permission_denied", /Click Allow/);
});

Deno.test("selected lists the notes that are selected in Notes, apart from hidden ones", async () => {
  await using notes = await openNotes(LIBRARY, { args: ["--exclude-folder", "Old"] });
  const { mac } = notes;
  const selected = () => notes.call("notes_list", { selected: true });
  const nothing = await selected();
  assert.equal(nothing.total, 0);
  mac.select("Plan");
  assert.deepEqual(await selected(), nothing);
  mac.select("Plan", "Rent");
  assert.deepEqual((await selected()).results.map(({ name }) => name), ["Rent"]);
  const lift = mac.refuseAutomation();
  await notes.fails("notes_list", { selected: true }, "permission_denied", /Automation/);
  lift();
  mac.quitNotes();
  assert.deepEqual([/not open/.test((await selected()).warnings), mac.isNotesRunning()], [true, false]);
});
