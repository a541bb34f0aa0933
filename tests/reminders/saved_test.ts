import assert from "node:assert/strict";
import { join } from "node:path";
import { connect } from "../support/client.ts";
import { stable, test, testOnBoth } from "./support.ts";

const TEMPLATES = "reminder-templates.json";
const VIEWS = "reminder-saved-views.json";
const fixture = (name) =>
  Deno.readTextFileSync(new URL(`../../fixtures/reminders/saved/${name}`, import.meta.url));

function put({ dataDir }, name, content) {
  Deno.mkdirSync(dataDir, { recursive: true });
  Deno.writeFileSync(
    join(dataDir, name),
    typeof content === "string" ? new TextEncoder().encode(content) : content,
  );
}
const read = ({ dataDir }, name) => Deno.readTextFileSync(join(dataDir, name));

testOnBoth(
  "a template is stored in the original's format, and its date is read at each use",
  {},
  async (s) => {
    const recurrence = { frequency: "weekly", count: 3 };
    const locationAlarm = { latitude: 1, longitude: 2 };
    const stored = {
      name: "Bins",
      listName: "Home",
      dueDateInput: "monday 7pm",
      recurrence,
      earlyAlarmMinutes: [30],
      locationAlarm,
    };
    const saved = await s.call("reminders_save_template", {
      template_name: "bins",
      name: "Bins",
      list: "Home",
      due_date: "monday 7pm",
      recurrence,
      early_reminders: [30],
      location_alarm: locationAlarm,
    });
    assert.deepEqual(saved, { templateName: "bins", ...stored });
    assert.equal(read(s.mac, TEMPLATES), JSON.stringify({ bins: stored }, null, 2));
    assert.deepEqual(await s.all("reminders_list_templates"), [saved]);

    const create = (overrides) =>
      s.call("reminders_create_from_template", { template_name: "Bins", ...overrides });
    const first = await create();
    assert.deepEqual([first.list, first.dueDate, first.earlyReminders], [
      "Home",
      "2027-01-18T19:00:00+01:00",
      [30],
    ]);
    s.clock.now = s.clock.now.add({ weeks: 1 });
    const second = await create({ name: "Paper", recurrence: { frequency: "daily" } });
    assert.deepEqual([second.name, second.dueDate], ["Paper", "2027-01-25T19:00:00+01:00"]);
    assert.deepEqual(second.recurrence, { frequency: "daily", interval: 1 });
    assert.deepEqual(Object.keys(stable(await create({ due_date: "none" }))), [
      "name",
      "list",
      "isCompleted",
      "locationAlarm",
    ]);

    assert.deepEqual(await s.call("reminders_delete_template", { template_name: "bins" }), saved);
    await s.fails("reminders_create_from_template", { template_name: "bins" }, "not_found");
  },
);

testOnBoth("a view is stored in the original's format, and run against the present", {}, async (s) => {
  const filter = { list: "Work", completed: false, due_before: "today", priority_at_most: 9 };
  const stored = { list: "Work", completed: false, dueBefore: "today", priorityAtMost: 9 };
  const saved = await s.call("reminders_save_view", { view_name: "late", ...filter });
  assert.deepEqual(saved, { viewName: "late", ...stored });
  assert.equal(read(s.mac, VIEWS), JSON.stringify({ late: stored }, null, 2));
  assert.deepEqual(await s.all("reminders_list_views"), [saved]);
  assert.deepEqual(await s.names("reminders_run_view", { view_name: "late" }), []);
  s.clock.now = s.clock.now.add({ days: 2 });
  assert.deepEqual(await s.names("reminders_run_view", { view_name: "late" }), ["Send the quarterly report"]);
  assert.deepEqual(await s.call("reminders_delete_view", { view_name: "late" }), saved);
  await s.fails("reminders_run_view", { view_name: "late" }, "not_found");
});

test("words that are not understood are refused when they are saved", {}, async ({ call, fails }) => {
  await fails(
    "reminders_save_view",
    { view_name: "v", due_after: "whenever" },
    "invalid_argument",
    /due_after/,
  );
  for (
    const fields of [{ due_date: "soon" }, { url: "no link" }, {
      recurrence: { frequency: "daily", until: "?" },
    }]
  ) {
    await fails("reminders_save_template", { template_name: "t", name: "x", ...fields }, "invalid_argument");
  }
  assert.equal(
    (await call("reminders_list_templates")).total + (await call("reminders_list_views")).total,
    0,
  );
});

