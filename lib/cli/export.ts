import process from "node:process";
import { startCall } from "../common/call.ts";
import { counted, messageOf } from "../common/errors.ts";
import { Destination } from "../notes/export/destination.ts";
import { type Exported, exportNotes } from "../notes/export/export.ts";
import type { App } from "./app.ts";

// The longest that a timer can wait: 24 days.
const NO_LIMIT_MS = 2 ** 31 - 1;
const CLEAR_LINE = "\r\x1b[K";

/** Runs `export DIR` and returns its exit code. The process may end as soon as `interrupted` aborts. */
export async function runExport(app: App, dir: string, interrupted: AbortSignal): Promise<number> {
  const destination = new Destination(dir);
  const giveUp = (why: string): void => {
    showStatus("");
    console.error(printable(`${why} ${destination.discard()}`));
  };
  const stop = (): void => giveUp("The export was stopped.");
  interrupted.addEventListener("abort", stop);
  using call = startCall({
    tool: "export",
    now: app.toolbox.now(),
    limitMs: NO_LIMIT_MS,
    cancelled: interrupted,
    progress: (done, total) => showStatus(`Exporting: ${done} of ${counted(total, "note")}`),
  });
  try {
    const exported = await app.readNotes(call, (context) => exportNotes(context, destination));
    showStatus("");
    console.log(summaryOf(exported, dir).map(printable).join("\n"));
    return 0;
  } catch (error) {
    if (!interrupted.aborted) giveUp(messageOf(error));
    return 1;
  } finally {
    interrupted.removeEventListener("abort", stop);
  }
}

function summaryOf({ notes, attachedFiles, gaps, warnings }: Exported, dir: string): string[] {
  const incomplete = new Set(gaps.map(({ path }) => path)).size;
  return [
    `Exported ${counted(notes, "note")} and ${counted(attachedFiles, "attached file")} to ${dir}.`,
    ...warnings,
    ...incomplete > 0 ? [`Something is missing from ${counted(incomplete, "note")}:`] : [],
    ...gaps.map(({ path, gap }) => `  ${path}: ${gap}`),
  ];
}

function showStatus(text: string): void {
  if (Deno.stderr.isTerminal()) process.stderr.write(CLEAR_LINE + text);
}

/** An attachment's name must not steer the terminal. */
function printable(line: string): string {
  return line.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ");
}
