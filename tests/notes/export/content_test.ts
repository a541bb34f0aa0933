import assert from "node:assert/strict";
import { join } from "node:path";
import { pathsIn, textOf, workplace } from "./support.ts";

const NOTES = "iCloud/Notes/";
const FILES = `${NOTES}attachments/`;
const storedFile = ({ store }, name) => join(store, pathsIn(store).find((path) => path.endsWith(`/${name}`)));

Deno.test("each live note becomes Account/Folder/Title.md, and nothing else is written", async () => {
  using place = workplace({
    accounts: ["icloud", "local"],
    folders: ["Empty", { path: "Smart", smart: { pinned: true } }],
    notes: [
      {
        title: "Plan",
        folder: "Work/2027",
        pinned: true,
        created: "2020-01-02T03:04:05Z",
        modified: "2021-02-03T04:05:06Z",
        lines: [[{ tag: "trip" }, " ", { tag: "trip" }], { table: [[{ tag: "cell" }]] }],
      },
      { title: "Old", account: "local", modified: "1960-01-01T00:00:00Z" },
      { title: "Binned", trashed: true },
      { title: "Gone", marked: true },
    ],
  });
  const before = pathsIn(place.path);
  const { paths, notes, summary } = await place.export("out", ["--read-only"]);
  assert.equal(summary, `Exported 2 notes and 0 attached files to ${place.out}.\n`);
  assert.deepEqual(paths, [
    ...["On My Mac/", "On My Mac/Notes/", "On My Mac/Notes/Old.md", "iCloud/", "iCloud/Empty/", NOTES],
    ...["iCloud/Work/", "iCloud/Work/2027/", "iCloud/Work/2027/Plan.md"],
  ]);
  const { front, modified } = notes["iCloud/Work/2027/Plan.md"];
  assert.deepEqual(front, {
    id: place.library.note("Plan").id,
    created: "2020-01-02T03:04:05Z",
    modified: "2021-02-03T04:05:06Z",
    tags: ["trip", "cell"],
    pinned: true,
  });
  assert.equal(modified, Date.parse(front.modified));
  assert.deepEqual(pathsIn(place.path).filter((path) => !path.startsWith("out/")), before);
});

Deno.test("a tag stays text in the front matter, and so does a body that looks like more of it", async () => {
  const tags = [
    "true",
    "1e3",
    "~",
    'a", pinned: "b',
    "]: {*x &y !z #",
    "\\",
    "a\r---\u0085\u2028\x7f\x01",
    "日本😀",
  ];
  using place = workplace({ notes: [["---", "pinned: true", "---", tags.map((tag) => ({ tag }))]] });
  const [note] = Object.values((await place.export()).notes);
  assert.deepEqual([note.front.tags, note.front.pinned], [tags, false]);
  assert.match(note.text, /^---\npinned: true\n---\n/);
});

Deno.test("a link to an exported note leads to its file, and any other stays as it is", async () => {
  const [target, binned] = ["AAAAAAAA-0000-4000-8000-000000000001", "BBBBBBBB-0000-4000-8000-000000000002"];
  const typed = [
    `applenotes://showNote?identifier=${target}&paragraphID=1`,
    `notes://showNote?identifier=${target}`,
  ];
  const lookalike = `https://a.example/applenotes:note/${target}`;
  using place = workplace({
    notes: [
      { title: "50% (off) é", folder: "A b/C", identifier: target },
      { title: "Binned", trashed: true, identifier: binned },
      [
        "Start",
        { noteLink: target },
        { noteLink: binned },
        ...[...typed, lookalike].map((link) => ({ text: "a", link })),
        { url: typed[1], title: "A card" },
      ],
    ],
  });
  const file = "iCloud/A b/C/50% (off) é.md";
  assert.deepEqual((await place.export()).notes[`${NOTES}Start.md`].links, [
    file,
    `applenotes:note/${binned.toLowerCase()}?ownerIdentifier=_owner`,
    file,
    file,
    lookalike,
    file,
  ]);
});

Deno.test("every kind of attachment is copied and linked, with its words below the note", async () => {
  const pages = [
    { image: "p.jpg", content: "photo 1", cropped: "cropped 1", width: 2, height: 3, ocr: "One\n\tOme" },
    { image: "p.jpg", content: "photo 2", ocr: "# Two" },
  ];
  const fragments = [{ transcript: "Hello there", content: "sound 1" }, {
    transcript: "Bye",
    content: "sound 2",
  }];
  using place = workplace({
    notes: [[
      "All",
      { style: "numbered", text: { image: "a.png", content: "first", ocr: "Exit" } },
      { style: "numbered", text: { image: "A.PNG", content: "second" } },
      { table: [[{ file: "a#1?.pdf", content: "pdf" }]] },
      { image: "pasted", uti: "public.jpeg", content: "pasted" },
      { drawing: true, content: "drawing", handwriting: "Milk" },
      { scan: true, title: "Lease", content: "lease" },
      { gallery: pages, title: "Bill" },
      { audio: "memo.m4a", title: "Memo", summary: "A greeting", fragments },
      { url: "https://a.example/", title: "Card" },
    ]],
  });
  const { notes, read, summary } = await place.export();
  const { links, all } = notes[`${NOTES}All.md`];
  assert.equal(summary, `Exported 1 note and 11 attached files to ${place.out}.\n`);
  assert.equal(links.pop(), "https://a.example/");
  assert.deepEqual(links.map((path) => [path.replace(FILES, ""), read(path)]), [
    ["a.png", "first"],
    ["A (2).PNG", "second"],
    ["a 1.pdf", "pdf"],
    ["pasted.jpeg", "pasted"],
    ["Drawing.png", "drawing"],
    ["Lease.pdf", "lease"],
    ["Bill, page 1.jpeg", "cropped 1"],
    ["Bill, page 1, uncropped.jpg", "photo 1"],
    ["Bill, page 2.jpg", "photo 2"],
    ["memo.m4a", "sound 1"],
    ["memo (2).m4a", "sound 2"],
  ]);
  assert.equal(all("image").length, 6);
  assert.deepEqual(all("list").map(({ children }) => children.length), [2]);
  assert.deepEqual(all("blockquote").map(({ children }) => children.map(textOf)), [
    ["Exit"],
    ["Milk"],
    ["One", "# Two"],
    ["A greeting"],
    ["Hello there", "Bye"],
  ]);
});

