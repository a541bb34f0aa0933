// Arguments for any tool, made from its schema. A field that is not known here gets something of any kind.
import { FOLDER, LIST, MARK } from "./planted.ts";

const WORDS = ["Plan", "Call", "Errand", "milk", "Later"];
const DATES = ["today", "yesterday", "tomorrow", "2020-01-01", "2040-01-01"];
const NUMBERS = { offset: 0, limit: 50, max_chars: 2000, interval: 1, shift_days: 1 };
// Fields of notes_update that are picked by chance seldom go together.
const EDITS = [
  "body",
  "body mode",
  "body mode force",
  "name",
  "folder",
  "add_tags",
  "pinned",
  "check force",
  "patch",
];

/** `changes` are the ids of every server's changes. */
export function argumentMaker({ mac, world }, secrets, changes, { pick, below }) {
  function poolsNow() {
    const hidden = secrets.state();
    const { lists, smartLists, reminders } = world.state();
    // Mostly what is visible, so that calls succeed.
    const among = (all, secret, namesOf) => () => {
      const visible = all.filter(({ id }) => !secret.some((other) => other.id === id));
      const item = pick(below(3) === 0 ? secret : visible);
      return item ? pick(namesOf(item).filter(Boolean)) ?? "Plan" : "Plan";
    };
    const notes = mac.notes().filter(({ erased }) => !erased);
    const saved = (kind) => () =>
      below(3) === 0 && pick(hidden.saved.filter(({ file }) => file.includes(kind)))?.name ||
      `${kind} ${below(2)}`;
    const attachments = notes.flatMap(({ paragraphs }) => paragraphs).flatMap(({ spans }) => spans)
      .flatMap(({ attachment }) => attachment?.filename ? attachment.identifier : []);
    return {
      note: among(notes, hidden.notes, ({ id, identifier, name }) => [id, id, identifier, name]),
      trashed: among(notes.filter(({ trashed }) => trashed), hidden.notes, ({ id, name }) => [id, name]),
      noteId: among(notes, hidden.notes, ({ id }) => [id]),
      folder: among(
        mac.folders().filter(({ deleted, role }) => !deleted && role !== "trash"),
        hidden.folders,
        ({ id, path, name }) => [id, path, name],
      ),
      reminder: among(reminders, hidden.reminders, ({ id, title }) => [id, id, title]),
      reminderId: among(reminders, hidden.reminders, ({ id }) => [id]),
      list: among([...lists, ...smartLists], hidden.lists, ({ id, title }) => [id, title]),
      family: familyIn(reminders),
      attachment: () => pick(attachments),
      template: saved("template"),
      view: saved("view"),
    };
  }

  function familyIn(reminders) {
    const { id = "Step", parentId = "Plan" } = pick(reminders.filter(({ parentId }) => parentId)) ?? {};
    return { parent: parentId, subtask: id };
  }

  function textFor(tool, field, pools) {
    const isNotes = tool.startsWith("notes");
    const newName = () =>
      pick([FOLDER, `${FOLDER}/In`, `Home/${FOLDER}`, LIST, "Fresh", `New ${below(99)}`, `New ${below(99)}`]);
    const sought = () =>
      pick(["call", "plan", "todo", "the", ...tool.includes("save") ? [] : [MARK, "xylomarc"]]);
    if (field === "name" && /(rename|delete)_list/.test(tool)) return pools.list();
    if (field === "new_name" || /create_(folder|list)/.test(tool)) return newName();
    if (field === "identifier" && tool.endsWith("_folder")) return pools.folder();
    if (field === "identifier" && tool.includes("restore")) return pools.trashed();
    if (tool.endsWith("update_section") && below(3) > 0) return { list: "Home", section: "Later" }[field];
    if (tool.endsWith("complete_subtask")) return pools.family[field];
    const makers = [
      [/^(identifier|parent|subtask|links_to)$/, isNotes ? pools.note : pools.reminder],
      [/^ids$/, isNotes ? pools.noteId : pools.reminderId],
      [/^id$/, pools.attachment],
      [/folder$/, pools.folder],
      [/list$/, pools.list],
      [/^template_name$/, pools.template],
      [/^view_name$/, pools.view],
      [/^change$/, () => pick(changes.slice(-6)) ?? "none"],
      [/^(query|search|tag|find|related|old)$/, sought],
      [/^title$/, () => pick(["Shop", "At"])],
      [/_(before|after|since|date)$|^(since|until)$/, () => pick(DATES)],
      [/^body$/, () => pick(["more", "## Part\n- [ ] milk"])],
      [/^encoding$/, () => "utf-8"],
      [/^url$/, () => "https://example.com/"],
      [/^(name|section|subtasks|new|replace_with|if_revision|attach|(un)?check)$|tags$/, () => pick(WORDS)],
      [/./, () => pick([pools.note, pools.folder, pools.reminder, pools.list])()],
    ];
    return makers.find(([pattern]) => pattern.test(field))[1]();
  }

  function valueFor(tool, field, schema, pools) {
    if (schema.enum) return pick(schema.enum);
    switch (schema.type) {
      case "object": {
        const fields = Object.keys(schema.properties);
        const optional = tool === "notes_update" && !field && below(5) > 0
          ? pick(EDITS).split(" ")
          : Array.from({ length: 1 + below(2) }, () => pick(fields));
        const chosen = [...schema.required ?? [], ...optional];
        if (tool.endsWith("update_section")) chosen.push("new_name");
        if (fields.includes("confirm") && below(3) > 0) chosen.push("confirm");
        return Object.fromEntries(
          chosen.filter(Boolean).map((name) => [name, valueFor(tool, name, schema.properties[name], pools)]),
        );
      }
      case "array":
        return Array.from({ length: 1 + below(2) }, () => valueFor(tool, field, schema.items, pools));
      case "boolean":
        return below(4) > 0;
      case "string":
        return textFor(tool, field, pools);
      default:
        return NUMBERS[field] ?? Math.max(1, schema.minimum ?? 1);
    }
  }

  return ({ name, inputSchema }) => valueFor(name, "", inputSchema, poolsNow());
}
