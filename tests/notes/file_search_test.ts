import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startCall } from "../../lib/common/call.ts";
import { History } from "../../lib/history/history.ts";
import { Notes } from "../../lib/notes/notes.ts";
import { FileTexts } from "../../lib/notes/search/files.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { spawnServer } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";
import {
  bombStream,
  encryptedPdf,
  endlessPdf,
  pdfOf,
  searchFiles,
  stream,
  typesetPdf,
} from "../support/pdfs.ts";
import { isLong } from "../support/random.ts";

/** A note named like its file. The first is the newest. */
const notesOf = (files, more = {}) =>
  Object.entries(files).map(([file, content], index) => ({
    lines: [file, { file, content }],
    modified: `${2020 - index}-01-01`,
    ...more,
  }));

const placesOf = (hits) => hits.map(({ foundIn }) => [foundIn.filename, foundIn.page].join(" ").trim());
const found = async (server, query, args) => placesOf((await searchFiles(server, query, args)).results);
const attachmentOf = async (server, identifier) =>
  (await server.call("notes_get", { identifier })).attachments[0];

/** Lists the attached files that are opened, until it is disposed of. */
function watchFiles() {
  const [{ open }, names] = [Deno, []];
  Deno.open = (path, options) => {
    if (String(path).includes("/Media/")) names.push(path.split("/").at(-1));
    return open(path, options);
  };
  return { names, [Symbol.dispose]: () => Deno.open = open };
}

/** `search` gives the names of the files whose text a `FileTexts` of its own has, and what it counted. */
function openTexts(library, keptChars) {
  const mac = createMac({ library });
  const { notesDir: storeDir, dataDir } = mac;
  const notes = new Notes({ storeDir, dataDir, history: new History(dataDir, true) });
  const texts = new FileTexts(keptChars);
  async function search(wanted = () => true) {
    using call = startCall({ now: Temporal.Now.zonedDateTimeISO(), limitMs: 50_000 });
    const result = await notes.read(call, async (context) => {
      texts.keepOnly(context.library);
      const { byNote, ...counts } = await texts.search(context, context.library.live.filter(wanted));
      const names = [...byNote.values()].flat().map(({ filename }) => filename);
      return { names, ...counts, warnings: context.warnings.join() };
    });
    return result.warnings.includes("Still reading") ? search(wanted) : result;
  }
  return { search, [Symbol.dispose]: () => [texts.close(), notes.close(), mac[Symbol.dispose]()] };
}

Deno.test("words in a PDF or a text file are found, with the page that holds most of them", async () => {
  const policy = pdfOf([
    "Your annual premium",
    "",
    "The annual deductible is 500 euros, payable on",
    "demand",
  ]);
  await using notes = await openNotes({
    notes: [
      ["Insurance", { file: "policy.pdf", content: policy }],
      ["Guests", { file: "list.csv", content: "Name;Ort\r\nJürgen;Köln\r\n" }],
    ],
  });
  const [{ name, snippet, foundIn }] = (await searchFiles(notes, "annual deductible")).results;
  const { id } = await attachmentOf(notes, "Insurance");
  assert.deepEqual([name, foundIn], ["Insurance", { id, filename: "policy.pdf", page: 3 }]);
  assert.match(snippet, /deductible is 500/);
  assert.deepEqual(await found(notes, "insurance demand"), ["policy.pdf 4"]);
  assert.deepEqual(await found(notes, '"payable on demand"'), ["policy.pdf 3"]);
  assert.deepEqual(await found(notes, "jurgen KOLN"), ["list.csv"]);
  assert.deepEqual(placesOf((await searchFiles(notes, "What is my deductible?")).similar), ["policy.pdf 3"]);
  assert.deepEqual(await notes.names("notes_query_where", { search: "deductible" }), []);
});

Deno.test("a file is read from the first search on, once, and again when it changes, goes or arrives", async () => {
  await using notes = await openNotes({
    notes: notesOf({ "a.pdf": pdfOf(["apple"]), "b.pdf": pdfOf(["pear"]) }),
  });
  using opened = watchFiles();
  const { filePath } = await attachmentOf(notes, "b.pdf");
  assert.deepEqual(opened.names, []);
  assert.deepEqual(await found(notes, "pear"), ["b.pdf 1"]);
  notes.mac.user.append("a.pdf", ["More"]);
  assert.deepEqual([await found(notes, "apple"), opened.names], [["a.pdf 1"], ["a.pdf", "b.pdf"]]);
  Deno.writeFileSync(filePath, pdfOf(["", "plum"]));
  assert.deepEqual([await found(notes, "pear"), await found(notes, "plum")], [[], ["b.pdf 2"]]);
  Deno.removeSync(filePath);
  assert.deepEqual(await found(notes, "plum"), []);
  Deno.writeFileSync(filePath, pdfOf(["quince"]));
  assert.deepEqual(await found(notes, "quince"), ["b.pdf 1"]);
  notes.mac.user.edit("b.pdf", ["b.pdf", "The file is gone"]);
  assert.deepEqual(await found(notes, "quince"), []);
});

