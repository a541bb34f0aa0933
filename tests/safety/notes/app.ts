// A simulated Notes for the model: a seeded library, its true state, and what the user does to it.
import { createMac } from "../../simulated_mac/mac.ts";
import { attachmentsIn } from "../../simulated_mac/notes/content.ts";
import { READINGS } from "../../simulated_mac/shortcuts/options.ts";
import { item, Keys } from "../rules.ts";

const MACS = [
  { macOS: 27, setUp: true },
  { macOS: 15 },
  { macOS: 26, setUp: true },
  { macOS: 26 },
  { macOS: 13 },
  { macOS: 27, setUp: true },
  { macOS: 14 },
];
const PLACES = [
  ...["Notes", "Work", "Work/Old", "Home", "Home"].map((folder) => ({ folder })),
  { folder: "Family" },
  { folder: "Attic", account: "local" },
];
const LINK = "https://example.com/page";

const styled = (style) => (word) => [[`${word()} and `, { text: word(), ...style }, ` ${word()}`]];
const lines = (...styles) => (word) => styles.map((style) => ({ text: word(), ...style }));
const table = (cell) => (word) => [{ table: [[word(), word()], [{ text: word(), ...cell }, word()]] }];

/** What a note can hold. Each gives lines. */
const COMMON = [
  lines({}, {}),
  (word) => [word(), "", "", word()],
  styled({ bold: true }),
  styled({ italic: true, strike: true }),
  styled({ link: LINK }),
  lines({ style: "bullet" }, { style: "bullet", indent: 1 }),
  lines({ style: "numbered" }, { style: "numbered" }),
  lines({ style: "dash" }, { style: "dash" }),
  lines({ style: "heading" }, { done: false }, { done: true }),
  table({}),
];
const RARE = [
  ...["title", "heading", "subheading", "monospaced"].map((style) => lines({ style }, {})),
  ...[{ align: "center" }, { align: "right" }, { indent: 2 }, { quote: true }].map((style) => lines(style)),
  ...[{ font: "Georgia" }, { font: "Menlo" }, { size: 31 }, { size: 18, bold: true }].map(styled),
  ...[15, 22, 29].map((size) => lines({ size, bold: true })),
  lines({ font: "Menlo" }),
  styled({ color: [1, 0, 0, 0.5] }),
  ...[{ color: "#ff0000" }, { highlight: "mint" }, { underline: true }, { baseline: "super" }].map(styled),
  ...[{ link: LINK }, { bold: true }, { color: "#0000ff" }, { font: "Georgia" }, { style: "bullet" }].map(
    table,
  ),
  lines({ done: true }, { done: false }),
  lines({ done: false, color: "#ff0000" }, { done: false, indent: 1 }),
  lines({ style: "numbered", start: 4 }, { style: "numbered" }),
  lines({ style: "numbered" }, { style: "bullet", indent: 1 }),
  lines({ style: "bullet" }, { style: "dash" }),
  lines({ style: "bullet", indent: 2 }),
  lines({ style: "numbered" }, { style: "numbered", start: 1 }),
  (word) => [`\u2003\u2003${word()}`],
  (word) => [`${word()}\u2028${word()}`],
  (word) => [`\t${word()}  *${word()}* <b> &amp; 2*3*4`],
  () => [{ tag: "home" }],
  (word) => [[`${word()} `, { tag: "family" }, ` ${word()}`]],
  (word) => [[`${word()} `, { mention: "Ana" }]],
  () => [{ image: "beach.png" }],
  () => [{ divider: true }],
];

