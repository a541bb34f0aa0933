import * as z from "zod";
import type { Call } from "../common/call.ts";
import { outcomeUnknown, ToolError } from "../common/errors.ts";
import { Queue } from "../common/queue.ts";
import { type Pace, Pacer } from "./pacer.ts";
import { automationAdvice } from "./permissions.ts";
import { type Exit, explainMissing, runProgram } from "./process.ts";
import envelope from "./script_envelope.js" with { type: "text" };
import { SharedQueue } from "./shared_queue.ts";

const AUTOMATION_REFUSED = [-1743, -1744, -10004];
const TIMED_OUT = -1712;
const NOT_RUNNING = [-600, -609];

/** Over 40 runs in 10 s have broken Notes until it was restarted. */
export const SAFE_PACE: Pace = { runs: 30, perMs: 10_000 };

/** A fixed script that defines `handle(request, run)`, and answers `{op: "ping"}` with a harmless read. */
export interface Script {
  app: "Notes" | "Reminders";
  source: string;
  /** Its answer then does not show that the app may be controlled. */
  maySendNothing?: boolean;
}

/** Runs JavaScript for Automation, until it ends or `kill` aborts. */
export type Launch = (source: string, kill: AbortSignal) => Promise<Exit>;

export function launchProgram(path: string): Launch {
  const need = "This needs a Mac; elsewhere, Notes can only be read, with --notes-dir.";
  return (source, kill) =>
    runProgram(path, ["-l", "JavaScript", "-"], { stdin: source, kill }).catch(explainMissing(path, need));
}

const scriptReply = z.union([
  z.object({ errorNumber: z.number(), changed: z.boolean() }),
  z.object({ result: z.unknown() }),
]);

type Ending<T> = { result: T } | { errorNumber?: number; changed: boolean };

/** Runs scripts one at a time, and paced. With `program`, the scripts that other servers give to it count too. */
export class Osascript {
  readonly #queue = new Queue();
  readonly #pacers: Record<Script["app"], Pacer>;
  readonly #allowed = new Set<Script["app"]>();

  constructor(private readonly launch: Launch, pace: Pace = SAFE_PACE, program?: string) {
    const pacer = (name: string): Pacer =>
      new Pacer(pace, program ? new SharedQueue(program, name) : undefined);
    this.#pacers = { Notes: pacer("notes-scripts"), Reminders: pacer("reminders-scripts") };
  }

  /** Proves that the app answers. An unanswered permission prompt blocks this, and not a write. */
  async ping(script: Script, call: Call): Promise<void> {
    await this.read(script, { op: "ping" }, z.unknown(), call);
  }

  async read<T>(script: Script, request: object, result: z.ZodType<T>, call: Call): Promise<T> {
    const ending = await this.#run(
      script,
      request,
      result,
      call,
      AbortSignal.any([call.expired, call.cancelled]),
    );
    if ("result" in ending) return ending.result;
    throw this.#failure(script, ending.errorNumber);
  }

  /** Runs once, whatever happens. Cancelling does not kill it, so that its outcome stays known. */
  async write<T>(script: Script, request: object, result: z.ZodType<T>, call: Call): Promise<T> {
    if (!this.#allowed.has(script.app)) await this.ping(script, call);
    const ending = await this.#run(script, request, result, call, call.expired);
    if ("result" in ending) return ending.result;
    const { errorNumber, changed } = ending;
    if (!changed || isRefusal(errorNumber)) throw this.#failure(script, errorNumber);
    throw outcomeUnknown(script.app, whatHappened(script.app, errorNumber));
  }

  #run<T>(
    script: Script,
    request: object,
    result: z.ZodType<T>,
    call: Call,
    kill: AbortSignal,
  ): Promise<Ending<T>> {
    const inTurn = async (): Promise<Ending<T>> => {
      const message = asciiJson({ request, budgetMs: Math.floor(call.msUntilStopping()) });
      const source =
        `${envelope}\n${script.source}\nfunction run() { return respond(handle, ${message}); }\n`;
      const exit = await this.launch(source, kill);
      const ending = endingOf(exit, result, kill.aborted);
      if ("result" in ending && !script.maySendNothing) this.#allowed.add(script.app);
      return ending;
    };
    return this.#queue.run(call, () => this.#pacers[script.app].run(call, inTurn));
  }

  #failure({ app }: Script, errorNumber?: number): ToolError {
    if (isRefusal(errorNumber)) this.#allowed.delete(app);
    if (errorNumber === TIMED_OUT && !this.#allowed.has(app)) {
      return new ToolError(
        "permission_denied",
        `${app} did not answer, most likely because macOS is asking whether it may be controlled. ` +
          `Click Allow in that prompt. If there is none: ${automationAdvice(app)}`,
      );
    }
    return scriptFailure(app, errorNumber);
  }
}

/** The error for a step that failed and is known to have changed nothing. */
export function scriptFailure(app: string, errorNumber?: number): ToolError {
  if (isRefusal(errorNumber)) {
    return new ToolError("permission_denied", `macOS refused control of ${app}. ${automationAdvice(app)}`);
  }
  return new ToolError(
    "unavailable",
    `${whatHappened(app, errorNumber)} Open ${app} (quit it first if it is open), ` +
      "close any dialog that it shows, and try again.",
  );
}

function whatHappened(app: string, errorNumber?: number): string {
  if (errorNumber === undefined) return "osascript ended without an answer.";
  if (errorNumber === TIMED_OUT) return `${app} did not answer in time.`;
  if (NOT_RUNNING.includes(errorNumber)) return `${app} is not running, or has quit (error ${errorNumber}).`;
  return `${app} reported error ${errorNumber}.`;
}

function isRefusal(errorNumber?: number): boolean {
  return errorNumber !== undefined && AUTOMATION_REFUSED.includes(errorNumber);
}

function endingOf<T>({ stdout, stderr }: Exit, result: z.ZodType<T>, killed: boolean): Ending<T> {
  try {
    const reply = scriptReply.parse(JSON.parse(stdout));
    return "errorNumber" in reply ? reply : { result: result.parse(reply.result) };
  } catch {
    const printed = /\((-\d+)\)\s*$/.exec(stderr)?.[1];
    return { errorNumber: killed ? TIMED_OUT : printed ? Number(printed) : undefined, changed: true };
  }
}

/** ASCII leaves no doubt about encodings, and JSON leaves the user's text no way to become code. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value)
    .replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
