import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "./errors.ts";

/** What one tool call knows of its caller and of the time. */
export interface Call {
  /** The name of the tool or command. */
  tool: string;
  /** When the call began, in the user's time zone. */
  now: Temporal.ZonedDateTime;
  /** Aborts when the client cancels. */
  cancelled: AbortSignal;
  /** Aborts when the work must end, a little before the answer is due. */
  expired: AbortSignal;
  /** Aborts when no new step should start: the call is cancelled, or too little time is left. */
  stopping: AbortSignal;
  /** Milliseconds until `stopping` aborts for lack of time. */
  msUntilStopping(): number;
  progress(done: number, total: number): void;
  /** For each bulk write that this server has previewed, the ids that it reached. */
  previews: Map<string, ReadonlySet<string>>;
  /** Disposes of `resource` when the call has been answered. */
  keep<T extends Disposable>(resource: T): T;
}

export interface CallSettings {
  tool?: string;
  now: Temporal.ZonedDateTime;
  limitMs: number;
  cancelled?: AbortSignal;
  progress?: Call["progress"];
  previews?: Call["previews"];
}

const STOPPING_AT = 0.75;
const EXPIRED_AT = 0.9;

export function startCall(
  { tool = "", now, limitMs, cancelled, progress, previews = new Map() }: CallSettings,
): Call & Disposable {
  const stopsAt = performance.now() + limitMs * STOPPING_AT;
  const late = new AbortController();
  const expired = new AbortController();
  const resources = new DisposableStack();
  resources.adopt(setTimeout(() => late.abort(), limitMs * STOPPING_AT), clearTimeout);
  resources.adopt(setTimeout(() => expired.abort(), limitMs * EXPIRED_AT), clearTimeout);
  cancelled ??= new AbortController().signal;
  return {
    tool,
    now,
    cancelled,
    expired: expired.signal,
    stopping: AbortSignal.any([cancelled, late.signal]),
    msUntilStopping: () => Math.max(0, stopsAt - performance.now()),
    previews,
    progress: progress ?? (() => {}),
    keep(resource) {
      if (!resources.disposed) return resources.use(resource);
      resource[Symbol.dispose]();
      throw notStarted();
    },
    [Symbol.dispose]: () => resources.dispose(),
  };
}

/** Lets pings and cancellations in during long work, and ends that work if the call is over. */
export async function pause(
  call: Call,
  whyStopped = "The request was cancelled or ran out of time. Try again, or ask for less.",
): Promise<void> {
  // After `setImmediate`, Deno can leave waiting input unread for many turns.
  await sleep(0);
  if (call.cancelled.aborted || call.expired.aborted) throw new ToolError("unavailable", whyStopped);
}

/** The answer for a step that was cancelled, or ran out of time, before it began. */
export function notStarted(): ToolError {
  return new ToolError(
    "unavailable",
    "The request was cancelled or ran out of time while it waited its turn, so it was not started. Try again.",
  );
}