test("the original's files open whole, and a save leaves the other entries byte for byte", {}, async (s) => {
  for (const name of [TEMPLATES, VIEWS]) put(s.mac, name, fixture(name).trimEnd());
  const made = await s.call("reminders_create_from_template", { template_name: "Rent" });
  assert.deepEqual([made.priority, made.flagged, made.dueDate], [2, true, "2027-02-01T09:00:00+01:00"]);
  assert.deepEqual(made.recurrence, { frequency: "monthly", interval: 1, count: 12 });
  assert.deepEqual(made.locationAlarm, {
    latitude: 52.37,
    longitude: 4.89,
    radius: 100,
    proximity: "arrive",
    title: "Bank",
  });
  assert.equal(
    (await s.call("reminders_create_from_template", { template_name: "vuilnis" })).list,
    "Reminders",
  );
  assert.equal((await s.call("reminders_run_view", { view_name: "everything" })).total, 22);
  assert.deepEqual(await s.names("reminders_run_view", { view_name: "Important" }), ["Renew the passport"]);

  await s.call("reminders_save_template", { template_name: "new", name: "x" });
  await s.call("reminders_delete_template", { template_name: "new" });
  assert.equal(read(s.mac, TEMPLATES), JSON.stringify(JSON.parse(fixture(TEMPLATES)), null, 2));
});

test(
  "unknown fields are kept through a save, and named when they are passed over",
  {},
  async ({ call, mac }) => {
    put(mac, VIEWS, JSON.stringify({ mine: { list: "Work", colour: "red" } }));
    assert.match((await call("reminders_run_view", { view_name: "mine" })).warnings[0], /not used: colour/);
    assert.match(
      (await call("reminders_save_view", { view_name: "mine", tag: "a" })).warnings[0],
      /replaces/,
    );
    assert.deepEqual(JSON.parse(read(mac, VIEWS)), { mine: { tag: "a", colour: "red" } });
  },
);

test("a template's body is replaced only once it has been shown whole, or with force", {}, async (s) => {
  const save = (body, more) => ["reminders_save_template", { template_name: "t", name: "x", body, ...more }];
  const userWrites = (body) => put(s.mac, TEMPLATES, JSON.stringify({ t: { name: "x", body } }));
  userWrites("Door code 1234");
  for (const body of ["New", undefined]) await s.fails(...save(body), "conflict", /list_templates.*force/);
  await s.all("reminders_list_templates");
  userWrites("Door code 5678");
  await s.fails(...save("New", { force: true }), "conflict", /changed since/);
  assert.match(read(s.mac, TEMPLATES), /5678/);
  await s.all("reminders_list_templates");
  await s.call(...save("New"));
  await s.call(...save("Newer"));

  userWrites("A line\n".repeat(30_000));
  const [{ body }] = await s.all("reminders_list_templates");
  await s.fails(...save(`${body}\nMore`), "conflict", /shown whole/);
  assert.equal((await s.call(...save("Short", { force: true }))).body, "Short");
});

testOnBoth(
  "every field of a template's rule is used, and one that is not understood is refused",
  {},
  async (s) => {
    const template = (rule) => ({
      name: "x",
      dueDateInput: "2027-01-06",
      recurrence: { frequency: "monthly", ...rule },
    });
    const rules = { days: { month_days: [6, 20] }, camel: { monthDays: [6, 21] }, odd: { months: [3] } };
    put(
      s.mac,
      TEMPLATES,
      JSON.stringify(Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, template(rule)]))),
    );
    const weekdays = ["monday", "tuesday", "wednesday", "thursday", "friday"];
    const recurrence = { frequency: "monthly", interval: 1, weekdays, week_of_month: 4 };
    await s.call("reminders_save_template", {
      template_name: "fourth",
      name: "x",
      due_date: "2027-01-06",
      recurrence,
    });
    for (const [template_name, next] of Object.entries({ days: "01-20", camel: "01-21", fourth: "02-04" })) {
      const made = await s.call("reminders_create_from_template", { template_name });
      if (template_name === "fourth") assert.deepEqual(made.recurrence, recurrence);
      assert.equal((await s.call("reminders_complete", { identifier: made.id })).nextDueDate, `2027-${next}`);
    }
    await s.fails("reminders_create_from_template", { template_name: "odd" }, "invalid_argument", /months/);
  },
);

