// Each kind of write to Notes, and what it may change. See ../model.ts.
import { wordsIn } from "../model.ts";
import { ADDS, ANY, becomes, removes } from "../rules.ts";

const TEXT_ADDED = { lines: ADDS, gaps: ADDS };
const TRASHED = { trashed: becomes(true), folder: ANY };
// A tag that goes leaves its line empty, and one that comes back gets a line of its own.
const TAG_LINES = { mayShift: ["gaps"] };

const liveNote = (model, test = () => true) => model.some("note", (it) => !it.trashed && test(it));
const folderFor = (model, { account }) =>
  model.some("folder", (it) => it.account === account && it.holdsNotes);
const ownFolder = (model) => model.some("folder", ({ role }) => !role);
const movedTo = ({ key }) => ({ folder: becomes(key) });
const isIn = (folder, item, state) => {
  const holder = item.kind === "folder" ? item : state[item.folder];
  return [holder.key, ...holder.above ?? []].includes(folder.key);
};
const anyMarkdown = ({ pick, word }) =>
  pick([word(), `- ${word()}`, `1. ${word()}`, `## ${word()}\n- [ ] ${word()}`, `**${word()}** ${word()}`]);

/** `change(model, note)` gives the arguments and what they may do to the note. */
const one = (tool, change, test?) => async (model) => {
  const target = liveNote(model, test);
  const [args, may, more] = await change(model, target);
  return {
    ...{ tool, target, args: { identifier: target.id, ...args }, ...more },
    may: (item, context) =>
      item.key !== target.key ? undefined : may instanceof Function ? may(context) : may,
  };
};
const update = (change, test?) => one("notes_update", change, test);
/** A forced write may put a new note in the place of the old, which stays whole. */
const forced = (change, test?) =>
  update(async (model, note) => {
    const [args, may] = await change(model, note);
    return [{ ...args, force: true }, { ...may, ...TRASHED }, { makes: 1 }];
  }, test);

const FILTERS = [
  (model) => {
    const { id, key } = folderFor(model, liveNote(model));
    return [{ folder: id, include_subfolders: false }, (note) => note.folder === key];
  },
  (model) => {
    const ids = [liveNote(model).id, liveNote(model).id, liveNote(model).id];
    return [{ ids }, ({ id }) => ids.includes(id)];
  },
  () => [{ search: " and " }, ({ lines }) => /and/.test(lines)],
  () => [{ tag: "home" }, ({ tags }) => tags?.includes("home")],
];
const where = (tool, change) => (model) => {
  const [[filter, fits], [args, may, more]] = [model.pick(FILTERS)(model), change(model)];
  const selects = (item) => item.kind === "note" && !item.trashed && fits(item);
  return { tool, args: { ...filter, ...args }, selects, may: () => may, ...more };
};

const append = (model) => [{ mode: "append", body: anyMarkdown(model) }, TEXT_ADDED];
const prepend = (model) => [{ mode: "prepend", body: anyMarkdown(model) }, { lines: ADDS, gaps: ANY }];
const read = (model, { id }, more?) => model.call("notes_get", { identifier: id, ...more });

/** One word becomes another, in the same style. */
function swap(model, note) {
  const [find, fresh] = [model.pick(wordsIn(note.lines)), model.word()];
  const swapped = (old = [], now) => ADDS(old.map((line) => line.replace(find, fresh)), now);
  return [{ find, replace_with: fresh }, { lines: swapped, gaps: swapped }];
}

const hasChecklist = ({ lines }) => /checklist/.test(lines);
/** The last item is ticked, or unticked. */
function tick(_, { lines }) {
  const item = lines.findLast((line) => line.includes("checklist")) ?? "";
  const isTicked = (line) => line.replace("done ", "") === item.replace("done ", "");
  return [{ [item.includes("done") ? "uncheck" : "check"]: wordsIn(item) }, { lines: removes(isTicked) }];
}

