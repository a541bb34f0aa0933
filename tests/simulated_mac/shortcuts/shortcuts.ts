/**
 * Shortcuts on a simulated Mac: `mac.shortcuts`. It signs, imports and interprets real workflow files.
 *
 *   using mac = createMac({ shortcuts: { macOS: 26, setUp: true } });     // see options.ts
 *   mac.shortcuts.fault({ operation: "append", silent: true, late: "write" });
 *   mac.shortcuts.landLateWrites();
 */
import { once } from "node:events";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { parse } from "plist";
import { clock } from "../../../lib/common/clock.ts";
import { withDefaults } from "../with_defaults.ts";
import { demand, Violation } from "./forms.ts";
import { Interpreter, RunFailure } from "./interpreter.ts";
import { NotesActions } from "./notes_actions.ts";
import { FAULT, OPTIONS, readingsOf } from "./options.ts";
import { Programs } from "./programs.ts";
import { Search } from "./search.ts";
import { readWorkflow } from "./workflow.ts";

const SIGNATURE = "AEA1";
const HANG = Symbol("hang");
const TIME_OUT = Symbol("time out");
const FOREVER_MS = 2 ** 31 - 1;
const UNALLOWED = {
  hang: { hang: true, late: "run" },
  timeOut: { timeOut: true, late: "run" },
  early: { silent: true, late: "run" },
  silent: { silent: true },
  deny: { error: "This shortcut can't access Notes" },
};
const SIGN_OPTIONS = {
  mode: { type: "string", short: "m", default: "people-who-know-me" },
  input: { type: "string", short: "i" },
  output: { type: "string", short: "o" },
};
const RUN_OPTIONS = { "input-path": { type: "string", short: "i", multiple: true, default: [] } };

const printed = (stdout = "") => ({ success: true, stdout, stderr: "" });
const failed = (message) => ({ success: false, stdout: "", stderr: `Error: ${message}\n` });

export class Shortcuts {
  /** Each `{name, id, steps, allowed}`; `allowed` is a set of "find" and "write". */
  installed = [];
  /** Each run: `{request, inputs (paths), writes, answer, inForeground}`. A write is `{action, note (an id)}`, once it has landed. */
  runs = [];
  /** The mode of each attempt to sign. */
  signings = [];
  #offered = [];
  #faults = [];
  #late = [];

  /** `mac` is `{app, home, relay, violations, afterWrite, closed}`. `signedIn`, `addsShortcut` and `consent` can be set. */
  constructor(private mac, given) {
    const { readings, ...options } = withDefaults(OPTIONS, given);
    Object.assign(this, options, { readings: readingsOf(readings) });
    this.search = new Search(mac.app, this);
    this.programs = new Programs(mac.home, mac.relay);
    this.path = this.programs.path;
    this.programs.describe(this);
  }

  /** Stands in for the product's `runProgram`, and starts no process. */
  launch = async (program, args, { kill } = {}) => {
    const ended = AbortSignal.any([this.mac.closed, ...kill ? [kill] : []]);
    const exit = ended.aborted ? HANG : this.#caught(() => this.#command(basename(program), args));
    if (typeof exit !== "symbol") return exit;
    if (exit === TIME_OUT) await clock.wait(FOREVER_MS, ended);
    else if (!ended.aborted) await once(ended, "abort");
    return { success: false, stdout: "", stderr: "" };
  };

  /** Sets a fault, and returns the function that lifts it. */
  fault(spec) {
    const fault = withDefaults(FAULT, spec);
    this.#faults.push(fault);
    return () => void (fault.times = 0);
  }

  clearFaults = () => void this.#faults.splice(0);
  writes = () => this.runs.flatMap(({ writes }) => writes);
  landLateWrites = () => this.#late.splice(0).forEach((land) => this.#caught(land));
  /** Find Notes misses this note until `catchUp()`, which also ends any `searchLag` so far. */
  miss = (ref) => this.search.miss(this.mac.app.library.note(ref));
  catchUp = () => this.search.catchUp();

  // What the user does.

  clickAdd = () => this.#offered.splice(0).forEach(({ name, steps }) => this.add(name, steps));
  addAgain = () => this.add(this.installed[0].name, this.installed[0].steps);

  add(name, steps) {
    const copy = { name, id: this.mac.app.library.newUuid(), steps, allowed: new Set() };
    this.installed.push(copy);
    this.programs.describe(this);
    return copy;
  }

  /** Deletes the oldest copy. */
  remove() {
    this.installed.shift();
    this.programs.describe(this);
  }

  allow() {
    for (const copy of this.installed) copy.allowed = new Set(["find", "write"]);
    this.landLateWrites();
  }

  withdrawConsent(consent) {
    for (const copy of this.installed) copy.allowed.clear();
    this.consent = consent;
  }

  upgrade(macOS) {
    this.macOS = macOS;
    this.programs.describe(this);
  }

