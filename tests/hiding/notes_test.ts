import assert from "node:assert/strict";
import { workplace } from "../notes/export/support.ts";
import { hasJsc } from "../simulated_mac/mac.ts";
import { runMain } from "../support/client.ts";
import { openBoth } from "./support.ts";

const HIDE = ["--exclude-folder", "health"];
const notes = {
  accounts: ["icloud", "local"],
  folders: ["Work/Old", "Home/Health", { path: "Tagged", smart: { tag: "TODO" } }],
  notes: [
    { folder: "Work", lines: ["Plan", "call the bank", [{ tag: "todo" }]] },
    { folder: "Work", lines: ["Rent", "due soon"] },
    {
      folder: "Health",
      lines: ["Scan", "call the clinic", [{ tag: "todo" }], { file: "a.txt", content: "x" }],
    },
    { folder: "Health/Teeth", lines: ["Dentist"] },
    { folder: "Health", account: "local", lines: ["Pills"] },
    { folder: "Work", lines: ["Binned"], trashed: true },
  ],
};

function test(name, options, body) {
  Deno.test(name, async () => {
    const { args = HIDE, ...rest } = options;
    await using both = await openBoth(args, { notes, ...rest });
    /** The error of a call that must fail and leave Notes as it was. */
    const refuses = async (...call) => {
      const before = both.mac.state();
      const error = await both.fails(...call);
      assert.deepEqual(both.mac.state(), before);
      return error;
    };
    await body({ ...both, refuses });
  });
}

test("a name hides every folder that it fits, with all below it, and a path only one", {}, async (s) => {
  const paths = async (server) =>
    (await server.all("notes_list_folders")).map(({ account, path }) => `${account}/${path}`)
      .filter((path) => path.includes("Health"));
  assert.deepEqual(await paths(s), []);
  assert.deepEqual(await s.names("notes_list"), ["Plan", "Rent"]);
  assert.deepEqual(await s.names("notes_list", { folder: "Tagged" }), ["Plan"]);
  assert.deepEqual(await s.all("notes_list_tags"), [{ tag: "todo", noteCount: 1 }]);
  const narrow = await s.start(["--exclude-folder", " icloud / HEALTH/"]);
  assert.deepEqual(await paths(narrow), ["iCloud/Home/Health", "On My Mac/Health"]);
  const { checks } = await (await s.start([...HIDE, "--tools", "notes"])).call("doctor");
  const detailOf = (name) => checks.find((check) => check.name === name).detail;
  assert.equal(detailOf("Hidden folders"), "4 folders, 3 notes, and 1 in the trash");
  assert.match(detailOf("Notes store"), /^2 notes/);
});

test("a hidden id answers exactly as one that never existed", {}, async ({ mac, raw }) => {
  const { id, identifier } = mac.note("Scan");
  const file = mac.library.attachment("a.txt").identifier;
  const unknown = (real) =>
    real.includes("/p") ? real.replace(/\d+$/, "9999") : crypto.randomUUID().toUpperCase();
  const calls = [
    ["notes_get", (identifier) => ({ identifier }), [id, identifier]],
    ["notes_delete", (identifier) => ({ identifier }), [id, mac.note("Binned").id]],
    ["notes_query_where", (one) => ({ ids: [one] }), [id, identifier]],
    ["notes_query_where", (links_to) => ({ links_to }), [id]],
    ["notes_move", (folder) => ({ identifier: "Plan", folder }), [mac.folder("Health").id]],
    ["notes_get_attachment", (id) => ({ id }), [file]],
  ];
  for (const [tool, argsFor, ids] of calls) {
    const answer = async (one) => (await raw(tool, argsFor(one))).text.replaceAll(one, "ID");
    for (const one of ids) assert.equal(await answer(one), await answer(unknown(one)));
  }
});

