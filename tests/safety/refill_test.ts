// Each step of a refill meets a kill, a hang, a late write or an edit by the user. A seed chooses the Mac and the edit.
import assert from "node:assert/strict";
import { cpSync, existsSync, rmSync } from "node:fs";
import { Osascript } from "../../lib/system/osascript.ts";
import { sharedFolder } from "../../lib/system/shared_queue.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { shownLines } from "../simulated_mac/notes/content.ts";
import { READINGS } from "../simulated_mac/shortcuts/options.ts";
import { connect } from "../support/client.ts";
import { skip } from "../support/clock.ts";
import { UNPACED } from "../support/notes.ts";
import { isLong, seededRandom, seeds } from "../support/random.ts";

const KILLED = { success: false, stdout: "", stderr: "" };
const LIST = {
  title: "Groceries",
  folder: "Home",
  pinned: true,
  lines: [
    { style: "heading", text: "Dairy" },
    { done: false, text: "milk" },
    { done: true, text: "butter" },
    { tag: "food" },
  ],
};
const OLD = ["Dairy", "milk", "butter", "#food"];
/** Each with the words that it leaves. */
const EDITS = [
  [{ check: ["milk"] }, OLD],
  [{ patch: [{ old: "## Dairy", new: "## Dairy\n- [ ] cheddar" }] }, [...OLD, "cheddar"]],
  [{ patch: [{ old: "milk", new: "cream" }] }, OLD.with(1, "cream")],
  [{ name: "Shopping" }, OLD],
];

/** The runs are: find, create, tag the copy, append, tag. The changes are: trash the copy, cut. */
const steps = (kind, count, on?) =>
  Array.from({ length: count }, (_, skip) => ({ kind, at: { skip, ...on && { on } } }));
const STEPS = [...steps("run", 5), ...steps("script", 2, "change"), ...steps("script", 14, "get plaintext")];
const CASES = STEPS.flatMap((step) =>
  [
    ["kill", { after: false }],
    ["hang", { after: false }],
    // Nothing can stop an edit in the instant between the script's last look and its write.
    ["edit", { after: step.at.on === "change" }],
    ...step.at.on === "get plaintext" ? [] : [["kill", { after: true }], ["hang", { after: true }]],
    ...step.kind === "run"
      ? ["run", "write"].flatMap((late) => [["late", { late }], ["kill", { late }]])
      : [],
  ].map(([trouble, how]) => ({ ...step, trouble, how }))
);

Deno.test("whatever strikes a refill, no line is lost, doubled or only in the trash after the next call", async () => {
  for (const seed of seeds(1, 1)) {
    const random = seededRandom(seed);
    const atWrites = CASES.filter(({ at }) => at.on !== "get plaintext");
    const cases = isLong ? CASES : Array.from({ length: 5 }, () => random.pick(atWrites));
    const faults = [];
    for (const each of cases) {
      await play(each, random).catch((error) =>
        faults.push(`seed ${seed}, ${JSON.stringify(each)}: ${error.message}`)
      );
    }
    assert.ok(faults.length === 0, faults.join("\n\n"));
  }
});

async function play({ kind, at, trouble, how }, { pick }) {
  const [[args, wanted], lagging] = [pick(EDITS), pick([false, true])];
  const shortcuts = { macOS: pick([26, 27]), setUp: true, readings: { tags: pick(READINGS.tags) } };
  using mac = createMac({ library: { notes: [LIST] }, lagging, rateLimit: false, shortcuts });
  const { id } = mac.note("Groceries");
  const folders = [mac.dataDir, `${await sharedFolder(mac.notesDir)}/notes/shared`];
  let [isDead, typed] = [false, []];
  const unlessDead = (launch) => (...given) => isDead ? Promise.resolve(KILLED) : launch(...given);
  const start = () =>
    connect(mac.args, {
      osascript: new Osascript(unlessDead(mac.launch), UNPACED),
      launchShortcuts: unlessDead(mac.shortcuts.launch),
    });
  // A killed server reaches no app any more, and its files stay as they were at that moment.
  const die = () => {
    isDead = true;
    folders.forEach((folder, index) => copy(folder, `${mac.home}/at the kill ${index}`));
  };
  const type = () => mac.user.append(id, typed = ["typed"]);
  const fault = {
    kill: { meanwhile: die, ...kind === "run" ? { silent: true } : { crash: true } },
    hang: { timeOut: true },
    late: { silent: true },
    edit: { meanwhile: type },
  }[trouble];
  (kind === "run" ? mac.shortcuts : mac).fault({ ...at, ...how, ...fault });

  await using first = await start();
  const { reply, text } = await first.raw("notes_update", { identifier: id, ...args });
  assert.notEqual(reply.error?.code, "internal");
  const told = isDead ? [] : [text];
  if (isDead) folders.forEach((folder, index) => copy(`${mac.home}/at the kill ${index}`, folder));
  isDead = false;
  mac.clearFaults();
  mac.shortcuts.clearFaults();

  await using next = await start();
  for (const isLate of [false, true]) {
    if (isLate) mac.shortcuts.landLateWrites();
    await skip(2_000);
    told.push((await next.call("notes_list_folders", {})).warnings);
    const live = mac.notes().filter(({ trashed }) => !trashed).map((note) => ({
      id: note.id,
      words: shownLines(note.paragraphs).join(" ").split(/\s+/).filter((word) =>
        [...OLD, ...wanted, ...typed].includes(word)
      ),
    }));
    const about = JSON.stringify({ args, lagging, isLate, shortcuts, live, told });
    const holds = (all) => live.some(({ words }) => all.every((word) => words.includes(word)));
    assert.ok(holds(OLD) || holds(wanted), `Lost: ${about}`);
    assert.ok(
      typed.every((word) => live.find((note) => note.id === id).words.includes(word)),
      `Typed in vain: ${about}`,
    );
    assert.ok(live.every(({ words }) => new Set(words).size === words.length), `Doubled: ${about}`);
    assert.ok(live.length === 1 || /brought back/.test(told.join()), `A second note, untold: ${about}`);
    if (!reply.error && trouble !== "kill") assert.ok(holds(wanted), `Not written: ${about}`);
  }
}

function copy(from, to) {
  rmSync(to, { recursive: true, force: true });
  if (existsSync(from)) cpSync(from, to, { recursive: true });
}
