// The process that reads files: what a file does to its parser ends here, and never holds up the server.
import { decodeText } from "../plain_text.ts";
import { loadPdfReader } from "./pages.ts";
import { PDF_LIMITS, PIECE, type Report } from "./protocol.ts";

/** Reads the files that come on stdin, until it closes. */
export async function serveFiles(): Promise<void> {
  const [readPdf] = await Promise.all([loadPdfReader(report), startWatchdog()]);
  // A compiled binary starts with the server's permissions.
  for (const name of ["read", "write", "run", "env", "sys"] as const) Deno.permissions.revokeSync({ name });
  for (let job; (job = new TextDecoder().decode(await nextFrame()));) {
    const bytes = await nextFile();
    // From here on, the time that passes is the file's.
    report({});
    await (job === "text" ? readText(bytes) : readPdf(bytes, job === "pdf"));
    report({ done: true });
  }
}

async function readText(bytes: Uint8Array): Promise<void> {
  const { text } = await decodeText(bytes) ?? {};
  if (text === undefined) return report({ problem: "damage" });
  for (const [piece] of text.slice(0, PDF_LIMITS.chars).matchAll(PIECE)) report({ text: piece });
  if (text.length > PDF_LIMITS.chars) report({ problem: "length" });
}

function report(line: Report): void {
  console.log(JSON.stringify(line));
}

async function nextFile(): Promise<Uint8Array> {
  const frames: Uint8Array[] = [];
  for (let frame; (frame = await nextFrame()).length > 0;) frames.push(frame);
  const bytes = new Uint8Array(frames.reduce((sum, { length }) => sum + length, 0));
  frames.reduce((at, frame) => (bytes.set(frame, at), at + frame.length), 0);
  return bytes;
}

/** Empty once stdin has closed. */
async function nextFrame(): Promise<Uint8Array> {
  const [length = 0] = new Uint32Array((await take(4)).buffer);
  return take(length);
}

async function take(length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(length);
  for (let at = 0, count; at < length && (count = await Deno.stdin.read(bytes.subarray(at)));) at += count;
  return bytes;
}

/** A thread of its own, since parsing may never yield. V8's heap limit would not count inflated streams. */
function startWatchdog(): Promise<unknown> {
  const code = `
    setInterval(() => {
      if (Deno.memoryUsage().rss <= ${PDF_LIMITS.memoryMB * 1e6}) return;
      console.error("out of memory");
      Deno.kill(Deno.pid, "SIGKILL");
    }, 5);
    postMessage("watching");`;
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`, { type: "module" });
  return new Promise((resolve) => worker.onmessage = resolve);
}
