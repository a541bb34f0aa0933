// What is read as the app has it: places, the manual order, pictures and smart lists.
import assert from "node:assert/strict";
import { connect } from "../support/client.ts";
import { test, testOnBoth } from "./support.ts";

const at = (title, latitude, longitude) => ({
  alarms: [{ place: { title, latitude, longitude, radius: 50, leaving: false } }],
});

const library = {
  lists: ["Home", "Private"],
  smartLists: [
    { title: "Starred", rules: { flagged: true } },
    { title: "Mornings", rules: { time: { morning: "" } } },
    { title: "Secrets", rules: { lists: { include: ["Private"], exclude: [] } } },
  ],
  reminders: [
    { title: "Trip", flagged: true, pictures: ["map.png"], assignee: "Ana Silva", ...at("Gym", 52.5, 13.4) },
    { title: "Bins", completedDaysAgo: 1, flagged: true, ...at("Home", 52.52, 13.41) },
    { title: "Pack", parent: "Trip", ...at("home", 52.5203, 13.4101) },
    { title: "Book", parent: "Trip", ...at("Gym", 48.1, 11.5) },
    { title: "Visa", due: "2027-03-10", earlyReminders: [{ unit: 4, count: -1 }], ...at("Nowhere") },
    { title: "Scan", list: "Private", flagged: true, pictures: ["scan.png"], ...at("Clinic", 50, 8) },
  ],
};
const alarmAt = (location_alarm) => ({ name: "New", location_alarm });
const errorOf = async (s, tool, args) => (await s.raw(tool, args)).reply.error;

testOnBoth("a title alone takes the place of that name, and never a guess", { library }, async (s) => {
  await s.unchanged(async () => {
    const several = await errorOf(s, "reminders_create", alarmAt({ title: "Gym" }));
    assert.deepEqual([several.code, several.candidates.map(({ latitude }) => latitude)], ["ambiguous", [
      "52.5",
      "48.1",
    ]]);
    const none = await errorOf(s, "reminders_update", {
      identifier: "Visa",
      ...alarmAt({ title: "Nowhere" }),
    });
    assert.deepEqual([none.code, none.candidates.map(({ name }) => name)], ["not_found", [
      "Clinic",
      "Gym",
      "Gym",
      "Home",
    ]]);
    for (const alarm of [{ title: "Home", latitude: 52 }, { radius: 50 }]) {
      await s.fails("reminders_create", alarmAt(alarm), "invalid_argument", /latitude and longitude/);
    }
  });
  await s.call("reminders_create", alarmAt({ title: "HOME", proximity: "leave" }));
  assert.deepEqual(s.world.reminder("New").alarms, [
    { place: { title: "Home", latitude: 52.52, longitude: 13.41, radius: 100, leaving: true } },
  ]);
});

testOnBoth("a reminder shows its link, assignee, Early Reminder and pictures", { library }, async (s) => {
  const { id, link, assignee, pictures: [picture] } = await s.call("reminders_get", { identifier: "Trip" });
  assert.deepEqual([link, assignee, picture.filename], [
    `x-apple-reminderkit://REMCDReminder/${id}`,
    "Ana Silva",
    "map.png",
  ]);
  assert.deepEqual((await s.call("reminders_get", { identifier: "Visa" })).earlyReminders, [28 * 1440]);
  const args = { identifier: "Trip", picture: picture.id };
  const { content } = await s.client.callTool({ name: "reminders_get", arguments: args });
  assert.deepEqual(
    Uint8Array.fromBase64(content.find(({ type }) => type === "image").data),
    Deno.readFileSync(s.world.pictureFile("map.png")),
  );
  await s.fails("reminders_get", { ...args, identifier: "Visa" }, "not_found", /picture/);
  Deno.removeSync(s.world.pictureFile("map.png"));
  await s.fails("reminders_get", args, "unavailable", /picture/);
});

