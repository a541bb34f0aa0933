import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { clock } from "../../../lib/common/clock.ts";
import { ENGINES } from "./engines.ts";
import { Interleaver } from "./interleaver.ts";
import { Run } from "./run.ts";
import { appleEventError } from "./specifier.ts";

const KILLED = { success: false, stdout: "", stderr: "" };
const BREAKS_AFTER = { runs: 40, inMs: 10_000 };
const JAMS_WITHIN_MS = 4_000;
// Published: a small script takes 125 ms or more, a loop over 347 notes 4.1 s, and 921 notes give their text in
// 97 ms and two short columns in 128 ms.
const COSTS_MS = { run: 125, event: 12, item: 0.06, character: 0.00012 };
const FOREVER_MS = 2 ** 31 - 1;

/** The stand-in osascript: it runs scripts, logs what they send, and lets the faults strike. */
export class Osascript {
  runs = [];
  violations = [];
  faults = [];
  msPerCommand = 0;
  #notesRunTimes = [];
  #notesIsBroken = false;
  /** By the note's id. */
  #shortcutWriteTimes = new Map();
  #jammed = new Set();
  #interleaver;
  #holds = [];

  /** `open(name)` gives an application. `startNotes` is told of each event, and `afterRun` of each script's end. */
  constructor(private options) {
    if (options.interleave !== undefined) this.#interleaver = new Interleaver(options.interleave);
  }

  async launch(source, kill) {
    if (kill.aborted) return KILLED;
    const { engine, open, afterRun } = this.options;
    const run = new Run(source, open, (...args) => this.#send(...args));
    if (this.options.measuredCosts) run.waitedMs += COSTS_MS.run;
    const logged = { source, commands: run.commands, waitedMs: 0 };
    this.runs.push(logged);
    try {
      const start = (pause) => ENGINES[engine](run, kill, pause);
      await (this.#interleaver?.include(() => start((line) => this.#pause(run, line, kill))) ?? start());
    } catch (error) {
      // guest.js cannot report the end of a run that has already ended.
      run.ending ??= { violation: error };
    }
    afterRun();
    logged.waitedMs = run.waitedMs;
    const { stdout = "", failure = "", violation, hang, timeOut, crash } = run.ending ?? { crash: true };
    if (violation) this.violations.push(violation);
    if (hang) await sleep(FOREVER_MS, undefined, { signal: kill }).catch(() => {});
    else await clock.wait(timeOut ? FOREVER_MS : run.waitedMs, kill);
    if (crash || kill.aborted) return KILLED;
    const complaint = violation ? `execution error: Error: ${violation.message} (-2700)\n` : failure;
    return { success: !complaint, stdout, stderr: run.stderr + complaint };
  }

  /** Holds the next script that is about to send this command. Resolves, once it has, to what lets it go on. */
  hold(on) {
    if (!this.#interleaver) throw new Error("Only a Mac with `interleave` can hold a script.");
    return new Promise((reached) => this.#holds.push({ on, reached }));
  }

  shortcutWrote(noteId) {
    if (this.options.jams) this.#shortcutWriteTimes.set(noteId, Date.now());
  }

  restartNotes() {
    this.#shortcutWriteTimes.clear();
    this.#jammed.clear();
    this.#notesRunTimes = [];
    this.#notesIsBroken = false;
  }

  async #pause(run, line, kill) {
    const command = run.commandIn(line);
    if (!command) return;
    const index = this.#holds.findIndex((hold) => matches(hold, command));
    const held = index >= 0 && !kill.aborted &&
      Promise.race([new Promise(this.#holds.splice(index, 1)[0].reached), once(kill, "abort")]);
    await this.#interleaver.turn(this.msPerCommand, held);
    if (kill.aborted) run.ending ??= { crash: true };
  }

  #send(run, command, effect) {
    const isNotes = command.app === "Notes";
    if (isNotes && !run.commands.some(({ app }) => app === "Notes")) this.#countNotesRun();
    run.commands.push(command);
    if (isNotes) this.options.startNotes?.();
    if (!this.#interleaver) run.waitedMs += this.msPerCommand;
    if (isNotes && this.#notesIsBroken) throw appleEventError(-10000);
    if (isNotes && command.changes) this.#jamIfTooSoon(run, command);
    const striking = this.faults.filter((fault) =>
      matches(fault, command) && fault.skip-- <= 0 && fault.times-- > 0
    );
    striking.filter(({ after }) => !after).forEach((fault) => strike(fault, run, command));
    const result = striking.some(({ ignore }) => ignore) ? undefined : effect();
    if (this.options.measuredCosts) run.waitedMs += costOf(result);
    striking.filter(({ after }) => after).forEach((fault) => strike(fault, run, command));
    return result;
  }

  #jamIfTooSoon(run, command) {
    if (this.#jammed.has(command.target)) throw appleEventError(-10000);
    const writtenAt = this.#shortcutWriteTimes.get(command.target) ?? -Infinity;
    if (Date.now() + run.waitedMs - writtenAt >= JAMS_WITHIN_MS) return;
    this.#jammed.add(command.target);
    strike({ timeOut: true }, run, command);
  }

  #countNotesRun() {
    const now = this.options.now();
    this.#notesRunTimes = [...this.#notesRunTimes.filter((time) => now - time < BREAKS_AFTER.inMs), now];
    if (this.options.rateLimit && this.#notesRunTimes.length > BREAKS_AFTER.runs) this.#notesIsBroken = true;
  }
}

function costOf(result) {
  const items = Array.isArray(result) ? result : [result];
  const characters = items.reduce((sum, item) => sum + (typeof item === "string" ? item.length : 0), 0);
  return COSTS_MS.event + items.length * COSTS_MS.item + characters * COSTS_MS.character;
}

function matches({ app, on, target, column }, command) {
  if (column && !command.column) return false;
  const named = on === "change" ? command.changes : !on || `${command.name} `.startsWith(`${on} `);
  return named && (!app || app === command.app) && (!target || target === command.target);
}

function strike({ meanwhile, error, hang, timeOut, crash }, run, command) {
  meanwhile?.(command);
  if (error) throw appleEventError(error);
  if (!hang && !timeOut && !crash) return;
  run.ending = { hang, timeOut, crash };
  throw new Error("The run has ended.");
}
