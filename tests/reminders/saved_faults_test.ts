import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { ToolError } from "../../lib/common/errors.ts";
import { planFields } from "../../lib/reminders/write/plan.ts";
import { compileFilter } from "../../lib/reminders/library/selection.ts";
import { parseEntries } from "../../lib/reminders/saved/file.ts";
import { fieldsOf, Templates } from "../../lib/reminders/saved/templates.ts";
import { Views } from "../../lib/reminders/saved/views.ts";
import { RUN_MAIN, spawnServer } from "../support/client.ts";
import { runs } from "../support/random.ts";
import { tempDir } from "../support/temp.ts";
import { NOW, test } from "./support.ts";

const TEMPLATES = "reminder-templates.json";
const VIEWS = "reminder-saved-views.json";
const encode = (text) => new TextEncoder().encode(text);
const save = (server, name, body) =>
  server.raw("reminders_save_template", { template_name: name, name, body });
const stored = (dir) => JSON.parse(Deno.readTextFileSync(join(dir, TEMPLATES)));
const filesIn = (dir) => [...Deno.readDirSync(dir)].map(({ name }) => name);

/** Random bytes, random JSON, and the sample file with one byte, its end or one value changed. */
function spoiled(name) {
  const text = Deno.readTextFileSync(new URL(`../../fixtures/reminders/saved/${name}`, import.meta.url));
  const bytes = encode(text);
  const place = fc.nat(bytes.length - 1);
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.double(), fc.string({ unit: "binary" }));
  const withValue = ([chosen, replacement]) => {
    let seen = 0;
    return JSON.stringify(JSON.parse(text), (_, old) => seen++ === chosen ? replacement : old);
  };
  return fc.oneof(
    fc.uint8Array(),
    fc.json({ maxDepth: 3 }).map(encode),
    place.map((length) => bytes.slice(0, length)),
    { weight: 3, arbitrary: fc.tuple(place, fc.nat(255)).map(([index, byte]) => bytes.with(index, byte)) },
    {
      weight: 4,
      arbitrary: fc.tuple(fc.nat(text.split("\n").length * 0.8 | 0), value).map(withValue).map(encode),
    },
  );
}

for (
  const [name, entries, use] of [
    [TEMPLATES, new Templates("data"), (value) => planFields(fieldsOf(value), {}, NOW)],
    [VIEWS, new Views("data"), (value) => compileFilter(value, NOW)],
  ]
) {
  Deno.test(`spoiled copies of ${name} each give a result or a clear error`, async () => {
    const seen = { used: 0, refused: 0 };
    for (const bytes of await fc.sample(spoiled(name), { seed: 5, numRuns: runs(10_000) })) {
      try {
        for (const [key, entry] of parseEntries(bytes, name)) use(entries.parse(key, entry).value);
        seen.used++;
      } catch (error) {
        assert.ok(error instanceof ToolError, `${error.stack}\n${new TextDecoder().decode(bytes)}`);
        seen.refused++;
      }
    }
    assert.ok(seen.used > runs(500) && seen.refused > runs(500), JSON.stringify(seen));
  });
}

test(
  "through the tools, a spoiled file is either refused untouched or saved with nothing lost",
  {},
  async (s) => {
    const path = join(s.mac.dataDir, TEMPLATES);
    Deno.mkdirSync(s.mac.dataDir);
    for (const bytes of await fc.sample(spoiled(TEMPLATES), { seed: 6, numRuns: runs(150) })) {
      Deno.writeFileSync(path, bytes);
      const used = await s.raw("reminders_create_from_template", { template_name: "vuilnis" });
      assert.notEqual(used.reply.error?.code, "internal", used.text);
      if ((await save(s, "added")).isError) assert.deepEqual(Deno.readFileSync(path), bytes);
      else {
        const expected = { ...JSON.parse(new TextDecoder().decode(bytes)), added: { name: "added" } };
        assert.equal(JSON.stringify(stored(s.mac.dataDir)), JSON.stringify(expected));
      }
    }
  },
);

