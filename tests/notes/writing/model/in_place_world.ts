import assert from "node:assert/strict";
import { join } from "node:path";
import { Osascript } from "../../../../lib/system/osascript.ts";
import { createMac } from "../../../simulated_mac/mac.ts";
import { attachmentsIn } from "../../../simulated_mac/notes/content.ts";
import { READINGS } from "../../../simulated_mac/shortcuts/options.ts";
import { connect } from "../../../support/client.ts";
import { UNPACED } from "../../../support/notes.ts";
import { seededRandom } from "../../../support/random.ts";
import { tagsOf } from "../in_place/library.ts";

export const TITLES = ["Shop", "shöp", "Shop 2025", "Ideas", "Attic"];

const list = (title, own, more) => ({ title, lines: [{ done: false, text: "oat milk" }, ...own], ...more });
const LIBRARY = {
  accounts: ["icloud", "local", "mail"],
  notes: [
    list("Shop", ["for the kitchen", { tag: "food" }], { pinned: true }),
    list("Shop", ["for the garden", { image: "rose.png" }]),
    list("shöp", ["for the office"], { account: "local" }),
    list("Shop 2025", ["for the kitchen"]),
    list("Shop 2025", ["for the kitchen"], { trashed: true }),
    list("Attic", ["for the loft"]),
    { title: "Attic", account: "mail", lines: ["oat milk", "for the loft"] },
    { title: "Ideas", lines: [] },
    { title: "Ideas 2025", lines: ["plain words"] },
    list("Diary", ["for the kitchen"]),
    list("Diary", ["for the bank"], { locked: true }),
    list("Alone", ["nothing like it"], { folder: "Home" }),
  ],
};

/** Everything that a note holds, in order: words, items with their ticks, and attachments by identifier. */
function partsOf({ paragraphs }) {
  return paragraphs.flatMap(({ style, done, spans }) => {
    const words = spans.map(({ text, attachment }) => attachment ? " " : text).join("").match(/\S+/g) ?? [];
    const attachments = attachmentsIn([{ spans }]);
    return [
      ...words.map((text) => ({ text, as: style === "checklist" && `item ${done}` })),
      ...attachments.map(({ tag, filename, identifier }) => ({ text: tag ?? filename, as: identifier })),
    ];
  });
}

/** Two servers on one Mac that has been through setup. The seed also chooses how Shortcuts behaves where that is unknown. */
export class InPlaceWorld {
  now = Temporal.Now.zonedDateTimeISO();
  /** The kinds of write that have succeeded, and the error codes that have come. */
  seen = new Set();
  log = [];
  #servers = [];
  #words = 0;
  /** A word → the only note that may hold it, but for the new notes that `force` makes. */
  #homes = new Map();
  #forced = new Set();
  /** Each is "note's id, tag". */
  #removable = new Set();
  /** A run of the shortcut → the notes that it may write to. */
  #allowed = new Map();
  #before;

  constructor(seed) {
    const random = this.random = seededRandom(seed);
    const readings = Object.fromEntries(
      Object.entries(READINGS).map(([name, all]) => [name, random.pick(all)]),
    );
    const shortcuts = { setUp: true, macOS: 26 + seed % 2, readings };
    this.mac = createMac({
      library: LIBRARY,
      rateLimit: false,
      interleave: seed,
      lagging: seed % 3 > 0,
      shortcuts,
    });
    this.#before = this.mac.notes();
    Deno.mkdirSync(join(this.mac.home, "files"));
  }

  word = () => `w${this.#words++}x`;
  someNote = () => this.random.pick(this.mac.notes().filter(({ trashed }) => !trashed));

  wordFor({ id }, ending = "") {
    const word = this.word() + ending;
    this.#homes.set(word, id);
    return word;
  }

  fileFor(note) {
    const path = join(this.mac.home, "files", this.wordFor(note, ".txt"));
    Deno.writeTextFileSync(path, "text");
    return path;
  }

  tagToRemove(note) {
    const tag = this.random.pick(tagsOf(note)) ?? "food";
    this.#removable.add(`${note.id} ${tag}`);
    return tag;
  }

