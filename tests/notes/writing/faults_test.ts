import assert from "node:assert/strict";
import { createMac } from "../../simulated_mac/mac.ts";
import { connect } from "../../support/client.ts";
import { openNotes } from "../../support/notes.ts";

const LIBRARY = {
  folders: ["Work", "Empty"],
  notes: ["A\none", { title: "Old", trashed: true }, ["List", { done: true, text: "x" }]],
};
const live = (mac, text) =>
  mac.notes().filter((note) => !note.trashed && !note.erased && note.text.includes(text));

/** Each write, the command of it that matters, and how to see that it took effect. */
const WRITES = [
  ["notes_create", { name: "New" }, "make note", (mac) => live(mac, "New").length === 1],
  [
    "notes_update",
    { identifier: "A", mode: "append", body: "two" },
    "set body",
    (mac) => live(mac, "two").length === 1,
  ],
  [
    "notes_update",
    { identifier: "A", body: "two", force: true },
    "set body",
    (mac) => live(mac, "two").length === 1,
  ],
  [
    "notes_update",
    { identifier: "List", name: "New", force: true },
    "make note",
    (mac) => live(mac, "New").length === 1,
  ],
  ["notes_move", { identifier: "A", folder: "Work" }, "move note", (mac) => mac.note("A").folder === "Work"],
  ["notes_delete", { identifier: "A" }, "move note", (mac) => mac.note("A").trashed],
  ["notes_restore_note", { identifier: "Old" }, "move note", (mac) => !mac.note("Old").trashed],
  [
    "notes_create_folder",
    { name: "New" },
    "make folder",
    (mac) => mac.folders().some(({ name }) => name === "New"),
  ],
  [
    "notes_rename_folder",
    { identifier: "Work", new_name: "New" },
    "set name",
    (mac) => mac.folders().some(({ name }) => name === "New"),
  ],
  ["notes_delete_folder", { identifier: "Empty" }, "delete folder", (mac) => mac.folder("Empty").deleted],
];
const FAULTS = [{ crash: true }, { error: -1728 }, { error: -10000 }, { error: -1712 }, { timeOut: true }]
  .flatMap((fault) => [fault, { ...fault, after: true }]);

async function writeWithFault([tool, args, on, tookEffect], fault) {
  await using notes = await openNotes(LIBRARY);
  notes.mac.fault({ on, ...fault });
  const { isError, reply, text } = await notes.raw(tool, args);
  const context = `${tool} ${JSON.stringify(fault)}: ${text}`;
  if (reply.error?.code === "outcome_unknown") {
    assert.match(reply.error.message, /Look in Notes rather than repeat/);
  } else assert.equal(tookEffect(notes.mac), !isError, context);
  assert.equal(notes.mac.changes().filter(({ name }) => name === on).length, 1, context);
  assert.ok(notes.mac.notes().every(({ erased }) => !erased), context);
}

for (const fault of FAULTS) {
  Deno.test(`${JSON.stringify(fault)} ends in a true answer or outcome_unknown, and in no second attempt`, async () => {
    for (const write of WRITES) await writeWithFault(write, fault);
  });
}

Deno.test("a command that Notes accepts and ignores is not reported as done", async () => {
  for (const write of WRITES.filter(([, , on]) => !on.startsWith("make"))) {
    await writeWithFault(write, { ignore: true });
  }
});

Deno.test("an error after success is seen through by reading back", async () => {
  await using notes = await openNotes(LIBRARY);
  notes.mac.fault({ on: "change", error: -1728, after: true, times: 2 });
  await notes.append("A", "two");
  assert.equal((await notes.call("notes_move", { identifier: "A", folder: "Work" })).folder, "Work");
});

Deno.test("repeating an append whose outcome was unknown does not double it", async () => {
  await using notes = await openNotes(LIBRARY, { lagging: true });
  notes.mac.fault({ on: "set body", crash: true, after: true });
  const args = { identifier: "A", mode: "append", body: "two" };
  await notes.fails("notes_update", args, "outcome_unknown");
  await notes.refuses("notes_update", args, "conflict");
});

Deno.test("refused Automation names the setting, and works once it is granted", async () => {
  await using notes = await openNotes(LIBRARY);
  await notes.append("A", "two");
  const grant = notes.mac.refuseAutomation();
  for (const [tool, args] of WRITES) {
    await notes.refuses(tool, args, "permission_denied", /Privacy & Security > Automation/);
  }
  grant();
  await notes.append("A", "three");
});

Deno.test("an unanswered prompt is permission_denied with nothing written, and writes queued behind it never start", async () => {
  using mac = createMac({ library: LIBRARY });
  await using server = await connect(mac.args, { limitMs: 4_000 });
  const answer = mac.leavePromptUnanswered();
  await Promise.all([
    server.fails("notes_create", { name: "First" }, "permission_denied", /prompt/),
    server.fails("notes_create", { name: "Second" }, "unavailable", /not started/),
  ]);
  answer();
  await server.call("notes_create", { name: "Third" });
  assert.deepEqual(mac.changes().map(({ name }) => name), ["make note"]);
});

Deno.test("Notes not running gives advice, not the raw error", async () => {
  await using notes = await openNotes(LIBRARY);
  notes.mac.fault({ error: -600, times: Infinity });
  await notes.refuses("notes_create", { name: "A" }, "unavailable", /^Notes is not running.*Open Notes/);
});

Deno.test("without osascript, a write says that it needs a Mac", async () => {
  using mac = createMac({ library: LIBRARY });
  await using server = await connect([...mac.args, "--osascript", `${mac.home}/absent`]);
  await server.fails("notes_create", { name: "A" }, "unsupported", /needs a Mac/);
});
