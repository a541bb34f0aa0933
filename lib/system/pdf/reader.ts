import { clearTimeout, setTimeout } from "node:timers";
import * as z from "zod";
import { killChild, startProgram } from "../process.ts";
import { type Job, PDF_PROBLEMS, READ_PDF, type Report } from "./protocol.ts";

const IDLE_MS = 5_000;

const report: z.ZodType<Report> = z.object({
  pages: z.number().optional(),
  text: z.string().optional(),
  complete: z.number().optional(),
  problem: z.enum(PDF_PROBLEMS).optional(),
  done: z.literal(true).optional(),
});

export interface Reading {
  reports: Report[];
  end: "done" | "stopped" | "time" | "memory" | "failure";
}

interface Limits {
  limitMs: number;
  /** It is stopped when a page takes longer. */
  stallMs?: number;
  stop: AbortSignal;
}

/** Has one file at a time read by a process without permissions, which lasts until it is idle or a file ends it. */
export class Reader {
  #child?: Child;
  #idle?: ReturnType<typeof setTimeout>;

  async read(path: string, job: Job, limits: Limits): Promise<Reading> {
    const [file, started] = [await Deno.open(path), performance.now()];
    clearTimeout(this.#idle);
    const isUsed = this.#child !== undefined;
    const reading = await (this.#child ??= new Child()).read(file.readable, job, limits);
    if (reading.end === "done") this.#idle = setTimeout(() => this.#end(), IDLE_MS).unref();
    else await this.#end();
    // What earlier files left in the process is not held against this one.
    if (!isUsed || (reading.end !== "memory" && reading.end !== "failure")) return reading;
    return this.read(path, job, { ...limits, limitMs: limits.limitMs - (performance.now() - started) });
  }

  async #end(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    await child?.end();
  }
}

class Child {
  readonly #process = startProgram(Deno.execPath(), [...ownProgram(), READ_PDF], {
    DENO_NO_UPDATE_CHECK: "1",
  });
  readonly #stdin = this.#process.stdin.getWriter();
  readonly #lines = linesOf(this.#process.stdout);
  readonly #stderr = this.#process.stderr.text().catch(() => "");

  async read(
    file: ReadableStream<Uint8Array>,
    job: Job,
    { limitMs, stallMs, stop }: Limits,
  ): Promise<Reading> {
    const reports: Report[] = [];
    let cause: Reading["end"] | undefined;
    const kill = (why: Reading["end"]): void => {
      cause ??= why;
      killChild(this.#process);
    };
    const onStop = (): void => kill("stopped");
    const limit = setTimeout(() => kill("time"), limitMs);
    let stall: ReturnType<typeof setTimeout> | undefined;
    stop.addEventListener("abort", onStop);
    if (stop.aborted) onStop();
    this.#send(job, file).catch(() => killChild(this.#process));
    try {
      for (let line; !(line = await this.#lines.next()).done;) {
        reports.push(report.parse(JSON.parse(line.value)));
        if (reports.at(-1)?.done && !cause) return { reports, end: "done" };
        clearTimeout(stall);
        if (stallMs) stall = setTimeout(onStop, stallMs);
      }
    } catch {
      kill("failure");
    } finally {
      clearTimeout(limit);
      clearTimeout(stall);
      stop.removeEventListener("abort", onStop);
    }
    return {
      reports,
      end: cause ?? (/out of memory|invalid size/i.test(await this.#stderr) ? "memory" : "failure"),
    };
  }

  async end(): Promise<void> {
    killChild(this.#process);
    await Promise.allSettled([this.#process.status, this.#stdin.abort(), this.#lines.return(undefined)]);
  }

  async #send(job: Job, file: ReadableStream<Uint8Array>): Promise<void> {
    const frame = async (bytes: Uint8Array): Promise<void> => {
      await this.#stdin.write(new Uint8Array(Uint32Array.of(bytes.length).buffer));
      if (bytes.length > 0) await this.#stdin.write(bytes);
    };
    await file.pipeTo(
      new WritableStream({
        start: () => frame(new TextEncoder().encode(job)),
        write: frame,
        close: () => frame(new Uint8Array()),
      }),
    );
  }
}

/** What follows the last line break was cut off by a kill, and is left out. */
async function* linesOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<string> {
  let open = "";
  for await (const chunk of stream.pipeThrough(new TextDecoderStream())) {
    const [rest, ...starts] = chunk.split("\n");
    open += rest;
    for (const start of starts) {
      yield open;
      open = start;
    }
  }
}

/** The arguments that make Deno run this program again, with no permission at all. */
function ownProgram(): string[] {
  if (Deno.build.standalone) return [];
  const entry = import.meta.url.endsWith(".ts")
    ? [new URL("../../../main.ts", import.meta.url).href]
    : ["--no-config", import.meta.url];
  return ["run", "--no-prompt", "--deny-import", "--cached-only", ...entry];
}
