// A Mac on which everything that must stay hidden carries one word, and what goes on there beside the server.
import { skip } from "../support/clock.ts";

export const MARK = "xylomark";
export const FOLDER = "Health";
export const LIST = "Private";

const body = (title) => [title, "call about the plan", [{ tag: "todo" }], { text: "milk", done: false }];
const secret = (title, fields) => ({
  folder: FOLDER,
  lines: [`${title} ${MARK}`, `call the ${MARK} about the plan`],
  ...fields,
});

export function notesSpec(hidesDefault) {
  const hidden = hidesDefault ? "Notes" : FOLDER;
  return {
    accounts: ["icloud", "local", { type: "mail", defaultFolder: "Mail notes" }],
    folders: [
      ...["Work", "Work/Old", "Home", `Home/${FOLDER}`, { path: FOLDER, identifier: "health-id" }],
      `${FOLDER}/${MARK} folder`,
      { path: "Tagged", smart: { tag: "TODO" } },
      { path: "In there", smart: { folder: "health-id" } },
    ],
    notes: [
      ...["Plan", "Call", "Rent", "Trip"].map((title) => ({
        folder: "Work",
        lines: [title, `call, ${title}`],
      })),
      ...["List", "Ideas"].map((title) => ({ folder: "Home", lines: body(title) })),
      { folder: "Work/Old", lines: ["Scan", { file: "scan.txt", content: "plain" }] },
      { folder: "Work", lines: ["Twin", "the same"] },
      { folder: FOLDER, lines: ["Twin", "the same"], created: "2020-01-01" },
      secret("Plan", { folder: hidden, pinned: true }),
      secret("Call", { folder: `Home/${FOLDER}` }),
      secret("Rents", { folder: `${FOLDER}/${MARK} folder` }),
      secret("Locked", { locked: true }),
      secret("Gone", { trashed: true }),
      secret("Damaged", { data: "no body" }),
      secret("Local", { account: "local" }),
      secret("Letter", { account: "mail" }),
      secret("Letters", { account: "mail", folder: `${FOLDER}/${MARK} mail` }),
      { account: "mail", lines: ["Postcard", "call about the plan"] },
      { folder: FOLDER, lines: [...body("List"), MARK, [{ tag: MARK }], [{ noteLink: "Rent" }]] },
      {
        folder: FOLDER,
        lines: ["Files", { file: `${MARK}.txt`, content: MARK }, { image: "a.png", ocr: MARK }],
      },
    ],
  };
}

export function remindersSpec(hidesDefault) {
  const at = (title) => [{ place: { title, latitude: 1, longitude: 2, radius: 50, leaving: false } }];
  const lists = [{ title: "Home", sections: ["Later"] }, { title: "Work", group: "Life" }, {
    title: LIST,
    group: "Life",
    sections: [MARK],
  }];
  const open = ["Plan", "Call", "Rent", "Trip"].map((title, index) => ({
    title,
    list: index % 2 ? "Home" : "Work",
    inDays: index - 1,
    tags: ["todo"],
  }));
  const secrets = [
    { title: `Call ${MARK}`, inDays: 0, flagged: true, tags: ["todo", MARK], section: MARK },
    { title: `Step ${MARK}`, parent: `Call ${MARK}` },
    {
      title: "Plan",
      notes: MARK,
      inDays: -2,
      priority: 1,
      alarms: at(`At ${MARK}`),
      pictures: [`${MARK}.png`],
    },
    { title: `Done ${MARK}`, completedDaysAgo: 1 },
  ];
  return {
    lists: hidesDefault ? lists.toReversed() : lists,
    smartLists: [{ title: "Starred", rules: { flagged: true } }],
    reminders: [
      ...open,
      { title: "Step", parent: "Plan", list: "Work" },
      { title: "Done", list: "Home", completedDaysAgo: 1, alarms: at("Shop") },
      ...secrets.map((reminder) => ({ ...reminder, list: LIST })),
    ],
  };
}

/** What is hidden, as the apps really hold it. What once was stays so, in the trash too. */
export class Secrets {
  #notes = new Set();
  /** Ids that no reply may hold. A note that a server has just moved joins once the store shows that. */
  ids = new Set();

  constructor({ mac, world }, hidesDefault) {
    Object.assign(this, { mac, world, tops: hidesDefault ? [FOLDER, "Notes"] : [FOLDER] });
    for (const note of mac.notes()) if (note.trashed) this.#notes.add(note.id);
    this.settle();
  }

  state() {
    const { library } = this.mac;
    const folders = this.mac.folders().filter(({ id }) =>
      library.ancestry(library.folder(id)).some(({ name }) => this.tops.includes(name))
    );
    const notes = this.mac.notes().filter(({ id, folderId }) =>
      this.#notes.has(id) || folders.some((folder) => folder.id === folderId)
    );
    for (const { id } of notes) this.#notes.add(id);
    const all = this.world.state();
    const lists = all.lists.filter(({ title }) => title === LIST);
    const reminders = all.reminders.filter(({ listId }) => lists.some(({ id }) => id === listId));
    const saved = ["templates", "saved-views"].flatMap((file) => {
      const path = `${this.mac.dataDir}/reminder-${file}.json`;
      const entries = readIfThere(path);
      return Object.entries(entries ?? {}).filter(([name]) => name.includes(MARK)).map(([name, entry]) => ({
        file,
        name,
        entry,
      }));
    });
    return { folders, notes, lists, reminders, saved };
  }

