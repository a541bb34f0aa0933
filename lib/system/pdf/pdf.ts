import { z } from "zod";
import { type Call, notStarted } from "../../common/call.ts";
import { Queue } from "../../common/queue.ts";
import { runProgram } from "../process.ts";
import { PDF_LIMITS, PDF_PROBLEMS, type PdfProblem, READ_PDF, type Report } from "./protocol.ts";

export interface PdfText {
  /** What could be read, with a blank line between pages. */
  text: string;
  pages?: number;
  /** The pages that may say more than was read, each run of them by its first and last. */
  unread: [number, number][];
  /** Why, unless they are just scans. */
  problem?: PdfProblem;
}

const KEPT_FILES = 3;
const KEPT_MS = 5 * 60_000;

const report: z.ZodType<Report> = z.object({
  pages: z.number().optional(),
  text: z.string().optional(),
  complete: z.number().optional(),
  problem: z.enum(PDF_PROBLEMS).optional(),
});
// One at a time, so that the memory limit holds for all calls together.
const queue = new Queue();
const recent = new Map<string, PdfText>();

/** Reads a PDF in a process of its own. The last few stay in memory a while, for their next page. */
export async function readPdf(path: string, call: Call): Promise<PdfText> {
  const { size, mtime, ctime } = await Deno.stat(path);
  const key = JSON.stringify([path, size, mtime, ctime]);
  return recent.get(key) ?? await queue.run(call, async () => recent.get(key) ?? await read(path, key, call));
}

async function read(path: string, key: string, call: Call): Promise<PdfText> {
  const fullMs = PDF_LIMITS.seconds * 1_000;
  const limitMs = Math.min(fullMs, call.msUntilStopping());
  const { success, stdout, stderr } = await runProgram(
    Deno.execPath(),
    [...ownProgram(), READ_PDF, String(limitMs)],
    {
      stdin: (await Deno.open(path)).readable,
      env: { DENO_NO_UPDATE_CHECK: "1" },
      kill: AbortSignal.any([call.cancelled, call.expired]),
    },
  );
  if (call.cancelled.aborted) throw notStarted();
  // What follows the last line break was cut off by a kill.
  const reports = stdout.split("\n").slice(0, -1).map((line) => report.parse(JSON.parse(line)));
  const problem = success ? reports.findLast(({ problem }) => problem)?.problem : causeOfDeath(stderr, call);
  const text = reports.map(({ text }) => text).filter(Boolean).join("\n\n").toWellFormed();
  const pdf = { text, pages: reports[0]?.pages, unread: unreadPages(reports), problem };
  const mayGoBetter = problem === "failure" || (problem === "time" && limitMs < fullMs);
  if (!mayGoBetter) keep(key, pdf);
  return pdf;
}

function unreadPages(reports: Report[]): [number, number][] {
  const complete = reports.flatMap(({ complete }) => complete ?? []).sort((a, b) => a - b);
  return [...complete, (reports[0]?.pages ?? 0) + 1]
    .map((next, index): [number, number] => [(complete[index - 1] ?? 0) + 1, next - 1])
    .filter(([first, last]) => first <= last);
}

function causeOfDeath(stderr: string, call: Call): PdfProblem {
  if (/out of memory|invalid size/i.test(stderr)) return "memory";
  return call.expired.aborted || stderr.includes("out of time") ? "time" : "failure";
}

function keep(key: string, pdf: PdfText): void {
  recent.set(key, pdf);
  for (const old of [...recent.keys()].slice(0, -KEPT_FILES)) recent.delete(old);
  Deno.unrefTimer(setTimeout(() => recent.delete(key), KEPT_MS));
}

/** The arguments that make Deno run this program again, with no permission at all. */
function ownProgram(): string[] {
  if (Deno.build.standalone) return [];
  const entry = import.meta.url.endsWith(".ts")
    ? [new URL("../../../main.ts", import.meta.url).href]
    : ["--no-config", import.meta.url];
  return ["run", "--no-prompt", "--deny-import", "--cached-only", ...entry];
}
