// Blobs made to exhaust the server, read by a server process whose heap is capped.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { memoryOf } from "../bench/measure.ts";
import { runsBlob } from "../simulated_mac/notes/blobs.ts";
import { textObject, wrap } from "../simulated_mac/notes/body_blob.ts";
import { Mergeable } from "../simulated_mac/notes/mergeable_blob.ts";
import { bytes, integer, join } from "../simulated_mac/notes/protobuf.ts";
import { buildStore } from "../simulated_mac/notes/store.ts";
import { RUN_MAIN, spawnServer } from "../support/client.ts";
import { isLong } from "../support/random.ts";
import { tempDir } from "../support/temp.ts";

const MIB = 2 ** 20;
const CAPPED = [Deno.execPath(), ...RUN_MAIN.toSpliced(1, 0, "--v8-flags=--max-old-space-size=512")];
const TABLE = "com.apple.notes.table";

/** The reply of notes_get for each note, after a search has gone through them all. */
async function readAll(notes) {
  using dir = tempDir();
  const library = buildStore(dir.path, { notes: [...notes, "Sound\nneedle"] });
  await using server = await spawnServer(["--notes-dir", dir.path], { command: CAPPED });
  assert.equal((await server.call("notes_search", { query: "needle" })).total, 1);
  const replies = [];
  for (const { id } of library.notes.slice(0, -1)) {
    replies.push(await server.call("notes_get", { identifier: id }));
  }
  assert.ok(memoryOf(server.pid).peak < 1_000);
  return replies;
}

/** A body that inflates to exactly `size` bytes, most of them edit history. */
function bodyOfSize(size) {
  const padded = (padding) =>
    wrap(join(textObject([{ text: "Big" }]), bytes(4, Buffer.alloc(padding))), "none");
  const overhead = padded(size - 100).length - (size - 100);
  return gzipSync(padded(size - overhead), { level: 1 });
}

function tableOf(rowCount, columnCount, cellText) {
  const doc = new Mergeable();
  const [rows, columns] = [rowCount, columnCount].map((length, axis) =>
    Array.from({ length }, (_, i) => `${axis} ${i}`)
  );
  const cell = cellText && doc.text([{ text: cellText }]);
  const column = doc.dictionary(cell ? rows.map((row) => [doc.uuid(row), cell]) : []);
  doc.map("com.apple.notes.ICTable", {
    crRows: doc.axis(rows, rowCount),
    crColumns: doc.axis(columns, columnCount),
    cellColumns: doc.dictionary(columns.map((name) => [doc.uuid(name), column])),
  });
  return wrap(doc.finish());
}

const undecodable = ({ body, warnings }) => body === undefined && /could not be decoded/.test(warnings[0]);

Deno.test("a blob is read up to 64 MiB inflated, and is undecodable past that, even at 400 MiB", {
  ignore: !isLong,
}, async () => {
  const bomb = Buffer.concat(Array(400).fill(gzipSync(Buffer.alloc(MIB))));
  const [inside, past, far] = await readAll(
    [bodyOfSize(64 * MIB), bodyOfSize(64 * MIB + 1), bomb].map((data) => ({ title: "Big", data })),
  );
  assert.equal(inside.body, "Big");
  assert.ok(undecodable(past) && undecodable(far));
});

Deno.test(
  "small blobs of endless lines, runs or marks cost only their own note",
  { ignore: !isLong },
  async () => {
    const runs = wrap(join(bytes(2, "x"), Buffer.alloc(30 * MIB, Uint8Array.of(42, 0))));
    const replies = await readAll(
      [runsBlob([{ text: "\n".repeat(30 * MIB) }]), runsBlob([{ text: "\ufffc".repeat(10 * MIB) }]), runs]
        .map((
          data,
        ) => ({ title: "Bomb", data })),
    );
    assert.deepEqual(replies.map(undecodable), [true, true, false]);
    assert.match(replies[2].warnings[0], /formatting is damaged/);
  },
);

Deno.test(
  "a body of 500,000 parts is read, and one more makes it undecodable",
  { ignore: !isLong },
  async () => {
    const lines = (count) => ({ title: "Lines", data: runsBlob([{ text: `x${"\n".repeat(count - 1)}` }]) });
    const [inside, past] = await readAll([lines(500_000), lines(500_001)]);
    assert.deepEqual([inside.body, undecodable(past)], ["x", true]);
  },
);

Deno.test(
  "tables that loop, or that multiply a few bytes, cost only themselves",
  { ignore: !isLong },
  async () => {
    const circle = new Mergeable();
    circle.map("com.apple.notes.ICTable", { crRows: circle.register(integer(6, 1)) });
    const self = { uti: TABLE, identifier: "LOOP", noRow: true };
    const table = (blob, more) => ({ table: [["summary"]], blob, ...more });
    const again = Array(2_000).fill({ uti: TABLE, identifier: "WIDE", noRow: true });
    const [loop, registers, grid, cells, repeated] = await readAll([
      ["Loop", { table: [["cell", self]], identifier: "LOOP" }],
      ["Registers", table(wrap(circle.finish()))],
      ["Grid", table(tableOf(1_500, 1_500))],
      ["Cells", table(tableOf(300, 300, "x".repeat(100_000)))],
      ["Repeated", table(tableOf(300, 300), { identifier: "WIDE" }), ...again],
    ]);
    assert.match(loop.body, /\| cell \| \[missing table\] \|/);
    for (const { body } of [registers, grid, cells]) assert.match(body, /\[unreadable table\]\nsummary$/);
    assert.match(repeated.warnings.join(), /table is damaged|could not be decoded/);
  },
);
