// A simulated Reminders for the model: a seeded library, its true state, and what the user does to it.
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { EXCHANGE, isRunning } from "../../reminders/support.ts";
import { createMac } from "../../simulated_mac/mac.ts";
import { installReminders } from "../../simulated_mac/reminders/setup.ts";
import { sectionOnArrival } from "../../simulated_mac/reminders/state.ts";
import { until } from "../../support/until.ts";
import { wordsIn } from "../model.ts";
import { item, Keys } from "../rules.ts";

const MACS = [
  { generation: 26 },
  { generation: 27 },
  { generation: 15 },
  { generation: 14 },
  { generation: 13 },
  { generation: 26, withoutReminderKit: true },
  { generation: 27, database: "missing" },
];
const SOURCES = [
  EXCHANGE,
  { id: "caldav", title: "Fastmail", withoutSubtasks: true, maxAlarms: 1 },
  { id: "local", title: "On My Mac" },
];
const IN_ICLOUD = ["Home", "Home", "Home", "Other", "Shopping", "Shared"];
const ELSEWHERE = ["Job", "Club", "Desk"];
const LISTS = [
  ...["Home", "Other", "Empty", { title: "Shopping", grocery: true }, { title: "Shared", shared: true }],
  ...ELSEWHERE.map((title, index) => ({ title, sourceId: SOURCES[index].id })),
];
const PLACE = { title: "Market", latitude: 52.5, longitude: 13.4, radius: 80, leaving: false };
const ALARM_FIELDS = ["offset", "at", "place", ...Object.keys(PLACE)];
const DUE = "2031-03-04T09:00";
const timed = (more) => () => ({ due: `${DUE}[Europe/Berlin]`, alarms: [{ offset: 0 }], ...more });

/** What a reminder can hold in any account. */
const ANYWHERE = [
  (word) => ({ notes: `${word()}\n${word()}` }),
  (word) => ({ url: `https://example.com/${word()}` }),
  () => ({ priority: 5 }),
  () => ({ completed: true, completedAt: Date.parse("2025-05-06T10:00Z") }),
  () => ({ due: "2031-03-04" }),
  timed({}),
  timed({ due: DUE }),
  timed({ due: `${DUE}[Asia/Tokyo]`, rule: { frequency: "weekly", interval: 1 } }),
  timed({ rule: { frequency: "monthly", interval: 1, weekdays: [{ day: 3, week: 0 }], setPositions: [1] } }),
  timed({ rule: { frequency: "daily", interval: 2, count: 5 } }),
];
const ONLY_IN_ICLOUD = [
  timed({ alarms: [{ offset: 0 }, { offset: -900 }, { at: Date.parse("2031-03-01T08:00Z") }] }),
  timed({ alarms: [] }),
  timed({ rule: { frequency: "hourly", interval: 3 } }),
  timed({ earlyReminders: [{ unit: 0, count: -15 }] }),
  () => ({ alarms: [{ place: PLACE }] }),
  () => ({ flagged: true }),
  (word) => ({ tags: ["errand", word()] }),
  (word) => ({ link: `https://example.com/${word()}` }),
  () => ({ pictures: ["receipt.png"] }),
];

