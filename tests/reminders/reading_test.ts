import assert from "node:assert/strict";
import { EXCHANGE, stable, test, testOnBoth } from "./support.ts";

testOnBoth("lists show their account, and a repeated name needs the account or the id", {
  library: {
    sources: [EXCHANGE],
    lists: ["Work", { title: "Work", sourceId: "exchange", readOnly: true }],
    reminders: ["Mine"],
  },
}, async ({ call, fails, names }) => {
  const { results } = await call("reminders_list_lists");
  assert.deepEqual(results.map(stable), [
    { name: "Work", account: "Exchange", readOnly: true },
    { name: "Work", account: "iCloud", isDefault: true },
  ]);
  const { candidates } = await fails("reminders_list", { list: "work" }, "ambiguous");
  assert.deepEqual(candidates.map(({ id }) => id).sort(), results.map(({ id }) => id).sort());
  assert.deepEqual(await names("reminders_list", { list: "icloud/work" }), ["Mine"]);
  assert.deepEqual(await names("reminders_list", { list: results[0].id }), []);
  assert.equal((await fails("reminders_list", { list: "Wrk" }, "not_found")).candidates[0].name, "Work");
});

testOnBoth("reminders_get shows every field, and the subtasks", {}, async ({ call }) => {
  const get = async (identifier) => {
    const { link: _, ...reminder } = await call("reminders_get", { identifier });
    return stable(reminder);
  };
  assert.deepEqual(await get(" renew the PASSPORT "), {
    name: "Renew the passport",
    body: "Bring two photos and the old passport.",
    list: "Reminders",
    isCompleted: false,
    dueDate: "2027-01-25",
    priority: 1,
    flagged: true,
    tags: ["travel"],
  });
  assert.deepEqual(await get("Send the quarterly report"), {
    name: "Send the quarterly report",
    list: "Work",
    isCompleted: false,
    dueDate: "2027-01-14T09:00:00+01:00",
    priority: 1,
    earlyReminders: [60],
  });
  assert.deepEqual((await get("Pick up the parcel")).locationAlarm, {
    latitude: 52.3731,
    longitude: 4.8922,
    radius: 150,
    proximity: "arrive",
    title: "Post office",
  });
  assert.equal((await get("Lemons")).section, "Fruit and vegetables");
  const train = await get("Book the train");
  assert.deepEqual([train.completionDate, train.url], [
    "2027-01-09T10:00:00+01:00",
    "https://example.com/trains",
  ]);

  const { id } = await call("reminders_get", { identifier: "Pack for Porto" });
  for (const identifier of [id, id.toLowerCase(), `x-apple-reminder://${id}`]) {
    const { subtasks } = await get(identifier);
    assert.deepEqual(subtasks.map(({ name, isCompleted, parentId }) => [name, isCompleted, parentId]), [
      ["Charger and adapter", false, id],
      ["Walking shoes", false, id],
      ["Print the tickets", true, id],
    ]);
  }
});

testOnBoth("a floating time is read in the user's zone, and the app's own rules are shown whole", {
  library: {
    reminders: [
      { title: "Floating", due: "2027-07-01T09:00" },
      {
        title: "Abroad",
        due: "2027-07-01T09:00[America/New_York]",
        alarms: [{ at: Date.UTC(2027, 5, 30, 10) }],
      },
      {
        title: "Monthly",
        due: "2027-01-29",
        rule: {
          frequency: "monthly",
          interval: 2,
          count: 5,
          weekdays: [{ day: 6, week: -1 }],
          months: [1, 3],
        },
      },
    ],
  },
}, async ({ all }) => {
  const [floating, abroad, monthly] = await all("reminders_list");
  assert.equal(floating.dueDate, "2027-07-01T09:00:00+02:00");
  assert.deepEqual([abroad.dueDate, abroad.alarmDates], ["2027-07-01T15:00:00+02:00", [
    "2027-06-30T12:00:00+02:00",
  ]]);
  assert.deepEqual(monthly.recurrence, {
    frequency: "monthly",
    interval: 2,
    count: 5,
    weekdays: ["last friday"],
    months: [1, 3],
  });
});

testOnBoth("reminders_list sorts, pages, and shows a shared reminder once", {}, async ({ call, names }) => {
  const home = (sort) => names("reminders_list", { list: "Home", sort, limit: 3 });
  const [bins, plants, boiler, parcel] = await home("modified_desc");
  assert.deepEqual([bins, parcel], ["Put the bins out", "Pick up the parcel"]);
  assert.deepEqual(await home("modified_asc"), [parcel, boiler, plants, bins]);
  assert.deepEqual(await home("due_asc"), [boiler, plants, bins, parcel]);
  assert.deepEqual(await home("due_desc"), [bins, plants, boiler, parcel]);
  assert.deepEqual(await home("name_asc"), [boiler, parcel, bins, plants]);
  assert.deepEqual(await home("name_desc"), [plants, bins, parcel, boiler]);
  assert.deepEqual(await names("reminders_list", { list: "Family" }), ["Order the birthday cake"]);
  assert.equal((await call("reminders_list")).total, 16);
  assert.equal((await call("reminders_list", { include_completed: true })).total, 20);
});

