// Two servers change notes in place at random, among twins, lag, late writes and the user's own changes.
import assert from "node:assert/strict";
import { InPlaceWorld, TITLES } from "./in_place_world.ts";
import { isLong, seeds } from "../../../support/random.ts";
import { play } from "./play.ts";

const STEPS = 70;

const FAULTS = [
  { silent: true },
  { silent: true, after: true },
  { error: "Running was cancelled", after: 1 },
  { silent: true, late: "write" },
  { error: "Timed out", late: "run" },
  { ignore: true },
];

/** Each gives the arguments of notes_update for this note. A new word belongs to that note from then on. */
const WRITES = {
  append: (world, note) => ({ mode: "append", body: world.wordFor(note) }),
  appendItem: (world, note) => ({ mode: "append", body: `- [ ] ${world.wordFor(note)}` }),
  addTags: (world, note) => ({ add_tags: [world.wordFor(note), world.wordFor(note)] }),
  removeTag: (world, note) => ({ remove_tags: [world.tagToRemove(note)] }),
  pin: (world) => ({ pinned: world.random.below(2) === 0 }),
  attach: (world, note) => ({ attach: [world.fileFor(note)] }),
  tick: () => ({ check: ["oat milk"], force: true }),
  several: (world, note) => ({ mode: "append", body: world.wordFor(note), add_tags: [world.wordFor(note)] }),
};

function someWrite(world) {
  const [kind, argsFor] = world.random.pick(Object.entries(WRITES));
  const note = world.someNote();
  return { kind, id: note.id, args: argsFor(world, note) };
}

const EVENTS = {
  write: (world) => world.update(world.random.below(2), someWrite(world)),
  writeAtOnce: (world) => world.atOnce([someWrite(world), someWrite(world)]),
  /** And an impatient client repeats it at the other server. */
  async writeWithFault(world) {
    const { shortcuts } = world.mac;
    const [write, fault, landed] = [someWrite(world), world.random.pick(FAULTS), shortcuts.writes().length];
    world.log.push(JSON.stringify(fault));
    const lift = shortcuts.fault(fault);
    const { error } = await world.update(0, write, { isIgnored: fault.ignore });
    lift();
    if (error?.code === "outcome_unknown" && shortcuts.writes().length === landed) {
      await world.update(1, write);
    }
  },
  landLate: ({ mac }) => mac.shortcuts.landLateWrites(),
  save: (world) => world.save(),
  restart: (world) => world.restart(world.random.below(2)),
  searchMisses: (world) => world.mac.shortcuts.miss(world.someNote().id),
  searchCatchesUp: ({ mac }) => mac.shortcuts.catchUp(),
  tenMinutesPass(world) {
    world.mac.shortcuts.landLateWrites();
    world.now = world.now.add({ minutes: 10 });
  },
  userAppends(world) {
    const note = world.someNote();
    if (!note.locked) world.mac.user.append(note.id, [world.wordFor(note)]);
  },
  userMakesTwin(world) {
    // A run that has not yet looked for its note cannot know of a twin that comes later.
    world.mac.shortcuts.landLateWrites();
    const { random } = world;
    const account = random.pick(["icloud", "local", "mail"]);
    world.mac.user.create({
      title: random.pick(TITLES),
      account,
      lines: ["oat milk", `own ${world.word()}`],
    });
  },
};
const OFTEN = ["write", "write", "writeAtOnce", "writeAtOnce", "writeWithFault", "writeWithFault", "save"];

Deno.test("no write in place reaches another note, lands twice, or removes anything", async (t) => {
  const unproven = new Set([...Object.keys(WRITES), "ambiguous", "conflict", "locked", "outcome_unknown"]);
  for (const seed of seeds(6, 1)) {
    await t.step(`seed ${seed}`, async () => {
      await using world = new InPlaceWorld(seed);
      await play(world, { events: EVENTS, often: OFTEN, steps: STEPS });
      world.mac.shortcuts.landLateWrites();
      world.check();
      world.seen.forEach((name) => unproven.delete(name));
    });
  }
  if (isLong) assert.deepEqual([...unproven], [], "These writes never succeeded, or these errors never came");
});
