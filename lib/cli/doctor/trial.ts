import * as z from "zod";
import type { Check } from "../../common/check.ts";
import { clock } from "../../common/clock.ts";
import { messageOf } from "../../common/errors.ts";
import { dispatch, type Toolbox } from "../../mcp/dispatch.ts";

const STORE_LAG_MS = 90_000;
const failure = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

/** Calls a tool as a client would, and throws on an error reply. */
export type CallTool = <T>(tool: string, args: object, reply: z.ZodType<T>) => Promise<T>;

export function caller(toolbox: Toolbox): CallTool {
  return async (tool, args, reply) => {
    const { text, isError } = await dispatch(toolbox, tool, args);
    if (!isError) return reply.parse(JSON.parse(text));
    const { code, message } = failure.parse(JSON.parse(text)).error;
    throw new Error(`${code}: ${message}`);
  };
}

/** A run of writes, each reported as it passes or fails. */
export class Trial {
  passed = 0;
  failed = 0;

  constructor(readonly call: CallTool) {}

  /** The result of `work`, or nothing if it failed. */
  async step<T>(name: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      const result = await work();
      this.passed++;
      printCheck({ name, ok: true });
      return result;
    } catch (error) {
      this.failed++;
      printCheck({ name, ok: false, fix: messageOf(error) });
      return undefined;
    }
  }
}

export function printCheck({ name, ok, detail, fix }: Check): void {
  console.log(`${ok ? "ok  " : "FAIL"}  ${name.padEnd(30)}  ${detail ?? ""}`.trimEnd());
  if (fix) console.log(`      ${fix}`);
}

export function expectEqual(actual: unknown, expected: unknown): void {
  const [found, wanted] = [actual, expected].map((value) => JSON.stringify(value));
  if (found !== wanted) throw new Error(`Expected ${wanted}, but read back ${found}.`);
}

/** Looks again and again, ever less often, until `problem` finds none or the time is up. Returns the last problem. */
export async function poll<T>(
  ms: number,
  problem: () => Promise<T | undefined>,
  interrupted?: AbortSignal,
): Promise<T | undefined> {
  const startedAt = performance.now();
  while (true) {
    const found = await problem();
    const elapsed = performance.now() - startedAt;
    if (found === undefined || elapsed >= ms) return found;
    await clock.wait(Math.min(100 + elapsed / 2, 10_000, ms - elapsed), interrupted);
    interrupted?.throwIfAborted();
  }
}

/** Repeats a read until it passes, since Apple's stores are saved late. */
export async function eventually(read: () => Promise<void>): Promise<void> {
  const problem = await poll(STORE_LAG_MS, () => read().then(() => undefined, messageOf));
  if (problem !== undefined) {
    throw new Error(`${problem} The app may not have saved yet: quit it, open it, and try again.`);
  }
}
