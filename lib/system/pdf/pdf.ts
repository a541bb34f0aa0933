import { type Call, notStarted } from "../../common/call.ts";
import { Queue } from "../../common/queue.ts";
import { type Job, PDF_LIMITS, type PdfProblem, type Report } from "./protocol.ts";
import { Reader, type Reading } from "./reader.ts";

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
const FULL_MS = PDF_LIMITS.seconds * 1_000;
// How long a call waits for a file that is being read in the background.
const GIVE_WAY_MS = 1_000;

// One at a time, so that the memory limit holds for all calls together.
const queue = new Queue();
const reader = new Reader();
const recent = new Map<string, PdfText>();
let inBackground: AbortController | undefined;

/** Differs once the file has been changed or replaced. */
export function fileVersion(path: string, { size, mtime, ctime, ino }: Deno.FileInfo): string {
  return [path, size, mtime?.getTime(), ctime?.getTime(), ino].join();
}

/** Reads a PDF in a separate process. The last few stay in memory a while, for their next page. */
export async function readPdf(path: string, call: Call): Promise<PdfText> {
  const key = fileVersion(path, await Deno.stat(path));
  const timer = setTimeout(() => inBackground?.abort(), GIVE_WAY_MS);
  try {
    return recent.get(key) ??
      await queue.run(call, async () => recent.get(key) ?? await read(path, key, call));
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The text of each page, or a text file's pieces. Nothing if it is to be tried again: it was stopped, gave way to a call, or spent
 * `stallMs` on one page.
 */
export function readInBackground(
  path: string,
  job: Job,
  stop: AbortSignal,
  stallMs?: number,
): Promise<{ pages: string[]; problem?: PdfProblem } | undefined> {
  return queue.run({ stopping: stop }, async () => {
    const { signal } = inBackground = new AbortController();
    const reading = await reader.read(path, job, {
      limitMs: FULL_MS,
      stallMs,
      stop: AbortSignal.any([stop, signal]),
    })
      .finally(() => inBackground = undefined);
    if (reading.end === "stopped") return undefined;
    return { pages: pagesIn(reading), problem: problemIn(reading) };
  });
}

async function read(path: string, key: string, call: Call): Promise<PdfText> {
  const limitMs = Math.min(FULL_MS, call.msUntilStopping());
  const reading = await reader.read(path, "pdf", { limitMs, stop: call.cancelled });
  if (reading.end === "stopped") throw notStarted();
  const [{ reports }, problem] = [reading, problemIn(reading)];
  const text = pagesIn(reading).filter(Boolean).join("\n\n");
  const pages = reports.find(({ pages }) => pages !== undefined)?.pages;
  const pdf = { text, pages, unread: unreadPages(reports, pages), problem };
  const mayGoBetter = problem === "failure" || (problem === "time" && limitMs < FULL_MS);
  if (!mayGoBetter) keep(key, pdf);
  return pdf;
}

function pagesIn({ reports }: Reading): string[] {
  return reports.flatMap(({ text }) => text?.toWellFormed() ?? []);
}

function problemIn({ reports, end }: Reading): PdfProblem | undefined {
  return end === "done" || end === "stopped" ? reports.findLast(({ problem }) => problem)?.problem : end;
}

function unreadPages(reports: Report[], pages = 0): [number, number][] {
  const complete = reports.flatMap(({ complete }) => complete ?? []).sort((a, b) => a - b);
  return [...complete, pages + 1]
    .map((next, index): [number, number] => [(complete[index - 1] ?? 0) + 1, next - 1])
    .filter(([first, last]) => first <= last);
}

function keep(key: string, pdf: PdfText): void {
  recent.set(key, pdf);
  for (const old of [...recent.keys()].slice(0, -KEPT_FILES)) recent.delete(old);
  Deno.unrefTimer(setTimeout(() => recent.delete(key), KEPT_MS));
}