for (const mac of [{ lagging: true }, { withoutReminderKit: true }]) {
  testOnBoth(`manual is the app's order, with what it lacks last: ${JSON.stringify(mac)}`, {
    library,
    ...mac,
  }, async (s) => {
    s.world.edit((state) =>
      state.order = ["Visa", "Trip", "Book", "Pack", "Scan"].map((title) => s.world.reminder(title).id)
    );
    assert.deepEqual(
      await s.names("reminders_list", { sort: "manual", include_completed: true }),
      ["Visa", "Trip", "Book", "Pack", "Bins", "Scan"],
    );
    s.world.flush();
    assert.deepEqual(await s.names("reminders_query_where", { list: "Home", completed: false }), [
      "Visa",
      "Trip",
      "Book",
      "Pack",
    ]);
  });
}

testOnBoth("a smart list is listed and read, and never written to", { library }, async (s) => {
  const smart = (await s.all("reminders_list_lists")).filter(({ isSmart }) => isSmart);
  assert.deepEqual(smart.map(({ name }) => name), ["Mornings", "Secrets", "Starred"]);
  assert.deepEqual(await s.names("reminders_list", { list: "starred", sort: "name_asc" }), ["Scan", "Trip"]);
  assert.deepEqual(await s.names("reminders_query_where", { list: smart[2].id, completed: true }), ["Bins"]);
  await s.fails("reminders_list", { list: "Mornings" }, "unsupported");
  const list = "Starred";
  await s.unchanged(async () => {
    for (
      const [tool, args] of [
        ["create", { name: "New", list }],
        ["create_batch", { list, items: [{ name: "New" }] }],
        ["update", { identifier: "Visa", list }],
        ["move_where", { destination_list: list, confirm: true }],
        ["complete_where", { list, confirm: true }],
        ["delete_completed", { list, confirm: true }],
        ["update_section", { list, section: "Soon", delete: true }],
        ["rename_list", { name: list, new_name: "Other" }],
        ["delete_list", { name: smart[2].id, confirm: true }],
      ]
    ) await s.fails(`reminders_${tool}`, args, "unsupported", /smart list/);
  });
});

test("no place, smart list or picture tells of a hidden list", { library }, async (s) => {
  const { id, pictures: [{ id: picture }] } = await s.call("reminders_get", { identifier: "Scan" });
  await using hiding = await connect([...s.args, "--exclude-list", "Private"]);
  const { code, candidates } = await errorOf(hiding, "reminders_create", alarmAt({ title: "Clinic" }));
  assert.deepEqual([code, candidates.map(({ name }) => name)], ["not_found", ["Gym", "Gym", "Home"]]);
  assert.deepEqual((await hiding.all("reminders_list_lists")).map(({ name }) => name), [
    "Home",
    "Mornings",
    "Starred",
  ]);
  assert.deepEqual((await hiding.all("reminders_list", { list: "Starred" })).map(({ name }) => name), [
    "Trip",
  ]);
  await hiding.fails("reminders_list", { list: "Secrets" }, "not_found");
  for (const identifier of [id, "Trip"]) {
    await hiding.fails("reminders_get", { identifier, picture }, "not_found");
  }
});

testOnBoth("without the database and ReminderKit, each says what it lacks", {
  library,
  database: "missing",
  withoutReminderKit: true,
}, async (s) => {
  assert.match((await s.call("reminders_list_lists")).warnings[0], /smart lists.*database/);
  assert.match((await s.call("reminders_get", { identifier: "Trip" })).warnings[0], /pictures.*database/);
  await s.fails("reminders_list", { list: "Starred" }, "not_found", /Smart lists cannot be read/);
  await s.fails("reminders_list", { sort: "manual" }, "unavailable", /ReminderKit.*database/);
  await s.fails("reminders_get", { identifier: "Trip", picture: "1" }, "unavailable", /database/);
  assert.equal((await s.call("reminders_create", alarmAt({ title: "Home" }))).locationAlarm.latitude, 52.52);
});
