// Each kind of write to Reminders, and what it may change. See ../model.ts.
import { wordsIn } from "../model.ts";
import { ADDS, ANY, becomes, removes } from "../rules.ts";

const VANISH = { vanish: true };
const NEW_DAY = { due: ANY, start: ANY, alarms: ADDS, zone: (old) => !old };
const NEW_TIME = { ...NEW_DAY, zone: ANY };
/** A repeating reminder moves on, and leaves a completed copy. */
const COMPLETED = ({ rule }) => ({ completed: ANY, completedAt: ANY, ...rule && { ...NEW_DAY, rule: ANY } });
/** A section belongs to its list, and a subtask that moves alone leaves its parent. */
const movedTo = ({ key }, { parent }, isAlone) => ({
  ...{ list: becomes(key), id: ANY, section: ANY },
  ...parent && isAlone && { parent: becomes(undefined) },
});

const any = (model, test?) => model.some("reminder", test);
const anyList = (model) => model.some("list");
const sets = (
  field,
  value,
  stored = field,
) => [{ [field]: value }, { [stored]: becomes(value || undefined) }];

/** Each gives arguments of reminders_update, and what they may do to the reminder. */
const DETAILS = {
  day: () => [{ due_date: "2031-06-10" }, NEW_DAY],
  time: () => [{ due_date: "2031-06-11T17:30" }, NEW_TIME],
  priority: ({ pick }) => sets("priority", pick([0, 1, 9])),
  flag: ({ oneIn }) => sets("flagged", oneIn(2)),
  tag: ({ word }) => [{ add_tags: [word()] }, { tags: ADDS }],
  untag: () => [{ remove_tags: ["errand"] }, { tags: removes((tag) => tag === "errand") }],
  section: ({ pick, word }) => sets("section", pick(["Soon", word()])),
  "no section": () => [{ section: "none" }, { section: becomes(undefined) }],
  urgent: ({ oneIn }) => sets("urgent", !oneIn(3)),
};
const FIELDS = {
  ...DETAILS,
  name: ({ word }, { title }) => sets("name", `${wordsIn(title)[0]} ${word()}`, "title"),
  body: ({ word, shown }) => {
    const isShown = (line) => wordsIn(line).every((it) => seen.has(it));
    const seen = new Set(shown);
    return [{ body: word() }, { notes: removes(isShown) }];
  },
  url: ({ word }, { url }) => {
    const own = (old) => !old || old === url;
    return [{ url: `https://example.com/${word()}` }, {
      url: ANY,
      link: own,
      notes: removes((it) => it.includes(url)),
    }];
  },
  "no date": () => [{ due_date: "none" }, {
    ...{ ...NEW_TIME, rule: ANY, earlyReminders: ANY },
    alarms: removes((alarm) => alarm.includes("offset")),
  }],
  "all day": () => [{ all_day: true }, { ...NEW_TIME, alarms: removes((alarm) => alarm === `{"offset":0}`) }],
  rule: () => [{ recurrence: { frequency: "yearly" } }, { rule: ANY }],
  "early alarm": () => [{ early_reminders: [45] }, { alarms: ADDS, earlyReminders: (old) => !old }],
  "no alarms": (_, { due }) => [{ clear_alarms: true }, {
    alarms: removes((alarm) => alarm !== `{"offset":0}` || due?.hour === undefined),
    earlyReminders: ANY,
  }],
  place: ({ word }) => [
    { location_alarm: { latitude: 48.1, longitude: 11.5, title: word() } },
    { alarms: removes((alarm) => alarm.includes("place")) },
  ],
  "known place": () => [
    { location_alarm: { title: "market", proximity: "leave" } },
    { alarms: removes((alarm) => alarm.includes("place")) },
  ],
  parent: (model, { list }) => {
    const parent = model.oneIn(3) ? { id: "none" } : any(model, (it) => it.list === list && !it.parent);
    return [{ parent: parent.id }, { parent: becomes(parent.key) }];
  },
};

const only = ({ key }, may) => (item) => item.key === key ? may : undefined;

/** Sets these fields, perhaps after reading the reminder. */
const update = (...fields) => async (model) => {
  const target = any(model);
  if (model.oneIn(2)) await model.call("reminders_get", { identifier: target.id });
  const parts = fields.map((field) => (field ?? model.pick(Object.values(FIELDS)))(model, target));
  const args = Object.assign({ identifier: target.id }, ...parts.map(([args]) => args));
  return { tool: "reminders_update", target, args, may: only(target, together(parts.map(([, may]) => may))) };
};

/** Where two arguments reach one field, either may have changed it. */
const together = (mays) =>
  Object.fromEntries(
    mays.flatMap(Object.keys).map((field) => {
      const tests = mays.flatMap((may) => may[field] ?? []);
      return [field, tests.length > 1 ? ANY : tests[0]];
    }),
  );

const move = (...fields) => async (model) => {
  const [write, list] = [await update(...fields)(model), anyList(model)];
  const may = (item) =>
    item.key === write.target.key
      ? { ...write.may(item), ...movedTo(list, item, true) }
      : item.parent === write.target.key
      ? movedTo(list, item)
      : undefined;
  return { ...write, args: { ...write.args, list: list.id }, may };
};

