/**
 * Plays seeded writes and undos among the user's own edits, lag, restarts, faults, kills and blank arguments, and
 * holds each call to rules.ts. SEED=7 runs one seed, and TRACE=1 prints its calls.
 *
 * To cover a new write, add a row to an app's writes.ts. A row gives `{tool, args}`, what it `may` change and how
 * many items it `makes` (see rules.ts), and for a bulk write, `selects(item, state)`.
 */
import assert from "node:assert/strict";
import { cpSync, existsSync, rmSync } from "node:fs";
import { Osascript } from "../../lib/system/osascript.ts";
import { connect } from "../support/client.ts";
import { UNPACED } from "../support/notes.ts";
import { seededRandom } from "../support/random.ts";
import { differences, inexact, unasked } from "./rules.ts";

/** Notes dates an edit in whole seconds, and needs a few of them between two ways of writing. */
const PAUSE_MS = 6_000;
/** Longer than a write of unknown outcome holds its note. */
const LONG_PAUSE_MS = 660_000;
const BLANKS = { string: ["", "  "], array: [[]], integer: [0], boolean: [false] };
const MAY_BE_NULL_AS_TEXT = ["name", "section", "due_date"];
const KILLED = { success: false, stdout: "", stderr: "" };

/** Each word of the library, the user and the writes is unique, so that it can be followed. */
export const wordsIn = (value) => JSON.stringify(value ?? "").match(/w\d+x/g) ?? [];

export class Model {
  /** The rows whose write changed something, and what else has come to pass. */
  proven = new Set();
  /** The words that the present server has shown or been sent. */
  shown = new Set();
  #log = [];
  #faults = [];
  #changes = [];
  #words = 0;
  #skippedMs = 0;
  #server;
  #schemas;
  #isDead = false;

  /** `open(model)` gives the app: see notes/app.ts. */
  constructor(seed, open) {
    this.seed = seed;
    Object.assign(this, seededRandom(seed));
    this.app = open(this);
    this.note(this.app.about);
  }

  now = () => Date.now() + this.#skippedMs;
  word = () => `w${this.#words++}x`;
  oneIn = (count) => this.below(count) === 0;
  /** Any item that passes the test. Failing that, any of that kind. */
  some = (kind, test = (_) => true) => {
    const all = Object.values(this.app.state()).filter((item) => item.kind === kind);
    return this.pick(all.filter(test)) ?? this.pick(all) ?? { id: "none" };
  };