Deno.test("a locked or hidden note's file is not opened, and is forgotten once its note is", async () => {
  const secret = pdfOf(["zanzibar"]);
  await using notes = await openNotes({
    folders: ["Notes", "Private"],
    notes: [
      ...notesOf({ "locked.pdf": secret }, { locked: true }),
      ...notesOf({ "hidden.pdf": secret }, { folder: "Private" }),
      ...notesOf({ "a.pdf": secret, "b.pdf": secret }),
    ],
  }, { args: ["--exclude-folder", "Private"] });
  using opened = watchFiles();
  assert.deepEqual(await found(notes, "zanzibar"), ["a.pdf 1", "b.pdf 1"]);
  notes.mac.user.lock("a.pdf");
  notes.mac.user.move("b.pdf", "Private");
  for (const query of ["zanzibar", "zanzibr"]) {
    const { results, similar = [] } = await searchFiles(notes, query);
    assert.deepEqual([results, similar], [[], []]);
  }
  notes.mac.user.move("b.pdf", "Notes");
  assert.deepEqual(await found(notes, "zanzibar"), ["b.pdf 1"]);
  assert.deepEqual(opened.names, ["a.pdf", "b.pdf", "b.pdf"]);
});

Deno.test("a search without results counts the files of a kind that it does not read", async () => {
  await using notes = await openNotes({ notes: notesOf({ "policy.docx": "deductible" }) });
  assert.match((await notes.raw("notes_search", { query: "deductible" })).text, /1 attached file could not/);
});

Deno.test("a bad PDF costs only itself, and is not tried again", async () => {
  using texts = openTexts({
    notes: [
      ...notesOf({
        "cut.pdf": pdfOf(["Hello"]).slice(0, 200),
        "first.pdf": pdfOf(["Fine"]),
        "bank.pdf": encryptedPdf(),
        "stream.pdf": pdfOf([stream("no deflate", "/Filter /FlateDecode")]),
        "empty.pdf": "",
        ...isLong && { "bomb.pdf": pdfOf([bombStream()]) },
        "last.pdf": pdfOf(["Fine"]),
      }),
      ["Elsewhere", { file: "missing.pdf", noFile: true }, { file: "letter.docx", content: "PK" }],
    ],
  });
  const expected = {
    names: ["first.pdf", "last.pdf"],
    unsearched: 0,
    unreadable: isLong ? 7 : 6,
    warnings: "",
  };
  assert.deepEqual(await texts.search(), expected);
  using opened = watchFiles();
  assert.deepEqual([await texts.search(), opened.names], [expected, []]);
});

Deno.test("the oldest files are left out when memory is full, and a narrower search reaches them", async () => {
  const text = "word ".repeat(20);
  using texts = openTexts(
    { notes: notesOf({ "a.txt": text, "b.txt": text, "c.txt": text, "d.txt": text }) },
    250,
  );
  for (let round = 0; round < 2; round++) {
    const { names, unsearched, warnings } = await texts.search();
    assert.deepEqual([names, unsearched], [["a.txt", "b.txt"], 2]);
    assert.match(warnings, /Narrow the search/);
    const narrow = await texts.search(({ name }) => name === "d.txt");
    assert.deepEqual([narrow.names, narrow.unsearched, narrow.warnings], [["d.txt"], 0, ""]);
  }
});

/** The processes that `pid` has started. */
function childrenOf(pid) {
  const { stdout } = new Deno.Command("pgrep", { args: ["-P", String(pid)] }).outputSync();
  return new TextDecoder().decode(stdout).split("\n").filter(Boolean);
}

function isRunning(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", pid] }).outputSync();
  return /^[^Z]/.test(new TextDecoder().decode(stdout).trim());
}

async function assertEnd(pids) {
  assert.ok(pids.length > 0);
  for (let tries = 0; tries < 40 && pids.some(isRunning); tries++) await sleep(250);
  assert.deepEqual(pids.filter(isRunning), []);
}

Deno.test(
  "an endless PDF holds up no other file and no call, and ends with the server",
  { ignore: !isLong },
  async () => {
    const files = { "endless.pdf": endlessPdf(), "a.pdf": pdfOf(["apple"]) };
    using mac = createMac({ library: { notes: notesOf(files) } });
    await using server = await spawnServer(mac.args);
    let reply;
    do reply = await server.call("notes_search", { query: "apple" }); while (reply.total === 0);
    assert.equal(reply.unsearched, 1);
    const { id } = await attachmentOf(server, "a.pdf");
    assert.equal((await server.call("notes_get_attachment", { id })).text, "apple");
    assert.equal((await server.call("notes_search", { query: "apple" })).unsearched, 1);
    const children = childrenOf(server.pid);
    Deno.kill(server.pid, "SIGKILL");
    await assertEnd(children);
  },
);

Deno.test("one process reads every file, and ends when it is idle", { ignore: !isLong }, async () => {
  using mac = createMac({ library: { notes: notesOf({ "a.pdf": pdfOf(["apple"]), "b.txt": "apple" }) } });
  await using server = await spawnServer(mac.args);
  assert.deepEqual(await found(server, "apple"), ["a.pdf 1", "b.txt"]);
  const [children, { id }] = [childrenOf(server.pid), await attachmentOf(server, "a.pdf")];
  await server.call("notes_get_attachment", { id });
  assert.deepEqual(childrenOf(server.pid), children);
  await assertEnd(children);
});

Deno.test("a word that a PDF breaks at the end of a line is found", async () => {
  await using server = await openNotes({
    notes: notesOf({
      "a.pdf": pdfOf(["first", "the deduct-\nible needs a follow-\nup"]),
      "b.pdf": typesetPdf([[["これは保険", 50], ["証券です", 50, { up: -12 }]]]),
    }),
  });
  for (const query of ['"the deductible needs"', "follow-up"]) {
    assert.deepEqual(await found(server, query), ["a.pdf 2"]);
  }
  assert.deepEqual(await found(server, "保険証券"), ["b.pdf 1"]);
});
