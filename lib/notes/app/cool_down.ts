// A script that changes a note just after Shortcuts has can jam that note until Notes restarts.
import { join } from "node:path";
import * as z from "zod";
import type { Call } from "../../common/call.ts";
import { clock } from "../../common/clock.ts";

const COOL_DOWN_MS = 4_000;
const ANY_NOTE = "*";
const times = z.object({ version: z.literal(1), changedAt: z.record(z.string(), z.number()) });

/** When Shortcuts last changed each note, for all servers. Only ever used under the write lock. */
export class CoolDown {
  readonly #path: string;

  /** `sharedDir` is the folder that the write lock hands out. */
  constructor(sharedDir: string) {
    this.#path = join(sharedDir, "cool_down.json");
  }

  /** For a run of the shortcut. A note that it makes has no `id` yet. */
  async after<T>(run: () => Promise<T>, id: string = ANY_NOTE): Promise<T> {
    // Also beforehand, since the server may be killed.
    await this.start(id);
    return run().finally(() => this.start(id));
  }

  async start(id: string): Promise<void> {
    const changedAt = Object.fromEntries([...await this.#recent(), [id, Date.now()]]);
    await Deno.writeTextFile(this.#path, JSON.stringify({ version: 1, changedAt })).catch(() => {});
  }

  async wait(ids: string[], call: Call): Promise<void> {
    const changed = (await this.#recent()).filter(([id]) => id === ANY_NOTE || ids.includes(id));
    const age = Date.now() - Math.max(...changed.map(([, at]) => at));
    await clock.wait(COOL_DOWN_MS - Math.max(0, age), call.stopping);
  }

  async #recent(): Promise<[id: string, at: number][]> {
    const all = await Deno.readTextFile(this.#path).then((text) => times.parse(JSON.parse(text)).changedAt)
      .catch(() => ({}));
    return Object.entries<number>(all).filter(([, at]) => Date.now() - at < COOL_DOWN_MS);
  }
}
