import assert from "node:assert/strict";
import { LIBRARY } from "./kit_support.ts";
import { test, testOnBoth } from "./support.ts";

const names = (results) => results?.map(({ name }) => name);

testOnBoth("a search with few results adds similar ones, and a filter never does", {}, async ({ call }) => {
  for (const query of ["landlrod", "what was I going to ask the landlords?"]) {
    const { total, similar } = await call("reminders_search", { query });
    assert.deepEqual([total, similar[0].name], [0, "Ask the landlord about the boiler"]);
  }
  assert.equal((await call("reminders_search", { query: "the of zzyzx" })).similar, undefined);
  assert.deepEqual(await call("reminders_query_where", { search: "landlrod", count_only: true }), {
    count: 0,
  });
});

testOnBoth("a search looks at links, and a filter does not", { library: LIBRARY }, async (s) => {
  await s.call("reminders_update", { identifier: "Plain", url: "https://example.org/ferry" });
  assert.deepEqual(await s.names("reminders_search", { query: "example.com/train" }), ["Book"]);
  assert.deepEqual(await s.names("reminders_search", { query: "ferry" }), ["Plain"]);
  assert.deepEqual(await s.names("reminders_query_where", { search: "ferry" }), []);
});

const at = (text) => Date.parse(`${text}+01:00`);

testOnBoth("since includes its day, and after warns when it lies ahead", {
  library: {
    reminders: [
      {
        title: "Midnight",
        completed: true,
        completedAt: at("2027-01-13T00:00"),
        modifiedAt: at("2027-01-13T00:00"),
      },
      {
        title: "Before",
        completed: true,
        completedAt: at("2027-01-12T23:59"),
        modifiedAt: at("2027-01-12T23:59"),
      },
    ],
  },
}, async ({ call }) => {
  const query = (args) => call("reminders_query_where", args);
  const today = await query({ completed_since: "today" });
  assert.deepEqual([names(today.results), today.completedSince], [["Midnight"], "2027-01-13"]);
  assert.deepEqual(names((await query({ modified_since: "today" })).results), ["Midnight"]);
  assert.deepEqual(names((await query({ modified_since: "Tuesday", sort: "modified_asc" })).results), [
    "Before",
    "Midnight",
  ]);
  assert.match((await query({ completed_after: "today" })).warnings[0], /in the future.*completed_since/);
  assert.equal((await query({ completed_after: "yesterday" })).warnings, undefined);
});

testOnBoth("lists show their group, sections and sharing", { library: LIBRARY }, async ({ all }) => {
  const lists = Object.fromEntries((await all("reminders_list_lists")).map((list) => [list.name, list]));
  assert.deepEqual([lists.Grouped.group, lists.Home.sections, lists.Shared.shared], [
    "Personal",
    ["Soon"],
    true,
  ]);
  assert.deepEqual(Object.keys(lists.Other), ["id", "name", "account"]);
});

test(
  "without the database, lists say what they lack, and a section filter fails",
  { database: "missing" },
  async (s) => {
    assert.match((await s.call("reminders_list_lists")).warnings[0], /^Not shown: groups, sections/);
    await s.fails("reminders_query_where", { section: "Soon" }, "unavailable", /section filter/);
  },
);

const HOT = {
  smartLists: [{ title: "Hot", rules: { operation: "or", flagged: true, priorities: ["high"] } }],
  reminders: [{ title: "Old", flagged: true }, "New"],
};

function addInApp({ world }, fields) {
  world.edit(({ reminders, lists }) =>
    reminders.push({
      id: crypto.randomUUID().toUpperCase(),
      listId: lists[0].id,
      modifiedAt: Date.now(),
      ...fields,
    })
  );
}

test(
  "a smart list and a filter go by the app where the database is behind",
  { library: HOT, lagging: true },
  async (s) => {
    s.world.user.flag("Old", false);
    s.world.user.flag("New");
    addInApp(s, { title: "Fresh", priority: 1 });
    assert.deepEqual(await s.names("reminders_list", { list: "Hot", sort: "name_asc" }), ["Fresh", "New"]);
    assert.deepEqual(await s.names("reminders_view", { view: "flagged" }), ["New"]);
  },
);

test(
  "a smart list is never given in part",
  { library: HOT, lagging: true, withoutReminderKit: true },
  async (s) => {
    addInApp(s, { title: "Fresh", priority: 1 });
    await s.fails("reminders_list", { list: "Hot" }, "unavailable", /1 reminder whose flag/);
  },
);