const FILTERS = [
  (model) => {
    const { id, key } = anyList(model);
    return [{ list: id }, ({ list }) => list === key];
  },
  (model) => {
    const ids = [any(model).id, any(model).id, any(model).id];
    return [{ ids }, ({ id }) => ids.includes(id)];
  },
  () => [{ tag: "errand" }, ({ tags }) => tags?.includes("errand")],
  () => [{ flagged: true }, ({ flagged }) => flagged],
  () => [{ priority: 5 }, ({ priority }) => priority === 5],
  () => [{ completed_before: "2025-06-01" }, ({ completedAt }) => completedAt < Date.parse("2025-06-01")],
];

/** `change(model)` gives the arguments, and `may(item, isMatch)`: a subtask that does not match may only follow. */
const where = (tool, change, filter?) => (model) => {
  const [[conditions, fits], [args, may, more]] = [(filter ?? model.pick(FILTERS))(model), change(model)];
  const matches = (item) => item?.kind === "reminder" && Boolean(fits(item));
  return {
    ...{ tool, args: { ...conditions, ...args }, ...more },
    selects: (item, state) => matches(item) || matches(state[item.parent]),
    may: (item, { state }) => may(item, matches(item), matches(state[item.parent])),
  };
};
const setMany = (field) =>
  where("reminders_update_where", (model) => {
    const [set, may] = (field ?? model.pick(Object.values(DETAILS)))(model);
    return [{ set }, (_, isMatch) => isMatch ? may : undefined];
  });

/** Gives a section a new name or, without one, deletes it. */
const changeSection = (isRenamed) => (model) => {
  const { key, list, name = "Soon" } = model.some("section");
  const newName = isRenamed ? model.word() : undefined;
  return {
    tool: "reminders_update_section",
    args: {
      ...{ list: model.app.state()[list]?.id ?? anyList(model).id, section: name },
      ...newName ? { new_name: newName } : { delete: true },
    },
    may: (item) =>
      item.key === key
        ? VANISH
        : item.list === list && item.section === name
        ? { section: becomes(newName) }
        : undefined,
  };
};

export const REMINDERS_WRITES = {
  ...Object.fromEntries(Object.entries(FIELDS).map(([name, field]) => [`set ${name}`, update(field)])),
  "set two fields": update(undefined, undefined),
  move: move(),
  "move and set a field": move(undefined),
  complete(model) {
    const target = any(model);
    const args = { identifier: target.id, completed: !target.completed };
    return { tool: "reminders_complete", target, args, may: only(target, COMPLETED(target)), makes: 1 };
  },
  delete(model) {
    const { id, key } = any(model, model.oneIn(2) ? ({ subtasks }) => subtasks : undefined);
    const selects = (item) => item.key === key || item.parent === key;
    return { tool: "reminders_delete", args: { identifier: id }, selects, may: () => VANISH };
  },

  create: (model) => ({
    tool: "reminders_create",
    args: {
      ...{ name: model.word(), list: anyList(model).id },
      ...model.pick([{ section: model.word() }, { tags: [model.word()], flagged: true }, {
        body: model.word(),
      }]),
    },
    makes: 1,
  }),
  "create many": (model) => ({
    tool: "reminders_create_batch",
    args: {
      list: anyList(model).id,
      items: [{ name: model.word(), subtasks: [model.word(), model.word()] }, {
        name: model.word(),
        section: "Soon",
        due_date: "2031-06-11T17:30",
        early_reminders: [60],
      }],
    },
    makes: 4,
  }),
  "add a subtask": (model) => ({
    tool: "reminders_add_subtask",
    args: { parent: any(model).id, name: model.word() },
    makes: 1,
  }),

  "set a field of many": setMany(undefined),
  "shift many": setMany(() => [{ shift_days: 3 }, NEW_DAY]),
  "complete many": where("reminders_complete_where", () => [
    {},
    (item, isMatch) => isMatch ? COMPLETED(item) : undefined,
    { makes: Infinity },
  ]),
  "move many": where("reminders_move_where", (model) => {
    const list = anyList(model);
    return [{ destination_list: list.id }, (item, _, follows) => movedTo(list, item, !follows)];
  }),
  "delete many": where("reminders_delete_where", () => [{}, () => VANISH]),
  "delete the completed": where("reminders_delete_completed", () => [{}, () => VANISH], (model) => {
    const { id, key } = model.app.state()[any(model, ({ completed }) => completed).list];
    return [{ list: id }, ({ list, completed }) => list === key && completed];
  }),

  "rename a section": changeSection(true),
  "delete a section": changeSection(false),

  "make a list": ({ word }) => ({ tool: "reminders_create_list", args: { name: word() }, makes: 1 }),
  "rename a list"(model) {
    const [list, name] = [anyList(model), model.word()];
    const may = only(list, { title: becomes(name) });
    return { tool: "reminders_rename_list", args: { name: list.id, new_name: name }, may };
  },
  "delete a list"(model) {
    const { id, key } = model.some("list", ({ title }) => title !== "Home");
    const selects = (item) => item.key === key || item.list === key;
    return { tool: "reminders_delete_list", args: { name: id }, selects, may: () => VANISH };
  },
};