test(
  "a name that fits no folder stops every Notes tool",
  { args: [...HIDE, "--exclude-folder", "Helth"] },
  async (s) => {
    const { change } = await s.other.call("notes_create", { name: "New" });
    const calls = { notes_list: {}, notes_create: { name: "More" }, history: {}, undo: { change } };
    for (const [tool, args] of Object.entries(calls)) {
      const error = await s.refuses(tool, args, "unavailable", /--exclude-folder "Helth" fits no folder/);
      assert.equal(error.candidates, undefined);
    }
    const { checks } = await (await s.start(["--exclude-folder", "Helth", "--tools", "notes"])).call(
      "doctor",
    );
    assert.deepEqual(checks.filter(({ ok }) => !ok).map(({ name }) => name), ["Hidden folders"]);
    await s.call("reminders_list_templates");
  },
);

test("without the store, nothing is created and history is not shown", {}, async (s) => {
  await s.other.call("notes_create", { name: "New", folder: "Teeth" });
  const blind = await s.start([...HIDE, "--notes-dir", `${s.mac.home}/nowhere`]);
  await blind.fails("notes_create", { name: "More" }, "unavailable");
  await blind.fails("history", {}, "unavailable");
});

test("what a running server has hidden stays hidden under any name", {
  args: ["--exclude-folder", "iCloud/Health"],
}, async (s) => {
  assert.deepEqual(await s.names("notes_list"), ["Pills", "Plan", "Rent"]);
  s.mac.user.moveFolder("Health/Teeth", "Work");
  s.mac.user.renameFolder("Health", "Body");
  assert.deepEqual(await s.names("notes_list"), ["Pills", "Plan", "Rent"]);
  await s.refuses("notes_create_folder", { name: "Body/More" }, "conflict");
  await (await s.start(["--exclude-folder", "iCloud/Health"])).fails("notes_list", {}, "unavailable");
});

test("no folder gets a hidden name, and none that holds a hidden one is renamed or deleted", {
  args: [...HIDE, "--exclude-folder", "Work/Old"],
}, async ({ refuses, call, mac }) => {
  for (const name of ["Health", "HEALTH/More", "Work/Health", "On My Mac/Work/Old"]) {
    await refuses("notes_create_folder", { name }, "permission_denied", /another name/);
  }
  await call("notes_create_folder", { name: "On My Mac/Job/Old" });
  for (const new_name of ["Health", "Work"]) {
    await refuses("notes_rename_folder", { identifier: "Job", new_name }, "permission_denied");
  }
  await refuses("notes_rename_folder", { identifier: "Home", new_name: "House" }, "permission_denied");
  await refuses(
    "notes_delete_folder",
    { identifier: mac.folder("Home").id, confirm: true },
    "permission_denied",
  );
});

test(
  "the trash shows only what history saw come from a visible folder, until it moves again",
  {},
  async (s) => {
    const trash = async () =>
      (await (await s.start(HIDE)).all("notes_recently_deleted")).map(({ name }) => name).sort();
    assert.equal((await s.call("notes_delete", { identifier: "Plan" })).trashed, true);
    await s.other.call("notes_delete", { identifier: "Rent" });
    await s.other.call("notes_delete", { identifier: "Scan" });
    assert.deepEqual(await trash(), ["Plan", "Rent"]);
    s.mac.user.move("Rent", "Health");
    s.mac.user.trash("Rent");
    assert.deepEqual(await trash(), ["Plan"]);
    assert.deepEqual((await s.all("history")).map(({ items }) => items[0].name), ["Plan"]);
    assert.match(
      (await s.call("notes_restore_note", { identifier: "Plan" })).warnings[0],
      /last seen in "Work"/,
    );
  },
);

