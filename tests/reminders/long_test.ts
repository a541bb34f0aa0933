import assert from "node:assert/strict";
import { connect } from "../support/client.ts";
import { test } from "./support.ts";

const lines = (length, word = "line") =>
  Array.from({ length: length / 8 }, (_, i) => `${word} ${i}`).join("\n").slice(0, length);
const BODIES = {
  Lines: lines(41_000),
  Same: "x".repeat(41_000),
  Escaped: lines(33_000, '"\\"'),
  Faces: lines(100_000, "😀😀😀"),
};
const library = { reminders: Object.entries(BODIES).map(([title, notes]) => ({ title, notes })) };

async function readWhole({ call }, identifier) {
  const whole = { body: "", subtasks: [] };
  for (let offset = 0; offset !== undefined;) {
    const page = await call("reminders_get", { identifier, offset });
    assert.ok((page.body ?? "").isWellFormed());
    if (page.nextOffset !== undefined) assert.ok(page.truncated && page.nextOffset > offset);
    whole.body += page.body ?? "";
    whole.subtasks.push(...page.subtasks ?? []);
    offset = page.nextOffset;
  }
  return whole;
}

test("a long body is read whole, and can then be changed at will", { library }, async (s) => {
  for (const [identifier, body] of Object.entries(BODIES)) {
    assert.equal((await readWhole(s, identifier)).body, body);
    const reply = await s.call("reminders_update", { identifier, body: body.slice(0, 9_000).toWellFormed() });
    assert.deepEqual([reply.warnings, reply.body.length], [undefined, 9_000]);
  }
  await s.fails("reminders_get", { identifier: "Same", offset: 9_001 }, "invalid_argument", /past the end/);
});

test(
  "a body that any reply showed cut is not written back, even by another server",
  { library },
  async (s) => {
    await using other = await connect(s.args);
    for (const [identifier, whole] of Object.entries(BODIES)) {
      const parts = [
        await s.call("reminders_get", { identifier }),
        await s.call("reminders_update", { identifier, priority: 1 }),
        (await s.all("reminders_list")).find(({ name }) => name === identifier),
        (await s.all("reminders_search", { query: identifier })).find(({ name }) => name === identifier),
      ];
      for (const { body: part, truncated } of parts) {
        assert.ok(truncated);
        for (
          const [server, body] of [[s, `${part}\nMore`], [other, `${part}\nMore`], [other, `Top\n${part}`]]
        ) {
          await server.fails("reminders_update", { identifier, body }, "conflict", /reminders_get/);
        }
      }
      assert.equal(s.world.reminder(identifier).notes, whole);
      assert.equal(
        (await other.call("reminders_update", { identifier, body: `${whole}\nMore` })).warnings,
        undefined,
      );
    }
  },
);

test("reading only the last part, or an earlier body, is not reading it whole", { library }, async (s) => {
  const cutBack = { identifier: "Lines", body: BODIES.Lines.slice(0, 30_000) };
  await s.call("reminders_get", { identifier: "Lines", offset: 30_000 });
  await s.fails("reminders_update", cutBack, "conflict");
  await readWhole(s, "Lines");
  s.world.edit(({ reminders }) => reminders[0].notes += "\nAdded in the app");
  await s.fails("reminders_update", cutBack, "conflict");
});

test("the reply to a delete says that it is cut, and offers no more", { library }, async (s) => {
  const { truncated, nextOffset, warnings } = await s.call("reminders_delete", { identifier: "Faces" });
  assert.deepEqual([truncated, nextOffset, warnings.length], [true, undefined, 1]);
});

test("hundreds of subtasks are each shown once, and a cut body among them is marked and guarded", {
  library: {
    reminders: [
      { title: "Parent", notes: BODIES.Lines },
      ...Array.from({ length: 300 }, (_, i) => ({
        title: `Step ${i}`,
        parent: "Parent",
        notes: { 7: lines(60_000), 8: lines(25_000), 9: lines(25_000) }[i],
      })),
    ],
  },
}, async (s) => {
  const { body, subtasks } = await readWhole(s, "Parent");
  assert.equal(body, BODIES.Lines);
  assert.deepEqual(subtasks.map(({ name }) => name), Array.from({ length: 300 }, (_, i) => `Step ${i}`));
  assert.deepEqual(subtasks.filter(({ truncated }) => truncated), [subtasks[7]]);
  assert.equal(subtasks[9].body, lines(25_000));
  const { id, body: part } = subtasks[7];
  await s.fails("reminders_update", { identifier: id, body: `${part}!` }, "conflict");
  assert.equal((await readWhole(s, id)).body, lines(60_000));
});