  async restart(index) {
    const { mac } = this;
    await this.#servers[index]?.close();
    this.#servers[index] = await connect([...mac.args, "--attach-from", join(mac.home, "files")], {
      osascript: new Osascript(mac.launch, UNPACED),
      launchShortcuts: mac.shortcuts.launch,
      now: () => this.now,
    });
  }

  atOnce(writes) {
    const others = writes.map(({ id }) => id);
    return Promise.all(writes.map((write, server) => this.update(server, write, { others })));
  }

  async update(server, { kind, id, args }, { others = [], isIgnored } = {}) {
    const { runs } = this.mac.shortcuts;
    const firstRun = runs.length;
    if (args.force) this.#forced.add(id);
    const { reply, text } = await this.#servers[server].raw("notes_update", { identifier: id, ...args });
    this.log.push(`server ${server}: ${id} ${JSON.stringify(args)} → ${text}`);
    for (const run of runs.slice(firstRun)) {
      this.#allowed.set(run, [...this.#allowed.get(run) ?? [], id, reply.id, ...others]);
    }
    this.seen.add(reply.error?.code ?? kind);
    assert.notEqual(reply.error?.code, "internal");
    const asked = JSON.stringify([args.body, args.add_tags, args.attach]).match(/\bw\d+x(\.txt)?/g) ?? [];
    const held = partsOf(this.mac.note(id)).map(({ text }) => text);
    if (!reply.error) {
      assert.deepEqual(asked.filter((word) => !held.includes(word)), [], "Success, but not written");
      // No script sees a pin, so there a warning is all that can be given.
      if ("pinned" in args && others.length === 0 && this.mac.note(id).pinned !== args.pinned && !isIgnored) {
        assert.match(String(reply.warnings), /pin/);
      }
    } else if (reply.error.code !== "outcome_unknown" && !reply.error.message.startsWith("Done")) {
      assert.deepEqual(asked.filter((word) => held.includes(word)), [], "Refused, but written");
    }
    return reply;
  }

  /** Ends a step. */
  check() {
    const notes = this.mac.notes();
    for (const [{ writes }, ids] of this.#allowed) {
      for (const { note } of writes) assert.ok(!note || ids.includes(note), `A write reached ${note}`);
    }
    for (const old of this.#before) this.#checkKept(old, this.mac.note(old.id), notes);
    for (const note of notes) {
      const words = partsOf(note).map(({ text }) => text).filter((text) => this.#homes.has(text));
      assert.deepEqual(words, [...new Set(words)], `A write landed twice in ${note.id}`);
      for (const word of words) {
        const home = this.mac.note(this.#homes.get(word));
        const isCopy = this.#forced.has(home.id) &&
          notes.indexOf(note) > notes.findIndex(({ id }) => id === home.id);
        assert.ok(home.id === note.id || isCopy, `${word} reached ${note.id}`);
      }
    }
    this.#before = notes;
  }

  #checkKept(old, now, notes) {
    const kept = partsOf(old).filter(({ text }) => !this.#removable.has(`${old.id} ${text}`));
    const held = partsOf(now);
    let at = 0;
    for (const { text, as } of kept) {
      // A tick may be a refill, which makes the tags anew.
      if (this.#forced.has(old.id) && tagsOf(old).includes(text)) {
        assert.ok(tagsOf(now).includes(text), `${old.id} lost the tag ${text}`);
        continue;
      }
      const ways = this.#forced.has(old.id) && /^(oat|milk)$/.test(text) && as ? [as, "item true"] : [as];
      at = held.findIndex((part, index) => index >= at && part.text === text && ways.includes(part.as)) + 1;
      assert.ok(at, `${old.id} lost ${text} ${as}`);
    }
    if (old.trashed || !now.trashed) return;
    const tags = tagsOf(now);
    const words = partsOf(now).map(({ text }) => text).filter((word) => !tags.includes(word));
    const hasAll = (note) => !note.trashed && words.every((word) => note.text.includes(word));
    assert.ok(
      this.#forced.has(old.id) && notes.some(hasAll),
      `${old.id} was trashed with no note in its place`,
    );
  }

  /** Lets the store catch up. Both servers must then show the tags that the app holds. */
  async save() {
    this.mac.flush();
    const note = this.someNote();
    if (note.locked || note.account === "Gmail") return;
    for (const server of this.#servers) {
      const { tags = [] } = await server.call("notes_get", { identifier: note.id });
      assert.deepEqual(tags.toSorted(), tagsOf(note).sort());
    }
  }

  async [Symbol.asyncDispose]() {
    for (const server of this.#servers) await server.close();
    this.mac[Symbol.dispose]();
  }
}
