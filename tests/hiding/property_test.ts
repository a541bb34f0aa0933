import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { isLong, seededRandom } from "../support/random.ts";
import { argumentMaker } from "./arguments.ts";
import { doingsOf, FOLDER, LIST, MARK, notesSpec, remindersSpec, Secrets } from "./planted.ts";
import { openBoth } from "./support.ts";

const FIRST_SEED = Number(Deno.env.get("HIDING_SEED") ?? 1);
const ROUNDS = 3;
/** For the tools that have not succeeded yet. */
const EXTRA_ROUNDS = 6;
const WORLDS = [
  { lagging: false, hidesDefault: false },
  { lagging: true, hidesDefault: false },
  { lagging: false, hidesDefault: true },
  { lagging: true, hidesDefault: true },
];

/** Calls every tool `rounds` times. Returns what leaked or changed, and the tool of each call that succeeded. */
async function play(seed, { lagging, hidesDefault }, rounds, isHiding = true) {
  const folders = hidesDefault ? [FOLDER, "Notes"] : [FOLDER];
  const options = [...folders.flatMap((name) => ["--exclude-folder", name]), "--exclude-list", LIST];
  await using both = await openBoth(isHiding ? options : [], {
    notes: notesSpec(hidesDefault),
    reminders: remindersSpec(hidesDefault),
    shortcuts: { macOS: 26, setUp: true },
    lagging,
  });
  const { mac, world } = both;
  const random = seededRandom(seed);
  const secrets = new Secrets(both, hidesDefault);
  const changes = [];
  const argumentsFor = argumentMaker(both, secrets, changes, random);
  const doings = doingsOf(both, secrets, random);
  const { tools } = await both.client.listTools();
  const found = { tools: tools.map(({ name }) => name), leaks: [], changed: [], succeeded: [], calls: 0 };

  for (let round = 0; round < rounds + EXTRA_ROUNDS; round++) {
    for (const number of [0, 1]) {
      await both.other.raw("reminders_delete_template", { template_name: `template ${number}` });
      await both.other.call("reminders_save_template", {
        template_name: `template ${number}`,
        name: "Errand",
      });
      await both.other.call("reminders_save_view", { view_name: `view ${number}`, search: "call" });
    }
    const due = tools.filter(({ name }) => round < rounds || !found.succeeded.includes(name));
    // It has more routes than any other tool.
    const updates = Array(4).fill(due.filter(({ name }) => name === "notes_update")).flat();
    const order = [...due, ...updates].map((tool) => [random.below(1000), tool]).sort(([a], [b]) => a - b);
    for (const [, tool] of order) {
      if (isHiding && random.below(3) === 0) {
        const { change } = await random.pick(doings)() ?? {};
        if (change) changes.push(change);
      }
      if (!lagging || random.below(15) === 0) {
        mac.flush();
        if (lagging) world.flush();
        secrets.settle();
      }
      const [args, before, sent] = [argumentsFor(tool), secrets.state(), mac.changes().length];
      const { text, reply, isError } = await both.raw(tool.name, args);
      const call = `${tool.name} ${JSON.stringify(args)} → ${text}`;
      const said = withoutEchoes(reply, args);
      const leak = [MARK, ...secrets.ids].find((secret) => holds(said, secret));
      if (leak) found.leaks.push(`${leak} in ${call}`);
      const wentThrough = mac.changes().slice(sent).some(({ target }) =>
        before.folders.some(({ id }) => id === target)
      );
      if (wentThrough || !isDeepStrictEqual(secrets.state(), before)) found.changed.push(call);
      assert.notEqual(reply.error?.code, "internal", call);
      found.calls++;
      if (!isError) found.succeeded.push(tool.name);
      if (reply.change) changes.push(reply.change);
    }
  }
  return found;
}

/** A message may quote what the call itself gave. */
function withoutEchoes({ error, warnings, ...rest }, args) {
  const given = Object.values(args).flat().filter((value) => typeof value === "string");
  // One value can be part of another.
  const messages = given.sort((a, b) => b.length - a.length).reduce(
    (text, value) => text.replaceAll(value.toLowerCase(), ""),
    [error?.message, warnings].flat().join("\n").toLowerCase(),
  );
  return messages + JSON.stringify([rest, error?.candidates]).toLowerCase();
}

function holds(text, secret) {
  // One id can be the start of another.
  return new RegExp(`${RegExp.escape(secret.toLowerCase())}(?!\\d)`).test(text);
}

Deno.test("no tool shows or changes what is hidden, whatever goes on beside it", async (t) => {
  const played = [];
  for (const [index, world] of WORLDS.entries()) {
    if (!isLong && !(world.lagging && !world.hidesDefault)) continue;
    await t.step(JSON.stringify(world), async () => {
      const found = await play(FIRST_SEED + index, world, ROUNDS);
      played.push(found);
      assert.deepEqual([found.leaks.slice(0, 3), found.changed.slice(0, 3)], [[], []]);
    });
  }
  const succeeded = played.flatMap((found) => found.succeeded);
  const calls = played.reduce((sum, found) => sum + found.calls, 0);
  assert.ok(succeeded.length > calls / 2, `only ${succeeded.length} of ${calls} calls succeeded`);
  // One world is too few for every tool to get arguments that work.
  if (!isLong) return;
  assert.deepEqual(played[0].tools.filter((name) => !succeeded.includes(name)), [], "these never succeeded");
});

Deno.test("without the options, the same calls do show and change it", async () => {
  const { leaks, changed } = await play(FIRST_SEED, WORLDS[0], 2, false);
  for (const half of ["notes_", "reminders_"]) {
    assert.ok(leaks.some((call) => call.includes(` in ${half}`)), `no ${half} tool showed it`);
    assert.ok(changed.some((call) => call.startsWith(half)), `no ${half} tool changed it`);
  }
});
