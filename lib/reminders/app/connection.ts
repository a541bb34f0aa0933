import { setTimeout as sleep } from "node:timers/promises";
import { endWithServer } from "../../system/process.ts";
import { type DaemonReply, parseReply } from "./protocol.ts";

const EXIT_GRACE_MS = 1_000;

/** The daemon can no longer be talked to. The message says what it did, such as "ended (SIGKILL)". */
export class Broken extends Error {}

/** One daemon process, asked one thing at a time. After any fault it is killed and stays closed. */
export class Connection {
  readonly #child: Deno.ChildProcess;
  readonly #stdin: WritableStreamDefaultWriter<Uint8Array>;
  readonly #ended: Promise<void>;
  #waiting?: PromiseWithResolvers<DaemonReply>;
  #lastId = 0;
  #isOpen = true;
  #hasAnnouncedSave = false;
  #isReadToEnd = false;

  constructor(path: string, env: Record<string, string> = {}) {
    // What it prints on stderr can quote reminders, so it goes nowhere.
    this.#child = new Deno.Command(path, { env, stdin: "piped", stdout: "piped", stderr: "null" }).spawn();
    endWithServer(this.#child);
    this.#stdin = this.#child.stdin.getWriter();
    this.#ended = this.#listen();
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** After `close`: it is certain that it never announced a save. */
  get endedBeforeSaving(): boolean {
    return this.#isReadToEnd && !this.#hasAnnouncedSave;
  }

  async ask(request: object, deadline: AbortSignal): Promise<DaemonReply> {
    const waiting = this.#waiting = Promise.withResolvers();
    const giveUp = (): void => this.#break("did not answer in time");
    deadline.addEventListener("abort", giveUp);
    const line = JSON.stringify({ ...request, id: ++this.#lastId }, wellFormed) + "\n";
    // A broken pipe means that it has ended, which the listener reports.
    this.#stdin.write(new TextEncoder().encode(line)).catch(() => {});
    try {
      return await waiting.promise;
    } finally {
      deadline.removeEventListener("abort", giveUp);
    }
  }

  /** Resolves when the process is gone. */
  async close(): Promise<void> {
    this.#isOpen = false;
    this.#stdin.close().catch(() => {});
    const timer = setTimeout(() => this.#break("was stopped"), EXIT_GRACE_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  async #listen(): Promise<void> {
    const reading = this.#readLines().catch(() => this.#break("printed something that is not a reply"));
    const { code, signal } = await this.#child.status;
    this.#isOpen = false;
    // Its last lines can still be in the pipe.
    const read = new AbortController();
    await Promise.race([reading, sleep(EXIT_GRACE_MS, undefined, { signal: read.signal }).catch(() => {})]);
    read.abort();
    this.#break(`ended (${signal ?? `exit code ${code}`})`);
  }

  /** Splits on "\n" alone: JSON leaves other line separators, such as U+2028, as they are. */
  async #readLines(): Promise<void> {
    let unfinished = "";
    for await (const chunk of this.#child.stdout.pipeThrough(new TextDecoderStream())) {
      const [first = "", ...others] = chunk.split("\n");
      const lines = [unfinished + first, ...others];
      unfinished = lines.pop() ?? "";
      for (const message of lines.map(parseReply)) {
        if ("saving" in message) this.#hasAnnouncedSave = true;
        else this.#receive(message);
      }
    }
    this.#isReadToEnd = unfinished === "";
  }

  #receive(reply: DaemonReply): void {
    if (!this.#waiting || reply.id !== this.#lastId) return this.#break("answered another request");
    this.#waiting.resolve(reply);
    this.#waiting = undefined;
  }

  #break(cause: string): void {
    this.#isOpen = false;
    this.#waiting?.reject(new Broken(cause));
    this.#waiting = undefined;
    try {
      this.#child.kill("SIGKILL");
    } catch {
      // It has already ended.
    }
  }
}

/** Swift's JSON decoder refuses half a surrogate pair. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
