import assert from "node:assert/strict";
import { join } from "node:path";
import { hasJsc } from "../simulated_mac/mac.ts";
import { fillDatabase, openDatabase } from "../simulated_mac/reminders/database.ts";
import { withoutRoot } from "../support/unprivileged.ts";
import { start, test, testOnBoth } from "./support.ts";

const FLAGGED = ["Ask the landlord about the boiler", "Renew the passport"];

function sql(world, statements) {
  const db = openDatabase(world.livePath, world.state().generation);
  db.exec(statements);
  db.close();
}

for (const generation of [13, 26]) {
  test(
    `flags, parents, tags and links are read from the database of macOS ${generation}`,
    { generation },
    async (s) => {
      const { results, warnings } = await s.call("reminders_list", { include_completed: true });
      const having = (field) => results.filter((reminder) => reminder[field]).length;
      assert.deepEqual(["flagged", "parentId", "tags", "url", "section"].map(having), [
        2,
        3,
        5,
        1,
        generation === 13 ? 0 : 4,
      ]);
      assert.deepEqual(await s.names("reminders_view", { view: "flagged" }), FLAGGED);
      assert.deepEqual([warnings, s.mac.runs], [undefined, []]);
    },
  );
}

test(
  "live rows that are only in the log of one of three equal files are found",
  { database: "missing" },
  async (s) => {
    const paths = ["A", "B", "C"].map((name) => join(s.world.storesDir, `Data-${name}.sqlite`));
    for (const path of paths) openDatabase(path, 26).close();
    const live = openDatabase(paths[1], 26);
    fillDatabase(live, s.world.state());
    assert.equal(new Set(paths.map((path) => Deno.statSync(path).size)).size, 1);
    assert.deepEqual(await s.names("reminders_view", { view: "flagged" }), FLAGGED);
    assert.deepEqual(s.mac.runs, []);
    live.close();
  },
);

test("a dormant copy and a damaged neighbour do not disturb the live file", {}, async ({ call, world }) => {
  const state = world.state();
  const dormant = openDatabase(join(world.storesDir, "Data-0.sqlite"), 26);
  fillDatabase(dormant, {
    ...state,
    reminders: state.reminders.map((old) => ({ ...old, flagged: true, modifiedAt: 1e12 })),
  });
  dormant.close();
  Deno.writeTextFileSync(join(world.storesDir, "Data-1.sqlite"), "damaged ".repeat(100));
  assert.deepEqual(await call("reminders_query_where", { flagged: true, count_only: true }), { count: 2 });
});

test(
  "deleted rows, empty text ids and old memberships are read as the app means them",
  {},
  async ({ call, world }) => {
    const { id } = world.reminder("Lemons");
    const memberships = [
      { memberID: id.toLowerCase(), groupID: "NEW", modifiedOn: 2 },
      { memberID: id, groupID: "OLD", modifiedOn: 1 },
      { memberID: id, groupID: "OLD", modifiedOn: 3, isObsolete: true },
      { memberID: id, groupID: "UNKNOWN", modifiedOn: 0 },
      { memberID: id, modifiedOn: 0 },
    ];
    sql(
      world,
      `UPDATE ZREMCDREMINDER SET ZCKIDENTIFIER = '';
    UPDATE ZREMCDOBJECT SET ZMARKEDFORDELETION = 1;
    INSERT INTO ZREMCDBASESECTION (ZCKIDENTIFIER, ZDISPLAYNAME, ZLIST) VALUES ('NEW', 'New', 2), ('OLD', 'Old', 2);
    UPDATE ZREMCDBASELIST SET ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA = CAST('${
        JSON.stringify({ memberships })
      }' AS BLOB)
      WHERE Z_PK = 2`,
    );
    assert.equal((await call("reminders_get", { identifier: id })).section, "New");
    const { flagged, tags } = await call("reminders_get", { identifier: "Renew the passport" });
    assert.deepEqual([flagged, tags], [true, undefined]);
  },
);

for (
  const [surprise, missing] of [
    ["ALTER TABLE ZREMCDREMINDER DROP COLUMN ZFLAGGED", /^Not shown: flags\. .*ZREMCDREMINDER.ZFLAGGED/],
    ["ALTER TABLE ZREMCDOBJECT DROP COLUMN ZHASHTAGLABEL", /^Not shown: tags\./],
    ["UPDATE ZREMCDBASELIST SET ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA = x'00ff'", /^Not shown: sections\./],
    [
      "DROP TABLE ZREMCDREMINDER",
      /^Not shown: flags, subtasks, sections, tags, pictures, .*Early Reminders\./,
    ],
    ["DELETE FROM ZREMCDREMINDER", /does not hold these reminders/],
  ]
) {
  test(`a surprise in the database costs only its extras: ${surprise}`, {}, async ({ call, world }) => {
    sql(world, surprise);
    const { total, warnings } = await call("reminders_list");
    assert.equal(total, 16);
    assert.match(warnings[0], missing);
  });
}

