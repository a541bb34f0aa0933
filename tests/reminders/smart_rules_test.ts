// Smart lists and picture files, from the database to the reminders that they select.
import assert from "node:assert/strict";
import { smartFilter, visibleSmartLists } from "../../lib/reminders/smart/rules.ts";
import { Stores } from "../../lib/reminders/store/stores.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { tempDir } from "../support/temp.ts";
import { NOW } from "./support.ts";

const at = (time) => Temporal.PlainDateTime.from(time).toZonedDateTime(NOW.timeZoneId).epochMilliseconds;
const REMINDERS = Object.entries({
  late: { due: "2027-01-12", priority: 3, extras: { tags: ["Work"] } },
  midnight: { due: at("2027-01-13T00:00"), priority: 5, extras: { flagged: true } },
  tonight: { due: at("2027-01-13T23:59"), listId: "b", extras: { tags: ["work", "calls"] } },
  week: { due: "2027-01-20", priority: 9, extras: { tags: ["calls"] } },
  far: { due: at("2027-01-21T00:00") },
  never: { listId: "c" },
}).map(([title, fields]) => ({ title, listId: "a", priority: 0, extras: {}, ...fields }));

const tags = (operation, include, exclude = []) => ({
  hashtags: { hashtags: { operation, include, exclude } },
});
const range = (direction, magnitude, units, more) => ({
  date: { relativeRange: { direction, magnitude, units, ...more } },
});

Deno.test("each rule of a smart list selects its reminders", () => {
  for (
    const [rules, expected] of [
      [{}, "late midnight tonight week far never"],
      [{ flagged: true }, "midnight"],
      [{ priorities: ["high", "low"] }, "late week"],
      [{ hashtags: { any: "" } }, "late tonight week"],
      [{ hashtags: { untagged: "" } }, "midnight far never"],
      [tags("or", ["WORK", "calls"]), "late tonight week"],
      [tags("and", ["work", "calls"]), "tonight"],
      [tags("or", ["work"], ["calls"]), "late"],
      [tags("or", [], ["calls"]), "late midnight far never"],
      [{ date: { any: "" } }, "late midnight tonight week far"],
      [{ date: { noDate: "" } }, "never"],
      [{ date: { today: false } }, "midnight tonight"],
      [{ date: { today: true } }, "late midnight tonight"],
      [{ date: { onDate: "20-01-2027" } }, "week"],
      [{ date: { beforeDate: "13-01-2027" } }, "late"],
      [{ date: { afterDate: "20-01-2027" } }, "far"],
      [{ date: { dateRange: ["13-01-2027", "20-01-2027"] } }, "midnight tonight week"],
      [range("inNext", "1", "week"), "midnight tonight week"],
      [range("inNext", "2", "day", { includePastDue: true }), "late midnight tonight"],
      [range("inPast", "1", "month"), "late midnight tonight"],
      [{ time: { noTime: "" } }, "late week never"],
      [{ lists: { include: ["B", "C"], exclude: [], operation: "or" } }, "tonight never"],
      [{ lists: { include: [], exclude: ["A"] } }, "tonight never"],
      [{ operation: "and", date: { today: true }, hashtags: { any: "" } }, "late tonight"],
      [{ operation: "or", flagged: true, date: { noDate: "" } }, "midnight never"],
    ]
  ) {
    const found = REMINDERS.filter(smartFilter({ name: "Mine", rules }, NOW).test);
    assert.equal(found.map(({ title }) => title).join(" "), expected, JSON.stringify(rules));
  }
});

Deno.test("a smart list with any part that is not understood is unsupported", () => {
  for (
    const rules of [
      { time: { morning: "" } },
      { location: { vehicle: "connected" } },
      { assignee: "me" },
      { flagged: false },
      { priorities: ["high", "none"] },
      { hashtags: { hashtags: ["work"] } },
      { hashtags: { any: "", except: ["work"] } },
      { date: { today: true, onDate: "13-01-2027" } },
      { date: { onDate: "31-02-2027" } },
      range("inNext", "3", "hour"),
      { lists: { include: ["A", "B"], operation: "and" } },
      { operation: "not" },
    ].flatMap((rules) => [rules, { operation: "or", flagged: true, ...rules }]).concat([undefined, [[]]])
  ) {
    assert.throws(
      () => smartFilter({ name: "Mine", rules }, NOW),
      { code: "unsupported" },
      JSON.stringify(rules),
    );
  }
});

async function withStore(library, work) {
  using home = tempDir();
  const world = installReminders(home.path, { library });
  const stores = new Stores(world.storesDir);
  await stores.view().then((view) => work(view, world)).finally(() => stores.close());
}

Deno.test("a smart list that names a hidden list is hidden, whether or not its rules are understood", () =>
  withStore({
    lists: [{ title: "Home", group: "Mine" }, "Secret"],
    smartLists: [
      { title: "At home", group: "Mine", rules: { lists: { include: ["Home"] } } },
      { title: "Not that", rules: { lists: { exclude: ["Secret"] } } },
      { title: "That, early", rules: { lists: { include: ["Secret"] }, time: { morning: "" } } },
      { title: "Secret", rules: { flagged: true } },
    ],
  }, ({ smartLists }, world) => {
    const { id: secretId } = world.state().lists[1];
    const hidden = { hasId: (id) => id === secretId, wouldHide: ({ name }) => name === "Secret" };
    assert.equal(smartLists.length, 4);
    assert.deepEqual(visibleSmartLists(smartLists, hidden).map(({ name, group }) => [name, group]), [[
      "At home",
      "Mine",
    ]]);
  }));

Deno.test("a picture's file is given only for its own reminder, and only if it matches its hash", () =>
  withStore(
    { reminders: [{ title: "Sofa", pictures: ["a.png", "b.png", "c.png"] }, "Other"] },
    async (store, world) => {
      const [sofa, other] = world.state().reminders.map(({ id }) => id);
      const [a, b, c] = store.row(sofa).extras.pictures.map(({ id }) => id);
      Deno.removeSync(world.pictureFile("b.png"));
      Deno.writeTextFileSync(world.pictureFile("c.png"), "half");
      assert.equal(
        Deno.realPathSync(await store.pictureFile(sofa, a.toLowerCase())),
        Deno.realPathSync(world.pictureFile("a.png")),
      );
      await assert.rejects(store.pictureFile(other, a), { code: "not_found" });
      await assert.rejects(store.pictureFile(sofa, b), { code: "unavailable", message: /not on this Mac/ });
      await assert.rejects(store.pictureFile(sofa, c), { code: "unavailable", message: /damaged/ });
    },
  ));
