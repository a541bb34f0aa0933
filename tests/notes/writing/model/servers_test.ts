// Two servers write at random, alone and at once, among restarts, faults and the user's own changes.
import assert from "node:assert/strict";
import { isLong, seeds } from "../../../support/random.ts";
import { play } from "./play.ts";
import { World } from "./world.ts";
import { WRITES } from "./writes.ts";

const STEPS = 120;

const FAULTS = [
  { on: "change", error: -10000 },
  { on: "change", error: -10000, after: true },
  { on: "change", crash: true, after: true },
  { on: "change", ignore: true },
  { on: "get container", error: -1728, times: Infinity },
  { on: "get container", error: -10000 },
  { on: "move note", error: -10000, times: Infinity },
  { on: "move note", ignore: true, times: Infinity },
];

const EVENTS = {
  write: (world) => world.write(world.random.below(2)),
  writeAtOnce: (world) => world.write(0, 1),
  async writeWithFault(world) {
    const fault = world.random.pick(FAULTS);
    world.log.push(JSON.stringify(fault));
    const lift = world.mac.fault(fault);
    await world.write(0, 1);
    lift();
  },
  restart: (world) => world.restart(world.random.below(2)),
  restartNotes: (world) => world.mac.restartNotes(),
  saveMidWrite: ({ mac }) => mac.fault({ on: "change", meanwhile: mac.flush }),
  save: (world) => world.save(world.random.below(2)),
  userAppends(world) {
    const [{ id }, word] = [world.someNote(), world.word()];
    world.mac.user.append(id, [word]);
    world.owed.set(word, id);
    world.log.push(`${word} to ${id}`);
  },
  userRetitles(world) {
    const [{ id, text }, word] = [world.someNote(), world.word()];
    world.mac.user.edit(id, text.trimEnd().split("\n").with(0, word));
    world.log.push(`${id} to ${word}`);
  },
};
const OFTEN = ["write", "writeAtOnce", "writeAtOnce", "writeWithFault", "save"];

const MACS = [{ lagging: false }, { lagging: true }, { lagging: true, hidesEmptyTrash: true }];

Deno.test("two servers lose no write, and claim nothing that the app does not show", async (t) => {
  const unproven = new Set(Object.keys(WRITES));
  for (const seed of seeds(6, 1)) {
    const mac = MACS[(seed - 1) % MACS.length];
    await t.step(`seed ${seed}, on a Mac with ${JSON.stringify(mac)}`, async () => {
      await using world = new World(seed, mac);
      await play(world, { events: EVENTS, often: OFTEN, steps: STEPS });
      world.succeeded.forEach((name) => unproven.delete(name));
    });
  }
  if (isLong) assert.deepEqual([...unproven], [], "These writes never succeeded");
});
