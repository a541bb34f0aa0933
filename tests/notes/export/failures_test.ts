import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { RUN_MAIN, runMain } from "../../support/client.ts";
import { canTestWith, runToEnd } from "../../support/programs.ts";
import { UNPRIVILEGED } from "../../support/unprivileged.ts";
import { until } from "../../support/until.ts";
import { pathsIn, workplace } from "./support.ts";

const MAIN = [Deno.execPath(), ...RUN_MAIN];
const ONE_NOTE = { notes: [["One", { file: "a.pdf" }]] };
const onSmallDisk = (dir, script, ...args) =>
  runToEnd([
    "unshare",
    "-Urm",
    "sh",
    "-c",
    `mount -t tmpfs -o size=64k small "$0" && ${script}`,
    dir,
    ...args,
  ]);
const canMount = canTestWith("unshare") && (await onSmallDisk("/tmp", "true")).code === 0;

function assertFailed({ code, stdout, stderr }, cause, expectedCode = 1) {
  assert.deepEqual([code, stdout], [expectedCode, ""]);
  assert.match(stderr, cause);
}

Deno.test("a folder with something in it, or a file, is refused untouched; Finder's own file is no obstacle", async () => {
  using place = workplace(ONE_NOTE);
  Deno.mkdirSync(place.out);
  const mine = join(place.out, ".mine");
  Deno.writeTextFileSync(mine, "mine");
  assertFailed(await runMain(place.args(place.out)), /out is not empty\. Name a new or empty folder/);
  assertFailed(await runMain(place.args(mine)), /is not a folder/);
  assertFailed(await runMain(place.args(join(mine, "below"))), /could not be written\. Not a directory/);
  assert.deepEqual([pathsIn(place.out), Deno.readTextFileSync(mine)], [[".mine"], "mine"]);
  Deno.renameSync(mine, join(place.out, ".DS_Store"));
  assert.ok((await place.export()).notes["iCloud/Notes/One.md"]);
});

Deno.test("a wrong command line or a missing store makes no folder", async () => {
  using place = workplace(ONE_NOTE);
  for (const args of [["export"], ["export", ""], ["export", place.out, "notes"]]) {
    assertFailed(await runMain(args), /export takes one new or empty folder/, 2);
  }
  assertFailed(await runMain(["--notes-dir", place.path, "export", place.out]), /There is no Notes store/);
  assert.ok(!existsSync(place.out));
});

Deno.test("an unwritable folder ends the export, but an unreadable attachment does not", async () => {
  using place = workplace(ONE_NOTE);
  const run = (out) => runToEnd([...UNPRIVILEGED, ...MAIN, ...place.args(out)]);
  Deno.mkdirSync(place.out, { mode: 0o500 });
  for (const out of [place.out, join(place.out, "new")]) {
    assertFailed(
      await run(out),
      /could not be written\. Writing there is not allowed.* Nothing was exported/,
    );
  }
  assert.deepEqual(pathsIn(place.out), []);
  Deno.chmodSync(join(place.store, pathsIn(place.store).find((path) => path.endsWith("a.pdf"))), 0);
  const { code, stdout } = await run(join(place.path, "other"));
  assert.equal(code, 0);
  assert.match(stdout, /One\.md: The file of "a\.pdf" is missing or unreadable/);
});

Deno.test("a full disk ends the export, and is left as it was", { ignore: !canMount }, async () => {
  const big = "x".repeat(100_000);
  for (const last of [["Big", big], ["Big", { file: "Big.pdf", content: big }]]) {
    using place = workplace({ notes: ["Small", last] });
    Deno.mkdirSync(place.out);
    const thenList = '{ "$@"; code=$?; ls -A "$0"; exit $code; }';
    assertFailed(
      await onSmallDisk(place.out, thenList, ...MAIN, ...place.args(join(place.out, "new/folder"))),
      /Big\.(md|pdf) could not be written\. The disk is full\..* Nothing was exported\.\n$/,
    );
  }
});

Deno.test("Ctrl-C leaves nothing, and a killed export leaves only a folder named as unfinished", async () => {
  using place = workplace({ notes: [{ lines: "First" }, { lines: "Slow" }] });
  const unfinished = join(place.out, "UNFINISHED EXPORT");
  // Once the first note is written, the export is held there until the signal has been sent.
  const sent = join(place.path, "sent");
  const hold = `const { utimeSync } = Deno;
    Deno.utimeSync = (...args) => {
      while (!process.getBuiltinModule("fs").existsSync(${JSON.stringify(sent)}));
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
      utimeSync(...args);
    };`;
  async function stopped(signal) {
    const args = RUN_MAIN.toSpliced(1, 0, `--preload=data:text/javascript;base64,${btoa(hold)}`);
    const child = new Deno.Command(Deno.execPath(), {
      args: [...args, ...place.args(place.out)],
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    await until(() => existsSync(join(unfinished, "iCloud/Notes/First.md")));
    child.kill(signal);
    Deno.writeTextFileSync(sent, "");
    const { code, stdout, stderr } = await child.output();
    Deno.removeSync(sent);
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }
  assertFailed(await stopped("SIGINT"), /^The export was stopped\. Nothing was exported\.\n$/, 130);
  assert.ok(!existsSync(place.out));
  await stopped("SIGKILL");
  assert.deepEqual(Array.from(Deno.readDirSync(place.out), ({ name }) => name), ["UNFINISHED EXPORT"]);
  assertFailed(await runMain(place.args(place.out)), /from an export that was killed or still runs/);
  assert.ok(existsSync(unfinished));
});

Deno.test(
  "a terminal shows the progress",
  { ignore: Deno.build.os !== "linux" || !canTestWith("script") },
  async () => {
    using place = workplace(ONE_NOTE);
    const command = [...MAIN, ...place.args(place.out)].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
    const { stdout } = await runToEnd(["script", "-qec", command.join(" "), "/dev/null"]);
    assert.match(stdout, /Exporting: 0 of 1 note[^]*Exporting: 1 of 1 note[^]*Exported 1 note/);
  },
);
