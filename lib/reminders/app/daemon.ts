import { type Call, notStarted } from "../../common/call.ts";
import { clock } from "../../common/clock.ts";
import { messageOf, outcomeUnknown, ToolError } from "../../common/errors.ts";
import { Queue } from "../../common/queue.ts";
import { Broken, Connection } from "./connection.ts";
import { explain } from "./failures.ts";
import type { DaemonReply, Outcome, ReadRequest, WriteRequest } from "./protocol.ts";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5_000;
// Leaves the request itself time to run once the prompt is answered.
const SHARE_FOR_PROMPT = 0.7;
const NOT_DISCLAIMED = { APPLE_NOTES_REMINDERS_MCP_DISCLAIM: "0" };

type Request = ReadRequest | WriteRequest;
type Environment = Record<string, string>;
type OnBreak = (cause: string) => Error;

/** The EventKit daemon: started on first use, and again after a fault, with a growing pause. */
export class Daemon {
  readonly #queue = new Queue();
  #connection?: Connection;
  #faultsInARow = 0;
  #startNotBefore = 0;
  #isClosed = false;

  constructor(private readonly executable: (call: Call) => Promise<string>) {}

  read(request: ReadRequest, call: Call): Promise<Outcome> {
    return this.#ask(request, call, (cause) =>
      new ToolError(
        "unavailable",
        `The Reminders daemon ${cause}. The next call starts it again; if this goes on, run doctor.`,
      ));
  }

  /** Sent once, whatever happens. */
  write(request: WriteRequest, call: Call): Promise<Outcome> {
    return this.#ask(
      request,
      call,
      (cause) =>
        ("edits" in request || request.op.endsWith("Section")) && this.#connection?.endedBeforeSaving
          ? new ToolError(
            "unavailable",
            `The Reminders daemon ${cause} in ReminderKit, before it saved. ` +
              "If this goes on, do it in Reminders instead.",
          )
          : outcomeUnknown("Reminders", `The Reminders daemon ${cause}.`),
    );
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#connection?.close();
  }

  #ask(request: Request, call: Call, broken: OnBreak): Promise<Outcome> {
    return this.#queue.run(call, async () => {
      let reply = await this.#exchange(request, call, broken);
      if ("error" in reply && reply.error.unprompted) {
        // macOS may show no prompt for a daemon that is signed ad hoc, but will for the app that started it.
        await this.#connection?.close();
        reply = await this.#exchange(request, call, broken, NOT_DISCLAIMED);
      }
      if ("result" in reply) return reply.result;
      const error = explain(reply.error);
      // A daemon without access is of no use, and a new one asks afresh.
      if (error.code === "permission_denied") await this.#connection?.close();
      const { index } = reply.error;
      const isBatch = index !== undefined && "changes" in request && request.changes.length > 1;
      throw isBatch ? new ToolError(error.code, `items[${index}]: ${error.message}`) : error;
    });
  }

  async #exchange(request: Request, call: Call, broken: OnBreak, env?: Environment): Promise<DaemonReply> {
    const connection = await this.#connect(call, env);
    const workMs = Math.floor(call.msUntilStopping());
    const accessWaitMs = Math.floor(workMs * SHARE_FOR_PROMPT);
    const message = { ...request, zone: call.now.timeZoneId, accessWaitMs, workMs };
    const reply = await connection.ask(message, call.expired).catch(async (error) => {
      await connection.close();
      const pause = Math.min(FIRST_PAUSE_MS * 2 ** this.#faultsInARow++, LONGEST_PAUSE_MS);
      this.#startNotBefore = performance.now() + pause;
      throw error instanceof Broken ? broken(error.message) : error;
    });
    this.#faultsInARow = 0;
    return reply;
  }

  async #connect(call: Call, env?: Environment): Promise<Connection> {
    if (this.#connection?.isOpen) return this.#connection;
    await this.#connection?.close();
    await clock.wait(this.#startNotBefore - performance.now(), call.stopping);
    const path = await this.executable(call);
    if (this.#isClosed || call.stopping.aborted) throw notStarted();
    try {
      return this.#connection = new Connection(path, env);
    } catch (error) {
      throw new ToolError(
        "unavailable",
        `The Reminders daemon at ${path} cannot be started (${messageOf(error)}). ` +
          "Check that it exists and is executable, or leave out --reminders-daemon.",
      );
    }
  }
}