Deno.test("two servers that save templates at once lose none", async () => {
  using dir = tempDir();
  await using one = await spawnServer(["--data-dir", dir.path]);
  await using two = await spawnServer(["--data-dir", dir.path]);
  const saves = Array.from({ length: 120 }, (_, index) => save(index % 2 ? one : two, `t${index}`));
  assert.ok((await Promise.all(saves)).every(({ isError }) => !isError));
  assert.equal(Object.keys(stored(dir.path)).length, 120);
  assert.deepEqual(filesIn(dir.path), [TEMPLATES]);
});

Deno.test("kill -9 during a save loses no saved template, and the next server clears up", async () => {
  using dir = tempDir();
  Deno.writeTextFileSync(
    join(dir.path, TEMPLATES),
    JSON.stringify({ big: { name: "x", body: "x".repeat(5e6) } }),
  );
  const confirmed = ["big"];
  const draft = join(dir.path, `${TEMPLATES}.draft`);
  while (!existsSync(draft)) {
    await using server = await spawnServer(["--data-dir", dir.path]);
    const watch = setInterval(() =>
      existsSync(draft) && (clearInterval(watch), Deno.kill(server.pid, "SIGKILL"))
    );
    await assert.rejects(async () => {
      for (;;) confirmed.push((await save(server, `t${confirmed.length}`)).reply.templateName);
    }, /closed/);
  }
  await using next = await spawnServer(["--data-dir", dir.path]);
  await save(next, "after");
  assert.deepEqual([...confirmed, "after"].filter((name) => !(name in stored(dir.path))), []);
  assert.equal(stored(dir.path).big.body.length, 5e6);
  assert.deepEqual(filesIn(dir.path), [TEMPLATES]);
});

/** A server whose data folder is a file system of 64 KB, in a mount namespace of its own. */
function onSmallDisk(dir, then = "true") {
  const script =
    `mount -t tmpfs -o size=64k tmpfs "$0" && echo '{"old":{"name":"x"}}' > "$0/${TEMPLATES}" && ${then}`;
  return ["unshare", "--map-root-user", "--mount", "sh", "-c", `${script} && exec "$@"`, dir];
}

const canMount = Deno.build.os === "linux" && await (async () => {
  using dir = tempDir();
  const [program, ...args] = [...onSmallDisk(dir.path), "true"];
  return (await new Deno.Command(program, { args }).output()).success;
})().catch(() => false);

for (
  const [disk, prefix, needsMount] of [
    ["a full disk", (dir) => onSmallDisk(dir), true],
    ["a read-only disk", (dir) => onSmallDisk(dir, 'mount -o remount,ro "$0"'), true],
    // A limit on file size fails a write half-way as a full disk does, and needs no rights.
    ["a write that is cut short", () => ["sh", "-c", `trap '' XFSZ; ulimit -f 200; exec "$@"`, "sh"], false],
  ]
) {
  Deno.test(
    `${disk} gives a clear error and leaves the file as it was`,
    { ignore: needsMount && !canMount },
    async () => {
      using dir = tempDir();
      Deno.writeTextFileSync(join(dir.path, TEMPLATES), '{"old":{"name":"x"}}');
      const command = [...prefix(dir.path), Deno.execPath(), ...RUN_MAIN];
      await using server = await spawnServer(["--data-dir", dir.path], { command });
      const { error } = (await save(server, "new", "x".repeat(500_000))).reply;
      assert.equal(error.code, "unavailable");
      assert.match(error.message, /reminder-templates\.json could not be saved .* is as it was/);
      assert.deepEqual(await server.all("reminders_list_templates"), [{ templateName: "old", name: "x" }]);
      assert.equal(Boolean((await save(server, "small")).isError), disk === "a read-only disk");
    },
  );
}
