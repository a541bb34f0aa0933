import { ABOUT, unlisted } from "./specifier.ts";

// These only build a specifier or a draft, or look at the list of processes; no event is sent.
const LOCAL_CALLS = /^(running|byId|byName|whose|at|[A-Z]\w*)$/;
const VERBS = { push: "make", move: "move", delete: "delete" };
const BUNDLES = { "com.apple.Notes": "Notes", "com.apple.reminders": "Reminders" };

/** One run of osascript, as the Mac sees it: it answers guest.js, and hands each Apple event to `send`. */
export class Run {
  /** Once the run is over, one of: `{stdout}`, `{failure}`, `{violation}`, `{crash}`, `{hang}`, `{timeOut}`. */
  ending;
  stderr = "";
  /** Time that the app has taken. The script's clock includes it at once; the caller waits for it at the end. */
  waitedMs = 0;
  commands = [];
  #handles = [];

  /** `open(name)` gives an application; `send(run, command, effect)` carries out a command. */
  constructor(public source, private open, private send) {}

  answer(line) {
    let reply = { error: { message: "The run has ended." } };
    try {
      if (!this.ending) reply = { value: this.#perform(JSON.parse(line)) };
    } catch (error) {
      if (error.errorNumber) reply = { error: { message: error.message, errorNumber: error.errorNumber } };
      else this.ending ??= { violation: error };
    }
    return JSON.stringify({ ...reply, now: Date.now() + this.waitedMs })
      .replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
  }

  /** The command that answering this line would send, if any. */
  commandIn(line) {
    if (this.ending) return undefined;
    const { op, handle, key, args = [] } = JSON.parse(line);
    if (handle === undefined || op === "get") return undefined;
    return commandOf(op, this.#handles[handle], key, args.map((arg) => this.#decode(arg)));
  }

  #perform({ op, handle, key, args: encoded = [] }) {
    const args = encoded.map((arg) => this.#decode(arg));
    const [first, second] = args;
    if (op === "source") return this.source;
    if (op === "application") return this.#encode(this.open(first), { app: BUNDLES[first] ?? first });
    if (handle !== undefined) return this.#use(op, this.#handles[handle], key, args);
    if (op === "delay") this.waitedMs += first * 1000;
    if (op === "log") this.stderr += `${first}\n`;
    if (op === "result") this.ending = { stdout: first };
    if (op === "failure") this.ending = { failure: `execution error: Error: ${first} (${second})\n` };
  }

  #use(op, used, key, args) {
    const { value, owner, member, app } = used;
    if (op === "get") {
      return this.#encode(value[key] ?? unlisted(`${member}.${key}`), { app, owner: value, member: key });
    }
    const command = commandOf(op, used, key, args);
    if (op === "set") return void this.send(this, command, () => value[key] = args[0]);
    const effect = () => Reflect.apply(value, owner, args);
    return this.#encode(command ? this.send(this, command, effect) : effect(), { app });
  }

  #encode(value, origin) {
    if (Array.isArray(value)) return value.map((part) => this.#encode(part, { app: origin.app }));
    if (value instanceof Date) return { date: value.getTime() };
    if (Object(value) !== value) return value;
    return { handle: this.#handles.push({ ...origin, value }) - 1 };
  }

  #decode(value) {
    if (Array.isArray(value)) return value.map((part) => this.#decode(part));
    if (Object(value) !== value) return value;
    if ("date" in value) return new Date(value.date);
    if ("handle" in value) return this.#handles[value.handle].value;
    return Object.fromEntries(value.record.map(([key, part]) => [key, this.#decode(part)]));
  }
}

function commandOf(op, { value, owner, member, app }, key, [first]) {
  const command = (name, subject, changes) => ({ app, name, target: subject?.[ABOUT]?.id, changes });
  if (op === "set") return command(`set ${key}`, value, true);
  if (LOCAL_CALLS.test(member ?? "")) return undefined;
  const verb = VERBS[member];
  return verb
    ? command(`${verb} ${first?.[ABOUT]?.kind}`, verb === "make" ? owner : first, true)
    : { ...command(`get ${member}`, owner, false), ...owner?.[ABOUT]?.isColumn && { column: true } };
}