test("no condition of a query is passed over in a view, however it is spelt", {}, async ({ call, mac }) => {
  for (const view of [{ due_before: "2020-01-01" }, { section: "Nowhere" }, { completedSince: "tomorrow" }]) {
    put(mac, VIEWS, JSON.stringify({ view }));
    assert.equal((await call("reminders_run_view", { view_name: "view" })).total, 0, Object.keys(view)[0]);
  }
});

test("a name in another spelling never replaces an entry, and the reply names its twin", {}, async (s) => {
  await s.call("reminders_save_template", { template_name: "Müll", name: "First" });
  const { warnings } = await s.call("reminders_save_template", {
    template_name: "mu\u0308ll ",
    name: "Second",
  });
  assert.deepEqual(warnings, [
    'There is also a template "Müll". Use the exact spelling to tell them apart.',
  ]);
  assert.equal((await s.call("reminders_create_from_template", { template_name: "Müll" })).name, "First");
});

test("names that every object has are names like any other", {}, async ({ all, call, fails }) => {
  await fails("reminders_create_from_template", { template_name: "constructor" }, "not_found");
  for (const name of ["__proto__", "constructor"]) {
    await call("reminders_save_template", { template_name: name, name });
  }
  assert.deepEqual((await all("reminders_list_templates")).map(({ name }) => name), [
    "__proto__",
    "constructor",
  ]);
});

test("a bad entry costs only itself, and a view that is not understood never widens", {}, async (s) => {
  put(
    s.mac,
    VIEWS,
    JSON.stringify({ good: {}, typed: { flagged: "yes" }, vague: { dueBefore: "ooit" }, odd: 7 }),
  );
  const problems = (await s.all("reminders_list_views")).filter(({ problem }) => problem);
  assert.deepEqual(problems.map(({ viewName }) => viewName), ["odd", "typed"]);
  await s.fails(
    "reminders_run_view",
    { view_name: "typed" },
    "invalid_argument",
    /saved-views\.json.*flagged/,
  );
  await s.fails(
    "reminders_run_view",
    { view_name: "vague" },
    "invalid_argument",
    /saved-views\.json.*"ooit"/,
  );
  await s.call("reminders_delete_view", { view_name: "typed" });
  assert.equal(JSON.parse(read(s.mac, VIEWS)).odd, 7);
});

test("a file with a byte order mark and Windows line ends reads as a clean one", {}, async ({ all, mac }) => {
  put(mac, TEMPLATES, fixture(TEMPLATES));
  const clean = await all("reminders_list_templates");
  put(mac, TEMPLATES, "\ufeff" + fixture(TEMPLATES).replaceAll("\n", "\r\n"));
  assert.deepEqual(await all("reminders_list_templates"), clean);
});

test("numbers in quotes and keywords in capitals are understood", {}, async ({ call, mac }) => {
  const recurrence = { frequency: " Weekly", interval: "2" };
  put(mac, TEMPLATES, JSON.stringify({ t: { name: "x", dueDateInput: "today", priority: "5", recurrence } }));
  const made = await call("reminders_create_from_template", { template_name: "t" });
  assert.deepEqual([made.priority, made.recurrence], [5, { frequency: "weekly", interval: 2 }]);
});

test("a damaged file is reported by name and never overwritten", {}, async ({ fails, mac }) => {
  const texts = ["", '{"a": {"name": "x"', "[]", "null", `{"a":${"[".repeat(100)}${"]".repeat(100)}}`];
  const latin1 = Uint8Array.from('{"caf\xe9": {"name": "x"}}', (char) => char.charCodeAt(0));
  for (const bytes of [...texts.map((text) => new TextEncoder().encode(text)), latin1]) {
    put(mac, TEMPLATES, bytes);
    await fails("reminders_list_templates", {}, "unavailable", /reminder-templates\.json is damaged/);
    await fails("reminders_save_template", { template_name: "b", name: "x" }, "unavailable", /is damaged/);
    await fails("reminders_delete_template", { template_name: "a" }, "unavailable", /is damaged/);
    assert.deepEqual(Deno.readFileSync(join(mac.dataDir, TEMPLATES)), bytes);
  }
});

