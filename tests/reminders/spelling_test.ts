import assert from "node:assert/strict";
import { test } from "./support.ts";

const library = (titles, list = "Home") => ({
  lists: [list],
  reminders: titles.map((title) => ({ title, list })),
});

test("a sign selects only what holds the sign, and letters never select a sign", {
  library: library(["Acme™", "apartment", "HTML", "½ cup", "12 eggs"]),
}, async ({ call, names }) => {
  const found = { "™": ["Acme™"], "™\ufe0f": ["Acme™"], "tm": ["HTML", "apartment"], "2": ["12 eggs"] };
  for (const [text, expected] of Object.entries(found)) {
    assert.deepEqual((await names("reminders_search", { query: text })).sort(), expected);
    assert.deepEqual((await names("reminders_query_where", { search: text })).sort(), expected);
  }
  assert.equal((await call("reminders_delete_where", { search: "™", confirm: true })).done, 1);
});

test("a list, a reminder and a template are found however their signs are typed", {
  library: library(["Call Sam – today…"], "Kim’s jobs"),
}, async ({ call, unchanged }) => {
  const { list } = await call("reminders_get", { identifier: "call sam - today..." });
  assert.equal(list, "Kim’s jobs");
  await unchanged(() => call("reminders_create_list", { name: "Kim's\u00a0jobs" }));
  await call("reminders_save_template", { template_name: "“Bins”", name: "Bins", list: "Kim's jobs" });
  assert.equal((await call("reminders_create_from_template", { template_name: '"bins"' })).list, list);
});

test("the name that is the query comes first", {
  library: library(["Old trip plan ideas", "Trip plan", "Trip plan for May"]),
}, async ({ names }) => {
  assert.equal((await names("reminders_search", { query: '"trip plan"' }))[0], "Trip plan");
});

const TYPED_AS = {
  "أَحْمَد": "احمد",
  "follow\u2011up": "follow-up",
  "می\u200cخواهم": "میخواهم",
  "Call 0176 555-01234": "call 017655501234",
  "Room ٤٢": "room 42",
};

test("a reminder is found as people type it: by a search, a filter and its name", {
  library: { lists: ["Home"], reminders: Object.keys(TYPED_AS).map((title) => ({ title, list: "Home" })) },
}, async ({ call, names }) => {
  for (const [title, typed] of Object.entries(TYPED_AS)) {
    assert.deepEqual(await names("reminders_search", { query: typed }), [title]);
    assert.deepEqual(await names("reminders_query_where", { search: typed }), [title]);
    assert.equal((await call("reminders_get", { identifier: typed })).name, title);
  }
});

test("related words find a similar reminder, and a search without results suggests them", {
  library: library(["Call the plumber", "Buy milk"]),
}, async ({ call }) => {
  assert.match((await call("reminders_search", { query: "leak" })).warnings.join(), /related/);
  const { total, similar } = await call("reminders_search", { query: "leak", related: ["plumbers", "mlik"] });
  assert.deepEqual([total, similar.map(({ name }) => name)], [0, ["Call the plumber"]]);
});
