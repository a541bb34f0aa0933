import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "../reminders/support.ts";
import { runs, sample, seededRandom, seeds } from "../support/random.ts";
import { LIBRARY, shown, truth, undo } from "./reminders_support.ts";

const WRITES = runs(20, 10);
const WORDS =
  /voyage|wander|shortly|passport|luggage|trunks|railway|molars|eventually|marketplace|52\.5|secret/i;

/** A write to whatever the app now holds. Many are refused, or irreversible. */
function anyWrite({ pick, below }, { reminders, lists }) {
  const [one, other] = [pick(reminders) ?? { id: "none" }, pick(reminders)];
  const [identifier, list] = [one.id, pick(lists.filter(({ readOnly, shared }) => !readOnly && !shared)).id];
  const word = `secret${below(4)}`;
  const details = () =>
    pick([
      { due_date: pick(["tomorrow", "Friday 5pm", "none"]) },
      { priority: pick([0, 1, 9]) },
      { flagged: pick([true, false]) },
      { add_tags: [word] },
      { remove_tags: one.tags?.slice(0, 1) ?? [word] },
      { section: pick(["Shortly", word]) },
    ]);
  const fields = () =>
    pick([
      details(),
      details(),
      { name: word },
      { body: pick([word, ""]), force: true },
      { url: pick([`https://example.com/${word}`, "none"]) },
      { due_date: "Monday 8am", early_reminders: [10], recurrence: { frequency: "monthly", count: 3 } },
      { clear_alarms: true },
      { location_alarm: { latitude: 52.5, longitude: 3, title: word } },
      { list },
      { parent: pick([other?.id, "none"]) },
    ]);
  const some = { ids: [identifier, other?.id ?? identifier], confirm: true };
  const update = ["reminders_update", { identifier, ...fields(), ...fields() }];
  return pick([
    ...[update, update, update, update],
    ["reminders_create", {
      name: word,
      list,
      ...pick([{}, { section: word }, { tags: [word], flagged: true }]),
    }],
    ["reminders_create_batch", { list, items: [{ name: word, subtasks: [word], section: word }] }],
    ["reminders_add_subtask", { parent: identifier, name: word }],
    ["reminders_complete", { identifier, completed: !one.completed }],
    ["reminders_delete", { identifier, confirm: true }],
    ["reminders_update_where", { ...some, set: details() }],
    ["reminders_complete_where", some],
    ["reminders_move_where", { ...some, destination_list: list }],
    ["reminders_delete_where", some],
    ["reminders_create_list", { name: `List ${below(3)}` }],
    ["reminders_rename_list", { name: list, new_name: `List ${below(9)}` }],
  ]);
}

/** Makes an edit, and returns a test of whether the app still has it. */
function anyEdit({ pick }, { user, state }, mark) {
  const { reminders, lists, generation } = state();
  const isInICloud = ({ listId }) => lists.some(({ id, sourceId }) => id === listId && sourceId === "icloud");
  const { id, parentId } = pick(reminders.filter(isInICloud));
  const has = (holds) => ({ id, holds });
  return pick([
    () => (user.edit(id, { title: mark }), has(({ title }) => title === mark)),
    () => (user.edit(id, { notes: mark }), has(({ notes }) => notes === mark)),
    () => (user.tag(id, mark), has(({ tags }) => tags?.includes(mark))),
    ...generation < 14 ? [] : [() => (user.section(id, mark), has(({ section }) => section === mark))],
    () => ({ id: user.addSubtask(parentId ?? id, mark), holds: ({ title }) => title === mark }),
  ])();
}

const WITHOUT_SECTIONS = { ...LIBRARY, reminders: LIBRARY.reminders.map(withoutSection) };
const MACS = {
  prompt: { library: LIBRARY },
  // Before macOS 27, nothing tells of a section that the database has not saved yet.
  lagging: { library: LIBRARY, lagging: true, generation: 27 },
  "macOS 13": { library: WITHOUT_SECTIONS, generation: 13 },
};

for (const [mac, options] of sample(Object.entries(MACS))) {
  for (const seed of seeds(3, 1)) {
    const suffix = `(seed ${seed}, ${mac})`;

    test(
      `reversible writes are undone from the last to the first, and no text is saved ${suffix}`,
      options,
      async (s) => {
        const random = seededRandom(seed);
        let made = [];
        for (let count = 0; count < WRITES; count++) {
          const before = [truth(s), await shown(s)];
          const write = anyWrite(random, s.world.state());
          const { reply } = await s.raw(...write);
          // What came before an irreversible write is no longer held to this.
          if (reply.irreversible) made = [];
          else if (reply.change) made.push({ reply, before, write });
          else assert.deepEqual(truth(s), before[0], JSON.stringify([write, reply]));
          // The copy that completing a series leaves shows its tags only once the database has it.
          if (random.below(5) === 0 || reply.irreversible) s.world.flush();
          if (made.length === 7 || count === WRITES - 1) await undoAll(s, made.splice(0));
        }
        for (const { name, isFile } of Deno.readDirSync(s.mac.dataDir)) {
          if (isFile) assert.doesNotMatch(Deno.readTextFileSync(join(s.mac.dataDir, name)), WORDS);
        }
      },
    );

    test(
      `no undo takes away an edit of the user's, and irreversible is never wrong ${suffix}`,
      options,
      async (s) => {
        const random = seededRandom(seed + 1_000);
        const [replies, edits] = [[], []];
        for (let count = 0; count < WRITES; count++) {
          const before = truth(s);
          const write = anyWrite(random, s.world.state());
          const { reply } = await s.raw(...write);
          if (reply.change && !reply.irreversible && random.below(3) === 0) {
            assert.equal((await undo(s, reply)).failed, undefined, JSON.stringify(write));
            assert.deepEqual(truth(s).reminders, before.reminders, JSON.stringify(write));
          } else if (reply.change) replies.push(reply);
          if (random.below(2) === 0) edits.push(anyEdit(random, s.world, `mine${count}`));
        }
        const standing = () => {
          const { reminders } = s.world.state();
          return edits.filter(({ id, holds }) => reminders.some((row) => row.id === id && holds(row)));
        };
        // One that a later write replaced is that write's to bring back.
        const kept = standing();
        for (const { change } of replies.toReversed()) await s.raw("undo", { change });
        assert.deepEqual(standing().filter((edit) => kept.includes(edit)), kept);
      },
    );
  }
}

async function undoAll(s, made) {
  for (const { reply, before, write } of made.toReversed()) {
    const { matched, done, ...rest } = await undo(s, reply);
    assert.deepEqual(
      [done, rest, truth(s), await shown(s)],
      [matched, {}, ...before],
      JSON.stringify([write, rest]),
    );
  }
}

function withoutSection(reminder) {
  return typeof reminder === "string" ? reminder : { ...reminder, section: undefined };
}