export const NOTES_WRITES = {
  append: update(append),
  prepend: update(prepend),
  "change a word": update(swap),
  "patch a word": update((model, note) => {
    const [{ find, replace_with }, may] = swap(model, note);
    return [{ patch: [{ old: find, new: replace_with }] }, may];
  }),
  "patch a line in": update(async (model, note) => {
    const { body = "" } = await read(model, note);
    const old = model.pick(body.split("\n").filter((line) => /^(- |\d+\. )?(\[.\] )?w\d+x$/.test(line))) ??
      "none";
    return [{ patch: [{ old, new: `${old}\n${old.replace(/w\d+x/, model.word())}` }] }, {
      lines: ADDS,
      gaps: ANY,
    }];
  }),
  tick: update(tick, hasChecklist),
  "add a table row": update(({ word }) => {
    const rowsStay = (old, now) =>
      old.every((line) => now.some((it) => it.startsWith(line.replace(/>$/, ""))));
    return [{ mode: "append", body: `| ${word()} | ${word()} |` }, { lines: rowsStay, gaps: ADDS }];
  }, ({ lines }) => lines.at(-1).startsWith("<table")),
  rename: update((
    { word },
  ) => [{ name: `Note ${word()}` }, { lines: (old, now) => ADDS(old.slice(1), now), gaps: ADDS }]),
  "read, change a word and write back": update(async (model, note) => {
    const [{ body = "" }, [{ find, replace_with }, may]] = [await read(model, note), swap(model, note)];
    return [{ body: body.replace(find, replace_with) }, may];
  }),
  "replace the body": update(async (model, note) => {
    if (!model.oneIn(3)) await read(model, note, model.oneIn(3) ? { max_chars: 20 } : {});
    const may = ({ shown }) => ({
      gaps: ANY,
      lines: (old, now) =>
        old[0] === now[0] &&
        removes((line) => !/<(image|mention)/.test(line) && wordsIn(line).every((it) => shown.has(it)))(
          old,
          now,
        ),
    });
    return [{ body: anyMarkdown(model) }, may];
  }),
  "append and move": update((model, note) => {
    const [[args, may], folder] = [append(model), folderFor(model, note)];
    return [{ ...args, folder: folder.id }, { ...may, ...movedTo(folder) }];
  }),
  "keep the name and move": update((model, note) => {
    const folder = folderFor(model, note);
    return [{ name: `Note ${wordsIn(note.lines)[0]}`, folder: folder.id }, movedTo(folder)];
  }),
  "add a tag": update(({ word }) => [{ add_tags: [word()] }, { tags: ADDS, gaps: ADDS }, TAG_LINES]),
  "remove a tag": update((model, { tags = ["home"] }) => {
    const tag = model.pick(tags);
    const without = (lines) => lines.map((line) => line.replace(`#${tag}`, ""));
    const lines = (old, now) => ADDS(without(old), without(now));
    return [{ remove_tags: [tag] }, { tags: removes((it) => it === tag), lines, gaps: ADDS }, TAG_LINES];
  }, ({ tags }) => tags),
  "pin or unpin": update(({ oneIn }) => {
    const pinned = oneIn(2);
    return [{ pinned }, { pinned: becomes(pinned || undefined) }];
  }),
  "prepend with force": forced(prepend),
  "change a word with force": forced(swap),
  "tick with force": forced(tick, hasChecklist),

  create: (model) => ({
    tool: "notes_create",
    args: {
      name: `Note ${model.word()}`,
      body: anyMarkdown(model),
      folder: folderFor(model, liveNote(model)).id,
    },
    makes: 1,
  }),
  move: one("notes_move", (model, note) => {
    const folder = folderFor(model, note);
    return [{ folder: folder.id }, movedTo(folder)];
  }),
  delete: one("notes_delete", () => [{}, TRASHED]),
  restore(model) {
    const { id, key } = model.some("note", ({ trashed }) => trashed);
    const may = (item) => item.key === key && item.trashed ? { trashed: ANY, folder: ANY } : undefined;
    return { tool: "notes_restore_note", args: { identifier: id }, may };
  },

  "delete many": where("notes_delete_where", () => [{}, TRASHED]),
  "move many": where("notes_move_where", (model) => {
    const folder = folderFor(model, { account: "iCloud" });
    return [{ destination_folder: folder.id }, movedTo(folder)];
  }),
  "tag and pin many": where("notes_update_where", ({ word }) => [
    { add_tags: [word()], set_pinned: true },
    { tags: ADDS, gaps: ADDS, pinned: becomes(true) },
    TAG_LINES,
  ]),

  "make a folder": ({ pick, word }) => ({
    tool: "notes_create_folder",
    args: { name: `${pick(["Work", "Family", word()])}/${word()}` },
    makes: 2,
  }),
  "rename a folder"(model) {
    const [{ id, key }, name] = [ownFolder(model), model.word()];
    const may = (item) => item.key === key ? { name: becomes(name) } : undefined;
    return { tool: "notes_rename_folder", args: { identifier: id, new_name: name }, may };
  },
  "move a folder"(model) {
    const folder = ownFolder(model);
    const destination_folder = model.oneIn(3) ? undefined : folderFor(model, folder).id;
    return {
      tool: "notes_move_folder",
      args: { identifier: folder.id, destination_folder },
      selects: (item, state) => isIn(folder, item, state),
      may: ({ kind }) => kind === "folder" ? { vanish: true } : { folder: ANY },
      makes: Infinity,
    };
  },
  "delete a folder"(model) {
    const folder = ownFolder(model);
    return {
      tool: "notes_delete_folder",
      args: { identifier: folder.id },
      selects: (item, state) => isIn(folder, item, state),
      may: ({ kind }) => kind === "folder" ? { vanish: true } : TRASHED,
    };
  },
};
