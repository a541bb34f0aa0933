import { join } from "node:path";
import * as z from "zod";
import { type Call, notStarted } from "../common/call.ts";
import { clock } from "../common/clock.ts";
import type { SharedQueue } from "./shared_queue.ts";

export interface Pace {
  runs: number;
  perMs: number;
}

const RECORD = "runs.json";
const record = z.object({ version: z.literal(1), endedAt: z.array(z.number()) });

/** Spaces out the scripts for one app: this server's, and those of every server that shares `queue`. */
export class Pacer {
  #endedAt: number[] = [];

  constructor(private readonly pace: Pace, private readonly queue?: SharedQueue) {}

  run<T>(call: Call, script: () => Promise<T>): Promise<T> {
    const inTurn = async (folder?: string): Promise<T> => {
      if (folder) await this.#load(join(folder, RECORD));
      await this.#waitForSlot(call);
      try {
        return await script();
      } finally {
        this.#endedAt = [...this.#endedAt, Date.now()].slice(-this.pace.runs);
        if (folder) await this.#save(join(folder, RECORD));
      }
    };
    return this.queue?.run(call, inTurn) ?? inTurn();
  }

  async #waitForSlot({ stopping }: Call): Promise<void> {
    const wait = (this.#endedAt.at(-this.pace.runs) ?? 0) + this.pace.perMs - Date.now();
    await clock.wait(Math.min(wait, this.pace.perMs), stopping);
    if (stopping.aborted) throw notStarted();
  }

  async #load(path: string): Promise<void> {
    const saved = await Deno.readTextFile(path).then((text) => record.parse(JSON.parse(text)).endedAt)
      .catch(() => []);
    // Times still to come are from before the clock was set back.
    this.#endedAt = [...new Set([...saved, ...this.#endedAt])].filter((time) => time <= Date.now())
      .sort((a, b) => a - b);
  }

  /** A record that cannot be kept is no reason to fail a script that has run. */
  async #save(path: string): Promise<void> {
    const text = JSON.stringify({ version: 1, endedAt: this.#endedAt });
    await Deno.writeTextFile(path, text, { mode: 0o600 }).catch(() => {});
  }
}
