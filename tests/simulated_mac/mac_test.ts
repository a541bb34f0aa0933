import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { createMac, hasJsc } from "./mac.ts";

const library = {
  accounts: ["icloud", "local", "mail"],
  folders: ["Work/Old", { path: "Smart", smart: { pinned: true } }, { path: "Team", shared: true }],
  notes: [
    {
      title: "Plan",
      folder: "Work/Old",
      lines: [{ done: true, text: "R&D" }, { link: "https://a.example/", text: "site" }, { file: "a.pdf" }],
    },
    { lines: "Secret\nword", locked: true },
    { lines: "Letter", account: "mail" },
  ],
};

function script(mac, body) {
  const ids = Object.fromEntries(
    [...mac.notes(), ...mac.folders().toReversed()].map(({ name, id }) => [name, id]),
  );
  return `function run() {
    const ids = ${JSON.stringify(ids)}, app = Application("com.apple.Notes"), account = app.defaultAccount();
    const note = (name) => app.notes.byId(ids[name]), folder = (name) => account.folders.byId(ids[name]);
    const failure = (step) => { try { step(); } catch (error) { return error.errorNumber; } };
    ${body}
  }`;
}

async function evaluate(mac, expression) {
  const { stdout, stderr } = await mac.launch(script(mac, `return JSON.stringify([${expression}]);`));
  assert.equal(stderr, "");
  return JSON.parse(stdout).at(-1);
}

function storedTitles(mac) {
  using db = new DatabaseSync(join(mac.notesDir, "NoteStore.sqlite"), { readOnly: true });
  return db.prepare("SELECT ZTITLE1 FROM ZICCLOUDSYNCINGOBJECT WHERE ZTITLE1 NOT NULL").all().map((row) =>
    row.ZTITLE1
  );
}

for (const engine of ["v8", "jsc"]) {
  const test = (claim, fn) =>
    Deno.test({ name: `${engine}: ${claim}`, ignore: engine === "jsc" && !hasJsc, fn });

  test("a script sees JXA and the language, and nothing of its host", async () => {
    using mac = createMac({ library, engine });
    const types = await evaluate(
      mac,
      "[typeof Deno, typeof print, typeof Temporal, typeof setTimeout, typeof [].toSorted]",
    );
    assert.deepEqual(new Set(types), new Set(["undefined"]));
    assert.equal(
      await evaluate(mac, 'note("Plan").creationDate().toISOString()'),
      "2025-01-01T09:00:00.000Z",
    );
    assert.equal(await evaluate(mac, 'failure(() => Application("Notes").accounts())'), -1700);
    assert.match(
      await evaluate(mac, "(() => { try { null.x; } catch (e) { return e.message; } })()"),
      engine === "jsc" ? /not an object/ : /Cannot read/,
    );
  });

  test("a form that is not known to work stops the script even if it is caught, and fails the test", async () => {
    const mac = createMac({ library, engine });
    const forms = [
      'app.notes.byName("Plan")',
      'note("Plan").pinned()',
      "app.notes.body()",
      'note("Plan").body = "<table></table>"',
    ];
    const before = mac.state();
    for (const form of forms) {
      const { stderr } = await mac.launch(script(mac, `failure(() => ${form}); app.delete(note("Plan"));`));
      assert.match(stderr, /not known to work/);
    }
    assert.deepEqual(mac.state(), before);
    assert.throws(() => mac[Symbol.dispose](), /notes.byName is not known to work/);
  });

  test("a fault strikes before or after the effect, and a hang lasts until the kill", async () => {
    using mac = createMac({ library, engine });
    const rename = (name) => script(mac, `account.folders.byId("${id}").name = "${name}";`);
    const { id } = mac.folder("Work");
    mac.fault({ on: "set name", crash: true });
    assert.deepEqual(await mac.launch(rename("A")), { success: false, stdout: "", stderr: "" });
    assert.equal(mac.folder(id).name, "Work");
    mac.fault({ on: "change", error: -10000, after: true });
    assert.match((await mac.launch(rename("B"))).stderr, /^execution error: .* \(-10000\)\n$/);
    mac.fault({ on: "set", ignore: true });
    assert.ok((await mac.launch(rename("C"))).success);
    assert.equal(mac.folder(id).name, "B");
    const kill = new AbortController();
    mac.fault({ on: "set", hang: true, after: true, meanwhile: () => setTimeout(() => kill.abort(), 20) });
    assert.ok(!(await mac.launch(rename("D"), kill.signal)).success && kill.signal.aborted);
    assert.equal(mac.folder(id).name, "D");
    assert.deepEqual(
      mac.changes(),
      Array(4).fill({ app: "Notes", name: "set name", target: id, changes: true }),
    );
  });
}

