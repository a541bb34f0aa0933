import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DENO_FLAGS } from "../../lib/cli/runtime.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { pathsIn } from "../notes/export/support.ts";
import { buildStore, sampleLibrary } from "../simulated_mac/notes/store.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { spawnServer } from "../support/client.ts";
import { pdfOf, searchFiles } from "../support/pdfs.ts";
import { outputOf } from "../support/programs.ts";
import { tempDir } from "../support/temp.ts";
import { freshClone, NAME, pretending } from "./clone.ts";
import { smoke } from "./smoke.ts";

const corpus = Deno.env.get("NOTES_CORPUS");

function searchRealStore(t, command, env) {
  async function fn() {
    using empty = tempDir();
    const store = join(Deno.realPathSync(corpus), "stores", "macos-26");
    const words = ["--notes-dir", store, "call", "notes_search", '{"query":"buried"}'];
    const { results } = JSON.parse(await outputOf([...command, ...words], { cwd: empty.path, env }));
    assert.match(results[0].snippet, /buried/i);
    await using server = await spawnServer(["--notes-dir", store], { command, env });
    const [{ foundIn, snippet }] = (await searchFiles(server, '"analogous to a Gambler\'s Ruin"')).results;
    assert.deepEqual([foundIn.filename, foundIn.page], ["bitcoin.pdf", 6]);
    assert.match(snippet, /Gambler's Ruin/);
  }
  return t.step({ name: "it searches a real store, and the PDF in it", ignore: !corpus, fn });
}

function exportStore(t, command, env) {
  return t.step(`it exports ${corpus ? "a real" : "the sample"} store`, async () => {
    using empty = tempDir();
    using sample = tempDir();
    if (!corpus) buildStore(sample.path, sampleLibrary());
    const store = corpus ? join(Deno.realPathSync(corpus), "stores", "macos-26") : sample.path;
    const run = (...words) =>
      outputOf([...command, "--notes-dir", store, ...words], { cwd: empty.path, env });
    await run("export", "My notes");
    const files = pathsIn(join(empty.path, "My notes"));
    const { total } = JSON.parse(await run("call", "notes_list"));
    assert.equal(files.filter((path) => path.endsWith(".md")).length, total);
    assert.ok(files.some((path) => /\/attachments\/./.test(path)));
  });
}

Deno.test("the bundle works alone, with no npm packages, network or FFI", async (t) => {
  using clone = await freshClone();
  await clone.task(["bundle"]);
  const script = join(clone.outside, "server.js");
  Deno.renameSync(clone.dist(`${NAME}.js`), script);
  Deno.removeSync(clone.path, { recursive: true });
  assert.doesNotMatch(Deno.readTextFileSync(script), /someone's clone|deno\/npm/);
  const command = [Deno.execPath(), "run", "--no-npm", "--no-remote", ...DENO_FLAGS, script];
  await smoke(command);
  await searchRealStore(t, command);
  await exportStore(t, command);
  await t.step("it reads a PDF, and searches a text file", async () => {
    const files = [{ file: "a.pdf", content: pdfOf(["Paid"]) }, { file: "b.csv", content: "BMI,Größe\n" }];
    using mac = createMac({ library: { notes: [["Bill", ...files]] } });
    await using server = await spawnServer(mac.args, { command });
    const { attachments: [{ id }] } = await server.call("notes_get", { identifier: "Bill" });
    assert.equal((await server.call("notes_get_attachment", { id })).text, "Paid");
    assert.equal((await searchFiles(server, "größe")).results[0].foundIn.filename, "b.csv");
  });
});

Deno.test("inside a compiled binary, the bundle unpacks the daemon that lies beside it, and starts that", async () => {
  using clone = await freshClone();
  await clone.task(["bundle"]);
  Deno.copyFileSync(installReminders(clone.outside).daemonPath, clone.dist("reminders-daemon"));
  const data = join(clone.outside, "data");
  const compiled = pretending({ os: "darwin", standalone: true });
  const command = [Deno.execPath(), "run", compiled, ...DENO_FLAGS, clone.dist(`${NAME}.js`)];
  assert.ok(
    JSON.parse(await outputOf([...command, "--data-dir", data, "call", "reminders_list_lists"])).total > 0,
  );
  assert.deepEqual(
    Deno.readFileSync(join(data, "reminders-daemon")),
    Deno.readFileSync(clone.dist("reminders-daemon")),
  );
  assert.deepEqual(JSON.parse(await outputOf([...command, "config"])).mcpServers, {
    "apple-notes": { command: Deno.execPath(), args: [] },
  });
});

Deno.test("the installed command outlives its clone, needs no deno on the PATH, and can be uninstalled", async (t) => {
  using clone = await freshClone();
  const root = join(clone.outside, "someone's root");
  await clone.task(["install"], { DENO_INSTALL_ROOT: root });
  await clone.task(["install", "--root", join(root, "bin")]);
  Deno.removeSync(clone.path, { recursive: true });
  const installed = join(root, "bin", NAME);
  const env = { PATH: "/usr/bin:/bin" };
  await smoke([installed], env);
  await searchRealStore(t, [installed], env);
  await exportStore(t, [installed], env);
  const entry = JSON.parse(await outputOf([installed, "config"])).mcpServers["apple-notes"];
  await smoke([entry.command, ...entry.args], { ...env, ...entry.env });

  await outputOf([Deno.execPath(), "uninstall", "--global", "--root", root, NAME], { cwd: clone.outside });
  assert.ok(!existsSync(installed));
  assert.deepEqual([...Deno.readDirSync(join(root, "bin"))], []);
});