testOnBoth(
  "search finds every word in name, body, list or tag, and ranks names first",
  {},
  async ({ names }) => {
    const search = (query) => names("reminders_search", { query });
    assert.deepEqual(await search("travel"), [
      "Submit travel expenses",
      "Renew the passport",
      "Pack for Porto",
      "Book the train",
    ]);
    assert.deepEqual(await search("PRÉSSURE home"), ["Ask the landlord about the boiler"]);
    assert.deepEqual(await search('"old passport" #trav'), ["Renew the passport"]);
    assert.deepEqual(await search('"passport old"'), []);
  },
);

testOnBoth("the six views select what they say", {}, async ({ names }) => {
  const view = (view, list) => names("reminders_view", { view, list });
  assert.deepEqual(await view("today"), ["Water the plants", "Call the dentist"]);
  assert.deepEqual(await view("overdue"), ["Return the library books", "Ask the landlord about the boiler"]);
  assert.deepEqual(await view("planned", "Work"), ["Send the quarterly report", "Submit travel expenses"]);
  assert.deepEqual(await view("urgent"), ["Send the quarterly report", "Renew the passport"]);
  assert.deepEqual(await view("flagged"), ["Ask the landlord about the boiler", "Renew the passport"]);
  assert.deepEqual(await view("completed"), [
    "Print the tickets",
    "Oat milk",
    "Book the train",
    "Book the meeting room",
  ]);
});

testOnBoth("each condition of a filter narrows it", {}, async ({ call, fails, world }) => {
  const lemons = world.reminder("Lemons").id;
  for (
    const [filter, count] of [
      [{}, 20],
      [{ list: "Groceries", completed: false }, 3],
      [{ completed: true }, 4],
      [{ search: "the  PASSPORT" }, 1],
      [{ search: "loses pressure" }, 1],
      [{ search: "passport the" }, 0],
      [{ due_before: "today" }, 2],
      [{ due_before: "today 16:30" }, 3],
      [{ due_after: "today" }, 6],
      [{ due_after: "today 16:29", due_before: "tomorrow" }, 1],
      [{ due_after: "today 16:30", due_before: "tomorrow" }, 0],
      [{ priority: 0 }, 16],
      [{ priority_at_most: 5 }, 3],
      [{ priority_at_least: 0 }, 4],
      [{ priority_at_least: 5 }, 2],
      [{ has_due_date: false }, 10],
      [{ flagged: false }, 18],
      [{ tag: "#Travel" }, 3],
      [{ tag: "trav" }, 0],
      [{ completed_after: "sunday" }, 2],
      [{ ids: [lemons.toLowerCase()] }, 1],
    ]
  ) {
    const reply = await call("reminders_query_where", { ...filter, count_only: true });
    assert.equal(reply.count, count, JSON.stringify(filter));
  }
  const reply = await call("reminders_query_where", { due_before: "Friday", ids: [lemons, "gone"] });
  assert.deepEqual([reply.dueBefore, reply.warnings], ["2027-01-15", ["Not found: 1 id, such as GONE."]]);
  const elsewhere = await call("reminders_query_where", { list: "Work", ids: [lemons] });
  assert.deepEqual(elsewhere.warnings, [`Not found in this list: 1 id, such as ${lemons}.`]);
  await fails("reminders_query_where", { tag: "#" }, "invalid_argument", /tag/);
});

test("a long body is cut to fit a reply, and the page goes on after it", {
  library: { reminders: [{ title: "Long", notes: "x".repeat(100_000) }, "Short"] },
}, async ({ call, names }) => {
  assert.equal((await call("reminders_get", { identifier: "Long" })).truncated, true);
  assert.deepEqual(await names("reminders_list"), ["Long", "Short"]);
});

test("a name or tag spelt as typed wins over one that only looks like it", {
  library: {
    reminders: [
      { title: "Old trip plan ideas", tags: ["to–do"] },
      { title: "Trip plan", tags: ["to-do"] },
      "Kim’s keys",
      { title: "Kim's keys", completedDaysAgo: 1 },
    ],
  },
}, async ({ call, names }) => {
  assert.deepEqual(await names("reminders_search", { query: '"trip plan"' }), [
    "Trip plan",
    "Old trip plan ideas",
  ]);
  assert.deepEqual(await names("reminders_query_where", { tag: "to-do" }), ["Trip plan"]);
  assert.equal((await call("reminders_get", { identifier: "kim's keys" })).name, "Kim's keys");
});