Deno.test("the executable takes a large script on stdin, and prints its result or its error", async () => {
  using mac = createMac({ library });
  const run = async (body) => {
    const child = spawn(mac.osascript, ["-l", "JavaScript", "-"]);
    child.stdin.end(script(mac, body));
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { stdout, stderr, code };
  };
  const long = "é".repeat(500_000);
  assert.deepEqual(await run(`note("Plan").body = "${long}"; return note("Plan").plaintext();`), {
    stdout: `${long}\n`,
    stderr: "",
    code: 0,
  });
  mac.refuseAutomation();
  const { stderr, code } = await run("");
  assert.match(stderr, /^execution error: .* \(-1743\)\n$/);
  assert.equal(code, 1);
});

Deno.test("reading a body and writing it back loses ticks, links, styles and files", async () => {
  using mac = createMac({ library });
  const { id } = mac.note("Plan");
  assert.equal(await evaluate(mac, 'note("Plan").plaintext()'), "Plan\nR&D\nsite\n\uFFFC");
  assert.equal(await evaluate(mac, 'note("Secret").body()'), "");
  assert.match(await evaluate(mac, 'note("Plan").body = note("Plan").body()'), /R&ampD/);
  assert.deepEqual(mac.note(id).paragraphs, [
    { spans: [{ text: "Plan", bold: true, size: 24 }] },
    { style: "bullet", spans: [{ text: "R&D" }] },
    { spans: [{ text: "site" }] },
    { spans: [] },
  ]);
});

Deno.test("a trashed note has no readable container, and a second delete erases it", async () => {
  using mac = createMac({ library });
  assert.equal(
    await evaluate(mac, 'app.delete(note("Plan")), failure(() => note("Plan").container().id())'),
    -1728,
  );
  mac.restartNotes();
  assert.equal(await evaluate(mac, 'note("Plan").container().name()'), "Recently Deleted");
  await evaluate(mac, 'app.delete(note("Plan")), app.delete(note("Letter"))');
  assert.deepEqual(mac.notes().map(({ erased }) => erased), [true, false, true]);
});

Deno.test("a move fails within one folder or across accounts, and trashes in a smart folder", async () => {
  using mac = createMac({ library });
  const move = (to) => evaluate(mac, `failure(() => app.move(note("Plan"), { to: ${to} }))`);
  assert.equal(await move('folder("Old")'), -1728);
  assert.equal(await move("app.accounts()[1].defaultFolder()"), -10000);
  assert.equal(await move('folder("Smart")'), null);
  assert.ok(mac.note("Plan").trashed);
});

Deno.test("a deleted folder takes its notes and lingers under its parent; a shared one stays", async () => {
  using mac = createMac({ library });
  await evaluate(mac, 'app.delete(folder("Old")), app.delete(folder("Team"))');
  assert.deepEqual(await evaluate(mac, '[folder("Work").folders.name(), account.folders.name()]'), [
    ["Old"],
    ["Notes", "Recently Deleted", "Work", "Smart", "Team"],
  ]);
  assert.ok(mac.note("Plan").erased);
});

Deno.test("a lagging store changes only on flush, and never holds a mail account's notes", async () => {
  using mac = createMac({ library, lagging: true });
  const id = await evaluate(
    mac,
    '((made) => (folder("Work").notes.push(made), made.id()))(app.Note({ body: "New" }))',
  );
  assert.equal(mac.note(id).folder, "Work");
  assert.deepEqual(storedTitles(mac), ["Plan", "Secret"]);
  mac.flush();
  assert.deepEqual(storedTitles(mac), ["Plan", "Secret", "New"]);
});

Deno.test("more than 40 runs in a row break Notes until it restarts", async () => {
  using mac = createMac({ library, now: () => 0 });
  const succeeds = async () => (await mac.launch(script(mac, ""))).success;
  for (let run = 0; run < 40; run++) assert.ok(await succeeds());
  assert.ok(!await succeeds());
  mac.restartNotes();
  assert.ok(await succeeds());
});

Deno.test("moving a folder reports success, and deletes it", async () => {
  using mac = createMac({ library });
  assert.equal(await evaluate(mac, 'failure(() => app.move(folder("Old"), { to: folder("Team") }))'), null);
  assert.equal(mac.folders().find(({ name }) => name === "Old").deleted, true);
});

Deno.test("any event starts Notes, and asking whether it runs does not", async () => {
  using mac = createMac({ library, running: false });
  const source = `function run() {
    const app = Application("com.apple.Notes");
    return [app.running(), app.running(), app.accounts.id() && app.running()].join();
  }`;
  assert.equal((await mac.launch(source)).stdout, "false,false,true\n");
});