  note(text) {
    const line = text.replace(/x-coredata:[^"]*\/|"\w+Date":"[^"]*",?|-[\dA-F-]{27}/g, "").slice(0, 900);
    this.#log.push(line);
    if (Deno.env.get("TRACE")) console.log(line);
  }

  async call(tool, args) {
    this.#skippedMs += PAUSE_MS;
    const { reply, text } = await this.#server.raw(tool, args);
    this.note(`${tool} ${JSON.stringify(args)}\n    → ${text}`);
    for (const word of wordsIn([args, reply])) this.shown.add(word);
    this.#holds(reply.error?.code !== "internal", "An internal error");
    return reply;
  }

  /** `target` is the item to edit, if it is still there. */
  userEdits(target?) {
    this.#skippedMs += PAUSE_MS;
    const before = this.app.state();
    const [name, edit] = this.pick(Object.entries(this.app.edits));
    edit(this.some(this.app.kind, ({ id, trashed }) => target ? id === target.id : !trashed));
    this.note(`The user ${name}: ${differences(before, this.app.state()).join("; ").slice(0, 500)}`);
  }

  async play(writes, steps) {
    const rows = Object.entries(writes);
    await this.#restart();
    const { tools } = await this.#server.client.listTools();
    this.#schemas = Object.fromEntries(
      tools.map(({ name, inputSchema }) => [name, inputSchema.properties]),
    );
    for (let step = 0; step < steps; step++) {
      if (this.oneIn(3)) this.userEdits();
      if (this.oneIn(2)) this.#save();
      if (this.oneIn(15)) await this.#restart();
      await this.#write(...this.pick(rows));
      if (this.oneIn(4) && this.#changes.length > 0) await this.#undoLater();
    }
    assert.ok(this.#faults.length === 0, [this.app.about, ...this.#faults].join("\n\n"));
  }

  /** The play goes on after a fault, so that one run shows them all. */
  #none(faults, claim) {
    if (faults.length === 0) return;
    this.#faults.push([`✗ ${claim}:`, ...faults.slice(0, 4), "after:", ...this.#log.slice(-12)].join("\n  "));
  }

  #holds(isTrue, claim) {
    this.#none(isTrue ? [] : ["see the last call"], claim);
  }

  async #write(name, row) {
    const write = await row(this);
    const { tool, selects } = write;
    const args = this.oneIn(5) ? { ...this.#blanksFor(write), ...write.args } : write.args;
    if (write.target && this.oneIn(4)) this.userEdits(write.target);
    const preview = selects && !this.oneIn(4) ? await this.#preview(write, args) : undefined;
    if (preview?.isOver) return;

    const before = this.app.state();
    const shown = new Set(this.shown);
    const isChosen = (item) =>
      !selects || (selects(item, before) && (!preview || preview.keys.includes(item.key)));
    const may = (item) => isChosen(item) ? write.may?.(item, { shown, state: before }) : undefined;
    const trouble = this.pick(["fault", "kill", ...Array(8)]);
    const { reply, struck } = await this.#troubled(
      trouble,
      tool,
      selects ? { ...args, confirm: true } : args,
    );
    const after = this.app.state();
    const changed = differences(before, after);
    // The copy of a note's old text is made before it is trashed.
    const makes = (write.makes ?? 0) + (struck && this.app.kind === "note" ? 1 : 0);
    this.#none(unasked(before, after, { may, makes }), "The write did what it was not asked to");

    let { change } = reply;
    if (struck === "kill" || reply.error?.code === "outcome_unknown") {
      change = await this.#unfinishedChange();
      if (!change) this.#none(changed, "History lacks a write that was cut short");
    } else if (reply.error) {
      change = /the change (\w+-\w+)/.exec(reply.error.message)?.[1];
      if (!change || /Nothing was changed/.test(reply.error.message)) {
        this.#none(changed, "Refused, but written");
      }
    } else {
      if (!change || reply.unchanged) this.#none(changed, "The reply tells of no change");
      if (!reply.warnings && !reply.failed && !selects) {
        const held = wordsIn(after);
        this.#none(
          wordsIn(write.args).filter((word) => !held.includes(word) && !wordsIn(before).includes(word)),
          "Success, but not written",
        );
      }
      // Only the write itself shows that the store lags, and so that the old pins were not known.
      const isForeseeable = !(this.app.lagging && this.app.kind === "note" && "set_pinned" in write.args);
      if (preview && isForeseeable && !preview.wasOvertaken && reply.irreversible && !reply.failed) {
        this.#holds(preview.irreversible, "The preview did not say that this is irreversible");
      }
      if (changed.length > 0) this.proven.add(name);
    }
    if (!change) return;