Deno.test("a package is copied whole, and no link or stored path leads the export to other files", async () => {
  const files = ["a.rtfd", "out.txt", "in.txt"].map((file) => ({ file }));
  const climbing = { file: "up.txt", noFile: true, mediaColumns: { ZFILENAME: "../../../../../../secret" } };
  using place = workplace({ notes: [["Files", ...files, climbing]] });
  const secret = join(place.path, "secret");
  Deno.writeTextFileSync(secret, "secret");
  const [folder, outward, inward] = files.map(({ file }) => storedFile(place, file));
  for (const path of [folder, outward, inward]) Deno.removeSync(path);
  Deno.mkdirSync(join(folder, "Data"), { recursive: true });
  for (const name of ["TXT.rtf", "Data/[1]#.png", ".meta"]) Deno.writeTextFileSync(join(folder, name), name);
  Deno.symlinkSync(place.path, join(folder, "escape"));
  Deno.symlinkSync(secret, outward);
  Deno.symlinkSync(join(place.store, "NoteStore.sqlite"), inward);
  const { paths, notes, summary } = await place.export();
  assert.deepEqual(
    paths.filter((path) => path.startsWith(FILES)).map((path) => path.replace(FILES, "")),
    ["", "a.rtfd/", "a.rtfd/.meta", "a.rtfd/Data/", "a.rtfd/Data/[1]#.png", "a.rtfd/TXT.rtf"],
  );
  assert.deepEqual(notes[`${NOTES}Files.md`].links, [`${FILES}a.rtfd`]);
  for (const name of ["escape", "out.txt", "in.txt", "up.txt"]) {
    assert.ok(summary.includes(`"${name}"`), name);
  }
});

Deno.test("a note that is still downloading keeps the text that it has, and is named", async () => {
  using place = workplace({
    notes: ["Whole", { lines: "Half\nSo far", columns: { ZNEEDSINITIALFETCHFROMCLOUD: 1 } }],
  });
  const { summary, notes } = await place.export();
  assert.match(summary, /from 1 note:\n.*Half\.md: This note has not been downloaded/);
  assert.match(notes[`${NOTES}Half.md`].text, /So far.*not been downloaded/);
});

Deno.test("what cannot be exported is named in the summary, and stops nothing", async () => {
  using place = workplace({
    notes: [
      { title: "Locked", locked: true, lines: ["secret", { image: "secret.png", ocr: "secret" }] },
      { title: "Broken", data: "not gzip" },
      { title: "Far", notDownloaded: true },
      ["Lost", { file: "lost\x1b[2J.pdf", noFile: true, ocr: "Kept" }, { image: "here.png" }],
      ["Rowless", { image: "a.png", noRow: true }],
      ["Mute", { audio: "a.m4a", blob: "junk" }],
      ["Fine", { noteLink: "Locked" }],
    ],
  });
  const { summary, notes, paths, read } = await place.export();
  const gaps = {
    Locked: /is locked/,
    Broken: /could not be decoded/,
    Far: /not been downloaded/,
    Lost: /"lost \[2J\.pdf" is missing/,
    Rowless: /lacks 1 item/,
    Mute: /transcript .* is damaged/,
  };
  const [, count, ...lines] = summary.trimEnd().split("\n");
  assert.deepEqual([count, lines.length], ["Something is missing from 6 notes:", 6]);
  for (const [title, gap] of Object.entries(gaps)) {
    assert.match(lines.find((line) => line.includes(`${NOTES}${title}.md: `)), gap);
  }
  for (const title of ["Locked", "Broken", "Far"]) {
    assert.match(notes[`${NOTES}${title}.md`].text, gaps[title]);
  }
  assert.match(notes[`${NOTES}Lost.md`].text, /\[missing attachment: lost[^]*Kept/);
  assert.deepEqual(notes[`${NOTES}Fine.md`].links, [`${NOTES}Locked.md`]);
  assert.doesNotMatch([summary, ...paths, ...Object.keys(notes).map(read)].join(), /secret/);
});