  /** For a moment at which the stores show everything. */
  settle() {
    const { folders, notes, lists, reminders } = this.state();
    const attachments = notes.flatMap(({ paragraphs }) => paragraphs).flatMap(({ spans }) => spans)
      .flatMap(({ attachment }) => attachment ?? []);
    for (const { id, identifier } of [...folders, ...notes, ...lists, ...reminders, ...attachments]) {
      for (const each of [id, identifier]) if (each) this.ids.add(each);
    }
  }

  addNote(id) {
    this.#notes.add(id);
  }
}

function readIfThere(path) {
  try {
    return JSON.parse(Deno.readTextFileSync(path));
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** What the user and the unrestricted server do. Each leaves the word only in what is hidden. */
export function doingsOf({ mac, other }, secrets, { pick, below }) {
  const hidden = () => secrets.state();
  const folder = () =>
    pick(hidden().folders.filter(({ account, deleted }) => account === "iCloud" && !deleted)).id;
  const note = () => pick(hidden().notes.filter(({ trashed, erased }) => !trashed && !erased))?.id;
  const openNote = () => {
    const taken = hidden().notes.map(({ id }) => id);
    return pick(
      mac.notes().filter(({ id, trashed, erased, account }) =>
        !taken.includes(id) && !trashed && !erased && account === "iCloud"
      ),
    )?.id;
  };
  const reminder = () => pick(hidden().reminders)?.id;
  const name = () => `Call ${MARK} ${below(1000)}`;
  const write = async (tool, args) => {
    const { reply } = await other.raw(tool, args);
    if (reply.previousVersion && tool === "notes_update") secrets.addNote(reply.previousVersion);
    if (reply.change) secrets.ids.add(reply.change);
    return reply;
  };
  // Whether or not the store shows it, a second is all that an earlier answer of Notes.app may serve.
  const becomesSecret = async (id) => {
    secrets.addNote(id);
    secrets.ids.add(id);
    await skip(1_000);
  };
  return [
    () => write("notes_create", { name: name(), body: MARK, folder: folder() }),
    () => write("notes_update", { identifier: note(), body: MARK, mode: "append" }),
    () => write("notes_update", { identifier: note(), name: name(), body: MARK, force: true }),
    () => write("notes_delete", { identifier: note() }),
    () => write("notes_create_folder", { name: `iCloud/${FOLDER}/${name()}` }),
    async () => {
      const identifier = openNote();
      const { change } = await write("notes_move", { identifier, folder: folder() });
      if (change) await write("notes_update", { identifier, name: name() });
    },
    async () => {
      const id = openNote();
      if (!id) return;
      mac.user.move(id, folder());
      mac.user.edit(id, [name(), MARK]);
      if (below(3) === 0) mac.user.trash(id);
      await becomesSecret(id);
    },
    async () => {
      const id = mac.notes().find(({ folder, erased }) => folder === "Mail notes" && !erased)?.id;
      if (!id) return;
      mac.user.create({ account: "mail", lines: [`Card ${below(1000)}`, "call"] });
      mac.user.move(id, FOLDER);
      mac.user.edit(id, [name(), MARK]);
      await becomesSecret(id);
    },
    () => mac.user.create({ folder: folder(), lines: [pick(["Plan", "List", name()]), MARK] }),
    () => write("reminders_create", { name: name(), list: LIST, due_date: "today", tags: [MARK] }),
    () => write("reminders_update", { identifier: reminder(), body: MARK, flagged: true }),
    () => write(pick(["reminders_delete", "reminders_complete"]), { identifier: reminder() }),
    async () => {
      const { id } = (await other.raw("reminders_create", { name: "Errand", list: "Home" })).reply;
      if (!id) return;
      await write("reminders_update", { identifier: id, list: LIST, name: name() });
      secrets.ids.add(id);
      if (below(2) === 0) await write("reminders_delete", { identifier: id });
    },
    () =>
      write("reminders_save_template", { template_name: name(), name: MARK, list: pick([LIST, "private"]) }),
    () => write("reminders_save_view", { view_name: name(), list: `iCloud/${LIST}` }),
    () => reminder() && write("reminders_save_view", { view_name: name(), ids: [reminder()] }),
    // The server under test wears the visible part down.
    () => mac.user.create({ folder: pick(["Work", "Home"]), lines: [`Note ${below(1000)}`, "call"] }),
    () => other.raw("reminders_create_list", { name: pick(["Home", "Work"]) }),
    () => other.raw("reminders_create", { name: `Task ${below(1000)}`, list: pick(["Home", "Work"]) }),
  ];
}