    const isWhole = !struck && !reply.error;
    const made = { ...write, ...reply, change, before, after, wasCutShort: !isWhole };
    if (this.oneIn(3)) this.#changes.push(made);
    else if (isWhole) await this.#undoAtOnce(made);
    else await this.#undo(made);
  }

  /** A call without `confirm`, and perhaps an edit before the call with it. */
  async #preview({ tool, selects }, args) {
    const before = this.app.state();
    const reply = await this.call(tool, args);
    const changed = differences(before, this.app.state());
    const keys = Object.keys(before).filter((key) => selects(before[key], before));
    if (reply.change) {
      // What needs no confirmation is one thing, or can be undone.
      const gone = Object.keys(before).filter((key) => !this.app.state()[key]);
      this.#none(gone.filter((key) => !keys.includes(key)), "The write removed what it was not asked to");
      if (reply.irreversible && (gone.length > 1 || gone.some((key) => before[key].kind !== this.app.kind))) {
        this.#none(changed, "Deleted for good without confirm");
      }
    } else this.#none(changed, "A preview changed something");
    if (reply.confirmed !== false) return { isOver: true };
    const wasOvertaken = this.oneIn(2);
    if (wasOvertaken) {
      this.userEdits();
      if (this.oneIn(2)) this.#save();
    }
    return { keys, wasOvertaken, irreversible: reply.irreversible };
  }

  /** With nothing in between, an undo works exactly if the reply offered it. */
  async #undoAtOnce(made) {
    if (!made.undoEndsWithServer && this.oneIn(4)) {
      this.#save();
      await this.#restart();
    }
    let { isDone } = await this.#undo(made, !made.undoEndsWithServer && this.oneIn(6) ? "kill" : undefined);
    if (!isDone) {
      // It may have to wait for the store, or go on after the kill.
      this.#save();
      ({ isDone } = await this.#undo(made));
    }
    this.#holds(isDone === !made.irreversible, `The undo belies irreversible: ${made.irreversible}`);
    this.proven.add(isDone ? "an undo" : "an irreversible write");
  }

  async #undoLater() {
    const [made] = this.#changes.splice(-1 - this.below(Math.min(3, this.#changes.length)), 1);
    await this.#undo(made);
  }

  async #undo(made, trouble?) {
    const start = made.interruptedAt ?? this.app.state();
    const { reply, struck } = await this.#troubled(trouble, "undo", { change: made.change });
    if (struck) {
      made.interruptedAt = start;
      return { isDone: false };
    }
    const end = this.app.state();
    const isDone = reply.error
      ? Boolean(made.interruptedAt) && /already been undone/.test(reply.error.message)
      : reply.done === reply.matched && !reply.failed;
    this.#none(
      inexact(made, start, end, isDone),
      `The undo of ${made.tool} ${JSON.stringify(made.args)} is not exact`,
    );
    if (!made.interruptedAt && (reply.error || reply.done === 0)) {
      this.#none(differences(start, end), "An undo that did nothing changed something");
    }
    return { isDone };
  }

  /** A call in which one of the first steps meets a "fault", or a "kill" of the server. */
  async #troubled(trouble, tool, args) {
    if (!trouble) return { reply: await this.call(tool, args) };
    const { dataDir } = this.app.mac;
    const when = { skip: this.pick([0, 0, 1, 2]), after: this.oneIn(2) };
    // A killed server reaches no app any more, and its files stay as they were at that moment.
    const die = () => {
      this.#isDead = true;
      copy(dataDir, `${dataDir} at the kill`);
    };
    this.note(`A ${trouble} is planned: ${JSON.stringify(when)}`);
    const { reply, hasStruck } = await this.app.disturb(
      when,
      trouble === "kill" && die,
      () => this.call(tool, args),
    );
    if (!hasStruck) return { reply };
    this.proven.add(`a ${trouble}`);
    this.note(`The ${trouble} struck.`);
    if (this.#isDead) await this.#restart(() => copy(`${dataDir} at the kill`, dataDir));
    this.#save();
    this.#skippedMs += LONG_PAUSE_MS;
    return { reply: trouble === "kill" ? {} : reply, struck: trouble };
  }

  async #unfinishedChange() {
    const since = this.now() - LONG_PAUSE_MS - PAUSE_MS * 1.9;
    const { results: [last] } = await this.call("history", { limit: 1 });
    return last && Date.parse(last.time) >= since - 1_000 ? last.change : undefined;
  }

  /** What a model that fills in every argument sends for those that it does not mean. */
  #blanksFor({ tool, args }) {
    const blanks = Object.entries(this.#schemas[tool]).filter(([key]) => !(key in args) && !this.oneIn(4))
      .map(([key, { type }]) => {
        const spellings = [...BLANKS[type] ?? [null], ...MAY_BE_NULL_AS_TEXT.includes(key) ? ["null"] : []];
        return [key, this.oneIn(8) ? null : this.pick(spellings)];
      });
    // One blank alone can be meant, and so can a 0 or false without any.
    const count = blanks.filter(([, value]) => typeof value === "string" && !value.trim()).length;
    return count > 1 ? Object.fromEntries(blanks) : {};
  }

  #save() {
    this.app.save();
    if (this.app.lagging) this.note("The store is saved.");
  }

  async #restart(meanwhile = () => {}) {
    const { mac, args } = this.app;
    if (this.#server) this.note("A new server starts.");
    await this.#server?.close();
    meanwhile();
    this.#isDead = false;
    this.shown.clear();
    const unlessDead = (launch) => (...given) => this.#isDead ? Promise.resolve(KILLED) : launch(...given);
    this.#server = await connect(args, {
      osascript: new Osascript(unlessDead(mac.launch), UNPACED),
      ...mac.shortcuts && { launchShortcuts: unlessDead(mac.shortcuts.launch) },
      now: () => Temporal.Instant.fromEpochMilliseconds(this.now()).toZonedDateTimeISO("Europe/Berlin"),
    });
  }

  async [Symbol.asyncDispose]() {
    await this.#server?.close();
    this.app.mac[Symbol.dispose]();
  }
}

function copy(from, to) {
  rmSync(to, { recursive: true, force: true });
  if (existsSync(from)) cpSync(from, to, { recursive: true });
}