for (const database of ["missing", "garbage"]) {
  testOnBoth(
    `with a ${database} database, flags come by script and a tag filter fails`,
    { database },
    async (s) => {
      assert.match(
        (await s.call("reminders_get", { identifier: "Lemons" })).warnings[0],
        /^Not shown: flags/,
      );
      assert.deepEqual(s.mac.runs, []);
      const flagged = await s.call("reminders_view", { view: "flagged" });
      assert.deepEqual(flagged.results.map(({ name }) => name), FLAGGED);
      assert.equal(flagged.warnings[0], "Left out: 2 reminders whose flag could not be read.");
      assert.deepEqual(s.mac.runs.map(({ commands }) => commands.length), [2]);
      await s.unchanged(async () => {
        await s.fails(
          "reminders_delete_where",
          { tag: "travel", confirm: true },
          "unavailable",
          /tag filter/,
        );
        await s.fails(
          "reminders_complete_subtask",
          { parent: "Pack for Porto", subtask: "Walking shoes" },
          "unavailable",
        );
        s.mac.refuseAutomation("Reminders");
        await s.fails(
          "reminders_delete_where",
          { flagged: false, confirm: true },
          "permission_denied",
          /Automation/,
        );
      });
    },
  );
}

test(
  "a reminder that the database lacks matches neither flagged nor unflagged",
  { lagging: true, withoutReminderKit: true },
  async (s) => {
    s.world.edit(({ reminders }) =>
      reminders.push({ ...reminders[0], id: crypto.randomUUID().toUpperCase() })
    );
    const { matched, warnings } = await s.call("reminders_delete_where", { flagged: false });
    assert.deepEqual([matched, warnings[0]], [18, "Left out: 1 reminder whose flag could not be read."]);
  },
);

for (const engine of ["v8", "jsc"]) {
  const name =
    `the script sets a flag by id, also in a list inside a group, and leaves the priority (${engine})`;
  Deno.test(name, { ignore: engine === "jsc" && !hasJsc }, async () => {
    await using s = await start({ engine, database: "missing", withoutReminderKit: true });
    for (const list of ["Work", "Home"]) {
      const { id } = await s.call("reminders_create", { name: list, list, priority: 9 });
      assert.equal((await s.call("reminders_update", { identifier: id, flagged: true })).flagged, true);
      assert.deepEqual([s.world.reminder(list).flagged, s.world.reminder(list).priority], [true, 9]);
    }
    assert.equal((await s.call("reminders_view", { view: "flagged" })).total, 4);
  });
}

test(
  "a flag shows at once while the database lags, and a later edit in the app wins",
  { lagging: true },
  async (s) => {
    const isFlagged = async () => (await s.call("reminders_get", { identifier: "Lemons" })).flagged;
    await s.call("reminders_update", { identifier: "Lemons", flagged: true });
    assert.equal(await isFlagged(), true);
    assert.equal((await s.call("reminders_view", { view: "flagged" })).total, 3);
    s.world.edit(({ reminders }) =>
      Object.assign(reminders.find(({ title }) => title === "Lemons"), {
        flagged: false,
        modifiedAt: Date.now() + 1000,
      })
    );
    s.world.flush();
    assert.equal(await isFlagged(), undefined);
  },
);

testOnBoth(
  "a flag that the script cannot set either is an error alone, and a warning beside a saved change",
  { withoutReminderKit: true },
  async (s) => {
    await s.fails(
      "reminders_update",
      { identifier: "Walking shoes", flagged: true },
      "unsupported",
      /subtasks/,
    );
    s.mac.fault({ on: "set flagged", ignore: true });
    await s.fails("reminders_update", { identifier: "Lemons", flagged: true }, "unavailable", /did not keep/);
    s.mac.fault({ on: "set flagged", crash: true, after: true });
    await s.fails("reminders_update", { identifier: "Spinach", flagged: true }, "outcome_unknown");
    s.mac.refuseAutomation("Reminders");
    await s.fails(
      "reminders_update",
      { identifier: "Lemons", flagged: true },
      "permission_denied",
      /Automation/,
    );
    for (
      const reply of [
        await s.call("reminders_create", { name: "New", flagged: true }),
        await s.call("reminders_update", { identifier: "Lemons", priority: 1, flagged: true }),
      ]
    ) {
      assert.equal(reply.flagged, undefined);
      assert.match(reply.warnings[0], /was saved, but setting its flag failed.*Automation/);
    }
  },
);

test("without Full Disk Access, replies name the path to add", {}, async ({ args, world }) => {
  await using server = await withoutRoot(args);
  for (const path of [world.livePath, world.storesDir]) {
    Deno.chmodSync(path, 0);
    const { total, warnings } = await server.call("reminders_list");
    assert.equal(total, 16);
    assert.ok(warnings[0].includes(`Add ${Deno.execPath()} under`), warnings[0]);
    await server.fails("reminders_query_where", { tag: "travel" }, "permission_denied", /Full Disk Access/);
    Deno.chmodSync(path, 0o700);
  }
  assert.equal((await server.call("reminders_query_where", { tag: "travel" })).total, 3);
});