export function openNotesApp({ seed, pick, below, oneIn, word, now, some }) {
  const { macOS, setUp } = MACS[seed % MACS.length];
  const lagging = seed % 2 === 0;
  const readings = Object.fromEntries(Object.entries(READINGS).map(([name, all]) => [name, pick(all)]));
  const anyLines = () => pick(oneIn(2) ? COMMON : RARE)(word);
  const anyNote = () => {
    const rest = [...pick(COMMON)(word), ...Array.from({ length: below(3) }, anyLines).flat()];
    const title = { text: `Note ${word()}`, style: oneIn(3) ? undefined : "title" };
    return { ...pick(PLACES), lines: [title, ...rest], pinned: oneIn(4) };
  };
  const library = {
    generation: `macos-${Math.min(macOS, 26)}`,
    accounts: ["icloud", "local"],
    folders: ["Empty", { path: "Family", shared: true }, { path: "Pins", smart: { pinned: true } }],
    notes: [...Array.from({ length: 14 }, anyNote), { ...anyNote(), trashed: true }],
  };
  const mac = createMac({
    library,
    lagging,
    now,
    rateLimit: false,
    jams: true,
    shortcuts: { macOS, setUp, readings },
  });
  const { user } = mac;
  const keys = new Keys();
  const anyFolder = ({ account }) => some("folder", (it) => it.account === account && it.holdsNotes);

  return {
    about: `macOS ${macOS}, ${JSON.stringify({ setUp, lagging, ...setUp && readings })}`,
    kind: "note",
    mac,
    args: mac.args,
    lagging,
    save: mac.flush,
    state: () => stateOf(mac, keys),
    edits: {
      "types a line": ({ id }) => user.append(id, [word()]),
      "adds something": ({ id }) => user.append(id, anyLines()),
      "pins or unpins": ({ id, pinned }) => user.pin(id, !pinned),
      "moves a note": (note) => {
        const folder = anyFolder(note);
        if (folder.key !== note.folder) user.move(note.id, folder.id);
      },
      "makes a note": (note) => user.create({ lines: [`Note ${word()}`], folder: anyFolder(note).id }),
    },
    async disturb({ skip, after }, die, call) {
      let hasStruck = false;
      const meanwhile = () => {
        hasStruck = true;
        if (die) die();
      };
      mac.fault({ on: "change", skip, after, meanwhile, ...die ? { crash: true } : { error: -10000 } });
      mac.shortcuts.fault({ skip, after, meanwhile, error: "Running was cancelled" });
      const reply = await call();
      mac.clearFaults();
      mac.shortcuts.clearFaults();
      return { reply, hasStruck };
    },
  };
}

function stateOf(mac, keys) {
  const folders = mac.folders().filter(({ deleted }) => !deleted);
  keys.update(folders.map(({ id, account, path }) => [id, `${account}/${path}`]));
  const folderItems = folders.map(({ id, name, account, role, smart }) => {
    const above = mac.library.ancestry(mac.library.folder(id)).map((folder) => keys.of(folder.id));
    const holdsNotes = !smart && role !== "trash";
    const folder = item({ kind: "folder", key: above.pop(), name, account, above, holdsNotes, role, smart });
    // A folder that an undo makes again has a new id, so that is not compared.
    return Object.defineProperty(folder, "id", { value: id });
  });
  const noteItems = mac.notes().filter(({ erased }) => !erased).map((note) => {
    const { id, account, created, pinned, trashed, paragraphs } = note;
    const all = paragraphs.map(lineOf);
    return item({
      ...{ kind: "note", key: id.split("/").at(-1), id, account, created, pinned, trashed },
      folder: keys.of(note.folderId),
      tags: attachmentsIn(paragraphs).flatMap(({ tag }) => tag ?? []).sort(),
      lines: all.filter(Boolean),
      /** Each blank line, by the words that follow it. */
      gaps: all.flatMap((line, at) => line ? [] : all.slice(at).find(Boolean)?.match(/w\d+x/)?.[0] ?? []),
    });
  });
  return Object.fromEntries([...folderItems, ...noteItems].map((it) => [it.key, it]));
}

/** A paragraph as text, with every style that it has. It is empty if it holds no more than tags. */
function lineOf({ spans, ...paragraph }, index) {
  const isTitle = index === 0 && paragraph.style === "title";
  const isCode = paragraph.style === "monospaced";
  // Notes chooses where a tag goes. One within a sentence leaves its word there.
  const end = spans.findLastIndex(({ text, attachment }) => text.trim() && !attachment?.tag) + 1;
  if (end === 0) return "";
  let [line, last] = [stylesOf({ ...paragraph, ...isTitle && { style: undefined } }), ""];
  for (const { text, attachment, ...run } of spans.slice(0, end)) {
    const styles = stylesOf({
      ...run,
      // The Title style may turn into large bold text. A link looks underlined, and code is in such a font, anyway.
      ...isTitle && { bold: true, size: 24 },
      ...run.link && { underline: undefined },
      ...isCode && /Courier|Menlo/.test(run.font) && { font: undefined },
    });
    line += (styles === last ? "" : styles || "{}") + (attachment ? attachmentOf(attachment) : text);
    last = styles;
  }
  return line.trimEnd();
}

function attachmentOf({ kind, tag, table, identifier }) {
  if (tag) return `#${tag}`;
  if (!table) return kind === "divider" ? "<divider>" : `<${kind} ${identifier}>`;
  const cellOf = (cell) => cell.map((paragraph) => lineOf(paragraph, 1)).join("¶");
  return `<table ${table.map((row) => row.map(cellOf).join(" | ")).join(" / ")}>`;
}

function stylesOf(styles) {
  const set = Object.entries(item(styles)).map(([name, value]) => value === true ? name : `${name}=${value}`);
  return set.length > 0 ? `{${set.sort().join(" ")}}` : "";
}