  #caught(work) {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof RunFailure)) this.mac.violations.push(error);
      return failed(error.message);
    }
  }

  #command(program, args) {
    const line = [program, ...args].join(" ");
    if (Object.hasOwn(this.programs.answers, line)) return printed(this.programs.answers[line]);
    if (program === "open" && args.length === 1) return endingOf(this.#strike("open")) ?? this.#open(args[0]);
    const [verb, ...rest] = program === "shortcuts" ? args : [];
    if (verb === "sign") return this.#sign(parseArgs({ args: rest, options: SIGN_OPTIONS }).values);
    if (verb !== "run") throw new Violation(`${line} is not known to work`);
    const { values, positionals } = parseArgs({ args: rest, options: RUN_OPTIONS, allowPositionals: true });
    demand(positionals.length === 1, "shortcuts run takes one name or UUID");
    const paths = values["input-path"];
    const inputs = paths.map((path) => ({ name: basename(path), bytes: Deno.readFileSync(path) }));
    return this.#run(positionals[0], inputs, { inputs: paths });
  }

  /** Signing checks no action. */
  #sign({ mode, input, output }) {
    demand(["anyone", "people-who-know-me"].includes(mode), `There is no mode ${mode}`);
    this.signings.push(mode);
    if (!input.endsWith(".shortcut")) return failed("The file isn't in the correct format.");
    if (!this.signedIn) return failed("In order to do this, you must be signed into iCloud.");
    const fault = this.#strike("sign");
    const ending = endingOf(fault);
    if (!ending || fault.after) Deno.writeTextFileSync(output, SIGNATURE + Deno.readTextFileSync(input));
    return ending ?? printed();
  }

  /** `open` does not wait for the run, and says nothing of it. */
  #runInForeground(url) {
    demand(url.host === "run-shortcut" && !url.search.includes("+"), `${url} is not known to work`);
    const { name, input, text } = Object.fromEntries(url.searchParams);
    demand(input === "text" && text, "Without an input, a run stops before it reaches Notes");
    demand(JSON.parse(text).operation !== "attach", "No file can go with a URL");
    const inputs = [{ name: "Text.txt", bytes: new TextEncoder().encode(text), isText: true }];
    this.#caught(() => this.#run(name, inputs, { inputs: [], inForeground: true }));
    return printed();
  }

  #open(path) {
    if (path.startsWith("shortcuts://")) return this.#runInForeground(new URL(path));
    const text = Deno.readTextFileSync(path);
    demand(path.endsWith(".shortcut") && text.startsWith(SIGNATURE), "Only a signed .shortcut is imported");
    const steps = readWorkflow(parse(text.slice(SIGNATURE.length)), this.macOS);
    this.#offered.push({ name: basename(path, ".shortcut"), steps });
    if (this.addsShortcut) this.clickAdd();
    return printed();
  }

  #run(wanted, inputs, about) {
    const request = inputs[0] && JSON.parse(new TextDecoder().decode(inputs[0].bytes));
    const run = { request, ...about, writes: [] };
    this.runs.push(run);
    const struck = this.#strike("run", request?.operation);
    const [copy, twin] = this.installed.filter(({ name, id }) => [name, id].includes(wanted));
    if (!copy || twin) return failed("The operation couldn’t be completed. Couldn’t find shortcut");
    const prompts = request?.operation === "find" ? ["find"] : ["find", "write"];
    const unanswered = prompts.map((prompt) => this.#ask(copy, prompt, run)).find(Boolean);
    const fault = unanswered ?? struck;
    const ending = endingOf(fault);

    let writesLeft = !ending || fault.late || fault.after === true ? Infinity : Number(fault.after ?? 0);
    const write = (what, effect) => {
      if (fault.ignore || writesLeft-- <= 0) return;
      const land = () => {
        effect();
        run.writes.push(what);
        this.mac.afterWrite(what.note ?? this.mac.app.library.notes.at(-1).id);
      };
      if (fault.late === "write") this.#late.push(land);
      else land();
    };
    const notes = new NotesActions(this.mac.app, this.search, this.readings, write);
    const interpret = () => run.answer = new Interpreter(notes, inputs, this).run(copy.steps);
    if (fault.late === "run") this.#late.push(interpret);
    else interpret();
    return ending ?? printed(run.answer);
  }

  /** What the run does for want of this consent, if it lacks it. */
  #ask({ allowed }, prompt, { inForeground }) {
    const consent = prompt === "find" ? this.consent : this.writeConsent;
    const isAsked = inForeground && this.readsText && consent !== "deny";
    if (consent === "allow" || isAsked && this.allowsInForeground) allowed.add(prompt);
    return allowed.has(prompt) ? undefined : UNALLOWED[consent];
  }

  #strike(on, operation?) {
    const fault = this.#faults.find((fault) =>
      fault.on === on && (!fault.operation || fault.operation === operation) && fault.skip-- <= 0 &&
      fault.times-- > 0
    );
    fault?.meanwhile?.();
    return fault ?? {};
  }
}

function endingOf({ hang, timeOut, error, silent }) {
  if (timeOut) return TIME_OUT;
  return hang ? HANG : error ? failed(error) : silent ? printed() : undefined;
}