test("a file that is a link stays one, and a new file is private", {}, async ({ call, mac }) => {
  put(mac, "elsewhere.json", "{}");
  Deno.symlinkSync("elsewhere.json", join(mac.dataDir, VIEWS));
  await call("reminders_save_view", { view_name: "v" });
  assert.deepEqual(JSON.parse(read(mac, "elsewhere.json")), { v: {} });
  await call("reminders_save_template", { template_name: "t", name: "x" });
  assert.equal(Deno.statSync(join(mac.dataDir, TEMPLATES)).mode & 0o777, 0o600);
});

test("a template holds a section, tags, subtasks, urgent and a place by its name", {
  library: {
    reminders: [{
      title: "Keys",
      alarms: [{ place: { title: "Home", latitude: 52, longitude: 4, radius: 100, leaving: false } }],
    }],
  },
}, async ({ call, fails, mac, world }) => {
  const fields = {
    name: "Trip",
    section: "Soon",
    tags: ["travel"],
    subtasks: ["Pack", "Book"],
    urgent: true,
  };
  const save = (more) => ["reminders_save_template", { template_name: "t", ...fields, ...more }];
  await call(...save({ location_alarm: { title: "Home" } }));
  for (const bad of [{ tags: ["a.b"] }, { parent: "Keys" }]) await fails(...save(bad), "invalid_argument");
  // The original would take a locationAlarm to have coordinates.
  assert.deepEqual(JSON.parse(read(mac, TEMPLATES)), { t: { ...fields, namedPlace: { title: "Home" } } });

  await call("reminders_create_from_template", { template_name: "t" });
  const { section, tags, urgent, alarms } = world.reminder("Trip");
  assert.deepEqual([section, tags, urgent, alarms[0].place.latitude], ["Soon", ["travel"], true, 52]);
  assert.deepEqual(world.subtasks("Trip"), ["Pack", "Book"]);
});

test(
  "a view with a field that may be an unknown condition is not run until it is saved again",
  {},
  async (s) => {
    put(s.mac, VIEWS, JSON.stringify({ mine: { list: "Work", dueBefor: "today", later: null, _why: "x" } }));
    await s.fails("reminders_run_view", { view_name: "mine" }, "invalid_argument");
    assert.match((await s.call("reminders_list_views")).results[0].problem, /conditions.*: dueBefor\./);
    const conditions = { completed_before: "today", modified_before: "today", section: "Soon" };
    const { warnings } = await s.call("reminders_save_view", { view_name: "mine", ...conditions });
    assert.match(warnings[1], /went with it: dueBefor\./);
    assert.deepEqual(JSON.parse(read(s.mac, VIEWS)), {
      mine: { completedBefore: "today", modifiedBefore: "today", section: "Soon", later: null, _why: "x" },
    });
    await s.call("reminders_run_view", { view_name: "mine" });
  },
);

test("a template whose parent is hidden is hidden, and a view can name a smart list beside hidden lists", {
  library: {
    lists: ["Home", "Secret"],
    smartLists: [{ title: "Marked", rules: { flagged: true } }],
    reminders: [{ title: "Open", flagged: true }, { title: "Private", list: "Secret", flagged: true }],
  },
}, async ({ args, mac }) => {
  put(
    mac,
    TEMPLATES,
    JSON.stringify({ a: { name: "x", parent: "open" }, b: { name: "y", parent: "Private" } }),
  );
  await using server = await connect([...args, "--exclude-list", "Secret"]);
  assert.deepEqual((await server.all("reminders_list_templates")).map(({ name }) => name), ["x"]);
  await server.fails(
    "reminders_save_template",
    { template_name: "c", name: "z", parent: "Private" },
    "not_found",
  );
  await server.call("reminders_save_view", { view_name: "v", list: "Marked" });
  assert.deepEqual((await server.all("reminders_run_view", { view_name: "v" })).map(({ name }) => name), [
    "Open",
  ]);
});