for (const lagging of [false, true]) {
  const store = lagging ? "lagging" : "prompt";
  test(`a previous version can be read until its note is hidden (${store} store)`, { lagging }, async (s) => {
    const { id, previousVersion } = await s.call("notes_update", {
      identifier: "Rent",
      body: "paid",
      force: true,
    });
    assert.match((await s.call("notes_get", { identifier: previousVersion })).body, /due soon/);
    s.mac.flush();
    await s.other.call("notes_move", { identifier: id, folder: "Teeth" });
    for (const identifier of [id, previousVersion]) await s.fails("notes_get", { identifier }, "not_found");
    assert.deepEqual(await s.all("history"), []);
  });

  test(`visible changes are undone as ever (${store} store)`, { lagging }, async ({ call, names, mac }) => {
    const writes = [
      ["notes_create_folder", { name: "Work/New" }],
      ["notes_create", { name: "Fresh", folder: "New" }],
      ["notes_update", { identifier: "Rent", body: "paid", force: true }],
      ["notes_delete_folder", { identifier: "Work", confirm: true }],
    ];
    const changes = [];
    for (const [tool, args] of writes) changes.unshift((await call(tool, args)).change);
    assert.equal((await call("history")).total, 4);
    for (const change of changes) {
      const { matched, done, failed } = await call("undo", { change });
      assert.deepEqual([done, failed], [matched, undefined]);
    }
    assert.deepEqual(await names("notes_list", { folder: "Work", include_subfolders: true }), [
      "Plan",
      "Rent",
    ]);
    assert.match(mac.note((await call("notes_get", { identifier: "Rent" })).id).text, /due soon/);
  });
}

for (const isDeletedThere of [false, true]) {
  const fate = isDeletedThere ? "moved below a hidden one and deleted" : "moved below a hidden one";
  test(`history lacks a folder that an undo made again, once it is ${fate}`, {}, async (s) => {
    await s.call("notes_move", { identifier: "Rent", folder: "Old" });
    await s.call("notes_move", { identifier: "Rent", folder: "Work" });
    for (let round = 0; round < 2; round++) {
      const { change } = await s.call("notes_delete_folder", { identifier: "Old" });
      await s.call("undo", { change });
    }
    assert.equal((await s.call("history")).total, 4);
    const { id } = s.mac.folder("Work/Old");
    s.mac.user.moveFolder(id, "Home/Health");
    if (isDeletedThere) s.mac.user.deleteFolder(id);
    for (const server of [s, await s.start(HIDE)]) assert.deepEqual(await server.all("history"), []);
  });
}

test("history still shows the making of a visible folder that an undo has deleted", {}, async ({ call }) => {
  const { change } = await call("notes_create_folder", { name: "Work/New" });
  await call("undo", { change });
  const { results } = await call("history");
  assert.deepEqual(results.map(({ change, undone }) => [change, undone]), [[change, true]]);
});

test("of a bulk change, history and undo reach only the visible part", {}, async ({ other, call, mac }) => {
  const { change } = await other.call("notes_delete_where", { search: "call", confirm: true });
  assert.equal((await call("history")).results[0].count, 1);
  assert.deepEqual(await call("undo", { change }), { matched: 1, done: 1 });
  assert.deepEqual([mac.note("Plan").trashed, mac.note("Scan").trashed], [false, true]);
});

const UNSAVED = {
  "moved into a hidden folder": ({ move }) => move("Rent", "Health/Teeth"),
  "moved into a new folder below a hidden one": ({ move, createFolder }) =>
    move("Rent", createFolder("Health/New")),
  "in a folder that got a hidden name": ({ renameFolder }) => renameFolder("Work", "HEALTH"),
  "in a folder that was moved into a hidden one": ({ moveFolder }) => moveFolder("Work", "Health"),
};
for (const containerError of [undefined, -1728]) {
  for (const [how, act] of Object.entries(UNSAVED)) {
    const name = `before the store shows it, a note ${how} is left alone${
      containerError ? ", if it names no folder too" : ""
    }`;
    test(name, { lagging: true, containerError, shortcuts: { macOS: 26, setUp: true } }, async (s) => {
      const { id } = s.mac.note("Rent");
      act(s.mac.user);
      s.mac.user.edit(id, ["Biopsy", "result"]);
      const calls = [
        ["notes_update", { identifier: "Rent", body: "more", mode: "append" }],
        ["notes_update", { identifier: id, pinned: true }],
        ["notes_move", { identifier: id, folder: "Home" }],
        ["notes_delete", { identifier: "Rent" }],
      ];
      const before = s.mac.state();
      for (const [tool, args] of calls) {
        const error = await (await s.start(HIDE)).fails(tool, args, "not_found");
        assert.doesNotMatch(JSON.stringify(error), /Biopsy|result|Health/i);
      }
      assert.deepEqual(s.mac.state(), before);
    });
  }
}