export function openRemindersApp({ seed, pick, below, oneIn, word }) {
  const options = { ...MACS[seed % MACS.length], lagging: seed % 2 === 0 };
  const hasSections = options.generation > 13;
  const anyReminder = (list, parent?) => {
    const isInICloud = IN_ICLOUD.includes(list);
    const features = Array.from(
      { length: 1 + below(3) },
      () => pick(isInICloud && oneIn(2) ? ONLY_IN_ICLOUD : ANYWHERE),
    );
    return Object.assign({ title: word(), list, parent }, ...features.map((feature) => feature(word)), {
      ...isInICloud && hasSections && !parent && oneIn(3) && { section: pick(["Soon", "Later"]) },
      ...list === "Shared" && { assignee: "Ana Silva" },
    });
  };
  const reminders = [...IN_ICLOUD, ...IN_ICLOUD, ...ELSEWHERE].map((list) => anyReminder(list));
  reminders.push({ title: word(), list: "Other", alarms: [{ place: PLACE }] });
  for (const { list, title } of [0, 0, 0, 3, 3].map((at) => reminders[at])) {
    reminders.push(anyReminder(list, title));
  }

  const mac = createMac({ library: { notes: [] }, rateLimit: false });
  const world = installReminders(mac.home, {
    library: {
      sources: SOURCES,
      lists: LISTS.map((list) => list.grocery && !hasSections ? list.title : list),
      reminders,
    },
    ...options,
  });
  const { user } = world;
  const keys = new Keys();
  const state = () => stateOf(world, keys);
  const inICloud = (edit) => (it) => state()[it.list]?.sourceId === "icloud" && edit(it);

  return {
    about: JSON.stringify(options),
    kind: "reminder",
    mac,
    args: [...mac.args, ...world.args],
    lagging: options.lagging,
    save: () => options.database || world.flush(),
    state,
    edits: {
      "types a line": ({ id, notes = [] }) => user.edit(id, { notes: [...notes, word()].join("\n") }),
      "sets a priority": ({ id }) => user.edit(id, { priority: pick([0, 1, 9]) }),
      "reopens": ({ id }) => user.edit(id, { completed: false, completedAt: undefined }),
      "flags or unflags": inICloud(({ id, flagged }) => user.flag(id, !flagged)),
      "tags or untags": inICloud(({ id, tags }) => user.edit(id, { tags: tags ? [] : ["errand"] })),
      "adds a picture": inICloud(({ id, pictures = [] }) =>
        user.edit(id, { pictures: [...pictures, `${word()}.png`] })
      ),
      "marks as urgent": inICloud(({ id }) => options.generation >= 26 && user.edit(id, { urgent: true })),
      "adds a subtask": inICloud(({ id, parent }) => parent || user.addSubtask(id, word())),
      "picks a section": inICloud(({ id, parent }) => hasSections && !parent && user.section(id, "Later")),
    },
    async disturb({ skip, after }, die, call) {
      const step = after ? "committed" : "commit";
      world.fault(step, die ? "hang" : pick(["error", "crash"]), skip);
      let isOver = false;
      const answer = call().finally(() => isOver = true);
      await until(() => isOver || world.hasStruck(step));
      const hasStruck = world.hasStruck(step);
      if (die && hasStruck) {
        die();
        renameSync(world.daemonPath, `${world.daemonPath} away`);
        for (const pid of world.pids().filter(isRunning)) Deno.kill(pid, "SIGKILL");
        await answer;
        renameSync(`${world.daemonPath} away`, world.daemonPath);
      }
      rmSync(join(world.folder, `fault-${step}`), { force: true });
      return { reply: await answer, hasStruck };
    },
  };
}

function stateOf(world, keys) {
  const { lists, reminders, order = [] } = world.state();
  // A move to another account gives a new id, so a reminder is known by the first word of its name. The copies
  // that a series leaves behind differ in when they were completed.
  keys.update(
    [...lists, ...reminders].map((
      { id, title, completedAt = "" },
    ) => [id, (wordsIn(title)[0] ?? title) + completedAt]),
  );
  const place = ({ id }) => order.indexOf(id) + 1 || Infinity;
  const keysWhere = (test) =>
    reminders.filter(test).sort((a, b) => place(a) - place(b) || a.id.localeCompare(b.id)).map(({ id }) =>
      keys.of(id)
    );
  const items = [
    ...lists.flatMap(({ sections = [], ...list }) => [
      { kind: "list", key: keys.of(list.id), ...list },
      // A grocery list makes this section by itself, and keeps it. Which reminders are in it is still compared.
      ...sections.filter((name) => name !== sectionOnArrival(list)).map((name) => ({
        ...{ kind: "section", isSection: true, key: `${keys.of(list.id)}/${name}`, list: keys.of(list.id) },
        name,
        members: keysWhere(({ listId, section }) => listId === list.id && section === name).sort(),
      })),
    ]),
    ...reminders.map(({ modifiedAt: _, listId, parentId, notes, tags, alarms, due, ...row }) => {
      const { zone, ...time } = due ?? {};
      return {
        ...{
          kind: "reminder",
          key: keys.of(row.id),
          list: keys.of(listId),
          parent: keys.of(parentId),
          ...row,
        },
        ...{ notes: notes?.split("\n"), tags: tags?.toSorted(), due: due && time, zone },
        alarms: alarms?.map((alarm) => JSON.stringify(alarm, ALARM_FIELDS)).sort(),
        subtasks: keysWhere((other) => other.parentId === row.id),
      };
    }),
  ];
  return Object.fromEntries(items.map((it) => [it.key, item(it)]));
}
