/**
 * The simulated Reminders library: `home/reminders/state.json`, shared by the TypeScript daemon, the stand-in
 * EventKit (swift/event_kit_state.swift has its types), the scripting model and the tests.
 * Dates are EventKit's components, and instants are Unix milliseconds.
 */
import { saveDatabase } from "./database.ts";

const DAY_MS = 86_400_000;

export const CAPABILITIES = [
  "flags",
  "tags",
  "links",
  "subtasks",
  "sections",
  "restore",
  "urgent",
  "earlyReminders",
];
export const folderIn = (home) => `${home}/reminders`;
export const newId = () => crypto.randomUUID().toUpperCase();

export function loadState(folder) {
  return JSON.parse(Deno.readTextFileSync(`${folder}/state.json`));
}

/** The database follows at once, unless the library is `lagging`. */
export function saveState(folder, state) {
  // A section outlasts the reminders in it.
  for (const list of state.lists) {
    const sections = sectionsOf(state, list);
    if (sections.length > 0) list.sections = sections;
  }
  const draft = `${folder}/state-${Deno.pid}.json`;
  Deno.writeTextFileSync(draft, JSON.stringify(state));
  Deno.renameSync(draft, `${folder}/state.json`);
  if (!state.lagging) saveDatabase(`${folder}/Stores`, state);
}

/**
 * A library from a spec such as fixtures/reminders/library.json. A list or reminder may be just its title, and
 * the first list is the default. `due` is "2027-01-16", "2027-01-16T09:00" (floating) or that with "[zone]".
 * A list can have `group`, `shared`, `sections` and `grocery`; a source `kind`, and `without`, the capabilities it
 * lacks. A reminder can have what EventKit does not show: `pictures` (file names), an `assignee`, `earlyReminders`
 * (`unit` 0 to 4, and `count`) and an "hourly" rule, and it can be `urgent`. `smartLists` have a `title` and the
 * app's `rules`, in which a list may be named by its title.
 * `order` is the app's manual order, which ids can be missing from.
 */
export function stateOf(spec, now) {
  const titled = (item) => typeof item === "string" ? { title: item } : item;
  // The first of the two holds only calendars, as on many Macs.
  const sources = [{ id: "calendars", title: "iCloud", calendarsOnly: true }, {
    id: "icloud",
    title: "iCloud",
  }];
  const lists = (spec.lists ?? ["Reminders"]).map((list) => ({
    id: newId(),
    sourceId: "icloud",
    ...titled(list),
  }));
  const specs = (spec.reminders ?? []).map((reminder) => ({ id: newId(), ...titled(reminder) }));
  const reminders = specs.map(({ list, parent, inDays, at, completedDaysAgo, ...given }, index) => {
    const day = inDays === undefined ? undefined : now.toPlainDate().add({ days: inDays });
    const due = componentsOf(given.due ?? (at ? `${day}T${at}[${now.timeZoneId}]` : day?.toString()));
    return {
      listId: (list ? lists.find(({ id, title }) => list === id || list === title) : lists[0]).id,
      parentId: parent && specs.find(({ title }) => title === parent).id,
      alarms: at && [{ offset: 0 }],
      modifiedAt: Date.now() - DAY_MS - index * 1000,
      ...(completedDaysAgo !== undefined &&
        { completed: true, completedAt: now.epochMilliseconds - completedDaysAgo * DAY_MS }),
      ...given,
      start: due,
      due,
    };
  });
  return {
    commits: 0,
    defaultListId: lists[0]?.id,
    sources: [...sources, ...spec.sources ?? []].map((source) => ({ kind: kindOf(source), ...source })),
    lists,
    reminders,
    smartLists: spec.smartLists?.map(({ rules, ...given }) => {
      const idOf = (name) => lists.find(({ title }) => title === name)?.id ?? name;
      const named = (key, value) =>
        key === "lists"
          ? { ...value, include: value.include?.map(idOf), exclude: value.exclude?.map(idOf) }
          : value;
      return { id: newId(), filterData: JSON.stringify(rules, named), ...given };
    }),
    order: reminders.map(({ id }) => id),
  };
}

/** A capability is one of CAPABILITIES. Only iCloud has any. */
export function can(state, capability, listId) {
  const { sourceId } = state.lists.find(({ id }) => id === listId);
  const { kind = "icloud", without = [], withoutSubtasks } = state.sources.find(({ id }) => id === sourceId);
  const lacking = [
    state.withoutCapabilities,
    without,
    withoutSubtasks && "subtasks",
    state.generation < 14 && ["sections", "earlyReminders"],
    state.generation < 26 && "urgent",
    state.generation < 15 && "restore",
  ];
  return kind === "icloud" && !lacking.flat().includes(capability);
}

export function sectionsOf({ reminders }, { id, sections = [] }) {
  const used = reminders.filter(({ listId, section }) => listId === id && section).map(({ section }) =>
    section
  );
  return [...sections, ...new Set(used).difference(new Set(sections))];
}

/** The list keeps the older membership beside the newer. */
export function setSection(state, row, section) {
  if (row.section) (state.formerSections ??= []).push({ id: row.id, name: row.section });
  row.section = section;
}

/** A grocery list puts whatever arrives into a section. */
export function sectionOnArrival({ grocery }) {
  return grocery ? "Other Items" : undefined;
}

/** In the app's order. */
export function subtasksOf({ reminders, order }, { id }) {
  const place = (row) => order.indexOf(row.id) + 1 || order.length + 1;
  return reminders.filter(({ parentId }) => parentId === id).sort((a, b) => place(a) - place(b));
}

export function placeLast(state, id) {
  state.order = [...state.order.filter((one) => one !== id), id];
}

/** Puts a reminder directly after another in the manual order. After its parent means before its siblings. */
export function placeAfter(state, id, otherId) {
  state.order = state.order.filter((one) => one !== id);
  const subtaskIds = state.reminders.filter(({ parentId }) => parentId === otherId).map((row) => row.id);
  const first = subtaskIds.includes(id) ? state.order.findIndex((one) => subtaskIds.includes(one)) : -1;
  if (first < 0 && !state.order.includes(otherId)) state.order.push(otherId);
  state.order.splice(first < 0 ? state.order.indexOf(otherId) + 1 : first, 0, id);
}

/** Deletes a reminder with its subtasks, into `state.deleted` if the account has Recently Deleted. */
export function discard(state, id) {
  const isFamily = (row) => row.id === id || row.parentId === id;
  for (const row of state.reminders.filter((row) => isFamily(row) && can(state, "restore", row.listId))) {
    (state.deleted ??= []).push({
      ...row,
      deletedFrom: state.lists.find((list) => list.id === row.listId).sourceId,
      parentId: row.id === id ? undefined : id,
      section: undefined,
      modifiedAt: Date.now(),
    });
  }
  state.reminders = state.reminders.filter((row) => !isFamily(row));
}

/** "icloud", "local", "caldav" or "exchange", for a source whose spec gives no `kind`. */
function kindOf({ title, withoutSubtasks }) {
  if (/exchange/i.test(title)) return "exchange";
  if (/on my mac/i.test(title)) return "local";
  return withoutSubtasks && title !== "iCloud" ? "caldav" : "icloud";
}

export function componentsOf(text) {
  if (!text) return undefined;
  const { year, month, day, hour, minute, second } = Temporal.PlainDateTime.from(text);
  const zone = /\[(.+)\]/.exec(text)?.[1];
  return text.includes("T") ? { year, month, day, hour, minute, second, zone } : { year, month, day };
}
