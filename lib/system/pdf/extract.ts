// What the process that reads a PDF does. It only parses: PDF.js runs a file's scripts in its viewer alone.
import { buffer } from "node:stream/consumers";
import type { PDFDocumentProxy } from "unpdf/pdfjs";
import { PDF_LIMITS, type Report } from "./protocol.ts";

// PDF.js reads on past damage, and tells of it only in its log.
const DAMAGE_LOGGED = /Indexing all PDF objects|Invalid stream|ignoring errors/;
// Such as a Japanese font that counts on the character maps of the viewer.
const FONT_LOGGED = /translateFont failed/;

/** What is read of a form's field, or of a text box that was put on the page. */
interface Annotation {
  subtype: string;
  hidden?: boolean;
  password?: boolean;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  contentsObj?: { str: string };
}

export async function printPdfText(limitMs: number): Promise<void> {
  await startWatchdog(limitMs);
  const { getDocument } = await import("unpdf/pdfjs");
  // A compiled binary starts with the server's permissions.
  for (const name of ["read", "write", "run", "env", "sys"] as const) Deno.permissions.revokeSync({ name });
  let [damaged, lacksFont] = [false, false];
  console.warn = (message: unknown): void => {
    damaged ||= DAMAGE_LOGGED.test(String(message));
    lacksFont ||= FONT_LOGGED.test(String(message));
  };
  // PDF.js leaves some rejections unhandled.
  addEventListener("unhandledrejection", (event) => event.preventDefault());
  try {
    const bytes = await buffer(Deno.stdin.readable);
    const data = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    const pdf = await getDocument({ data, useSystemFonts: true, useWasm: false }).promise;
    report({ pages: pdf.numPages });
    for (let page = 1, room: number = PDF_LIMITS.chars; page <= pdf.numPages; page++) {
      if (page > PDF_LIMITS.pages) return report({ problem: "length" });
      const text = await textOfPage(pdf, page).catch(() => undefined);
      damaged ||= text === undefined;
      report({ text: text?.slice(0, room) });
      if ((room -= text?.length ?? 0) < 0) return report({ problem: "length" });
    }
    if (damaged || lacksFont) report({ problem: damaged ? "damage" : "font" });
  } catch (error) {
    report({ problem: error instanceof Error && error.name === "PasswordException" ? "password" : "damage" });
  }
}

async function textOfPage(pdf: PDFDocumentProxy, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  const annotations: Annotation[] = await page.getAnnotations();
  page.cleanup();
  const printed = items.map((item) => "str" in item ? item.str + (item.hasEOL ? "\n" : "") : "").join("");
  return [printed.trim(), ...new Set(annotations.map(filledIn))].filter(Boolean).join("\n");
}

function filledIn(annotation: Annotation): string {
  const { subtype, hidden, password, fieldName, alternativeText, fieldValue, contentsObj } = annotation;
  if (subtype === "FreeText") return contentsObj?.str ?? "";
  const value = [fieldValue].flat().join(", ");
  // "Off" is the value of a box that is not ticked.
  return hidden || password || !value || value === "Off" ? "" : `${alternativeText || fieldName}: ${value}`;
}

function report(line: Report): void {
  console.log(JSON.stringify(line));
}

/** A thread of its own, since parsing may never yield. V8's heap limit would not count inflated streams. */
function startWatchdog(limitMs: number): Promise<unknown> {
  const code = `
    setInterval(() => {
      const isFull = Deno.memoryUsage().rss > ${PDF_LIMITS.memoryMB * 1e6};
      if (!isFull && performance.now() < ${limitMs}) return;
      console.error(isFull ? "out of memory" : "out of time");
      Deno.kill(Deno.pid, "SIGKILL");
    }, 5);
    postMessage("watching");`;
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`, { type: "module" });
  return new Promise((resolve) => worker.onmessage = resolve);
}