test("before the store shows it, a folder that has become hidden takes nothing, nor is its parent renamed", {
  lagging: true,
}, async (s) => {
  s.mac.user.renameFolder("Work/Old", "Health");
  await s.refuses("notes_create", { name: "New", folder: "Old" }, "not_found");
  await s.refuses("notes_move", { identifier: "Rent", folder: "Old" }, "not_found");
  await s.refuses("notes_rename_folder", { identifier: "Old", new_name: "Older" }, "not_found");
  await s.refuses("notes_delete_folder", { identifier: "Old" }, "not_found");
  await s.refuses("notes_rename_folder", { identifier: "Work", new_name: "Job" }, "permission_denied");
});

for (const macOS of [26, 27]) {
  test(`nothing passes through a hidden default folder (macOS ${macOS})`, {
    args: ["--exclude-folder", "iCloud/Notes"],
    shortcuts: { macOS, setUp: true },
  }, async ({ refuses, call, mac }) => {
    const { id } = mac.folder("Notes", "icloud");
    const checklist = { name: "List", body: "- [ ] milk" };
    await refuses("notes_create", checklist, "permission_denied", /Name a folder/);
    assert.equal((await call("notes_create", { ...checklist, folder: "Work" })).folder, "Work");
    const { previousVersion } = await call("notes_update", { identifier: "Rent", body: "paid", force: true });
    await refuses("notes_restore_note", { identifier: previousVersion }, "not_found", /destination_folder/);
    assert.equal((await call("notes_create_folder", { name: "New" })).account, "iCloud");
    assert.deepEqual(mac.changes().filter(({ target }) => target === id), []);
    // A note that the shortcut makes has to be moved to its folder.
    assert.deepEqual(mac.changes().filter(({ name }) => name === "move note").map(({ target }) => target), [
      previousVersion,
    ]);
    mac.user.share("Rent");
    await refuses(
      "notes_update",
      { identifier: mac.note("Rent").id, body: "owed", force: true },
      "permission_denied",
      /shared/,
    );
  });
}

test("a hidden note of the same title is a rival for the shortcut, and is not named", {
  shortcuts: { macOS: 26, setUp: true },
}, async (s) => {
  const id = s.mac.user.create({ folder: "Health", lines: ["Rent", "something else"] });
  const error = await s.refuses("notes_update", { identifier: "Rent", pinned: true }, "ambiguous");
  assert.ok(!JSON.stringify(error).includes(id));
});

Deno.test("an export lacks what is hidden, and does not start if a name fits nothing", async () => {
  using place = workplace(notes);
  const { paths, summary } = await place.export("out", HIDE);
  assert.deepEqual(paths.filter((path) => !path.endsWith("/")), [
    "iCloud/Work/Plan.md",
    "iCloud/Work/Rent.md",
  ]);
  assert.doesNotMatch(paths.join() + summary, /Health|Teeth/);
  const { code, stderr } = await runMain(["--exclude-folder", "Helth", ...place.args(`${place.out}2`)]);
  assert.equal(code, 1);
  assert.match(stderr, /fits no folder/);
});

Deno.test("the script finds what is hidden under JavaScriptCore too", { ignore: !hasJsc }, async () => {
  await using both = await openBoth(HIDE, { notes, engine: "jsc", lagging: true });
  both.mac.user.move("Rent", "Health/Teeth");
  await both.fails("notes_delete", { identifier: "Rent" }, "not_found");
  assert.equal((await both.call("notes_delete", { identifier: "Plan" })).trashed, true);
});
