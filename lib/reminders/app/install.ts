import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Call } from "../../common/call.ts";
import { messageOf, ToolError } from "../../common/errors.ts";
import { replaceFile } from "../../system/atomic_file.ts";
import { buildDaemon, DAEMON_SOURCES } from "./build.ts";

/** Where the daemon comes from. */
export interface Supply {
  isMac: boolean;
  /** The signed daemon inside a compiled binary. Without it, the daemon is built from source. */
  prebuilt?: URL;
  toolsDir?: string;
}

const THIS_PROGRAM: Supply = {
  isMac: Deno.build.os === "darwin",
  // A compiled binary holds the bundle, with the daemon beside it.
  prebuilt: Deno.build.standalone ? new URL("reminders-daemon", import.meta.url) : undefined,
};

/** Puts the daemon at one fixed path, since macOS ties its permission to the path and the signature. */
export class Installer {
  readonly #path: string;
  #work?: Promise<void>;

  constructor(dataDir: string, private readonly supply: Supply = THIS_PROGRAM) {
    this.#path = join(dataDir, "reminders-daemon");
  }

  /** A build that outlasts the call goes on, and a later call picks it up. */
  async executable({ stopping }: Call): Promise<string> {
    if (!this.supply.isMac) {
      throw new ToolError("unsupported", "Reminders can only be used on a Mac, with macOS 13 or later.");
    }
    const work = this.#work ??= this.#install().finally(() => this.#work = undefined);
    await new Promise((resolve, reject) => {
      const giveUp = (): void => reject(stillBuilding());
      work.then(resolve, reject);
      if (stopping.aborted) giveUp();
      stopping.addEventListener("abort", giveUp, { once: true });
    });
    return this.#path;
  }

  async #install(): Promise<void> {
    try {
      await (this.supply.prebuilt ? this.#unpack(this.supply.prebuilt) : this.#build());
    } catch (error) {
      throw error instanceof ToolError ? error : new ToolError(
        "unavailable",
        `The Reminders daemon could not be put at ${this.#path} (${messageOf(error)}). ` +
          "Free some disk space, or give a writable folder with --data-dir.",
      );
    }
  }

  async #unpack(prebuilt: URL): Promise<void> {
    const bytes = await Deno.readFile(prebuilt);
    if (digest(bytes) !== digest(await this.#installed())) await replaceFile(this.#path, bytes, 0o755);
  }

  /** The stamp covers the executable too, since a compiled binary may have unpacked another one here. */
  async #build(): Promise<void> {
    const stampPath = `${this.#path}.stamp`;
    const stamp = async (): Promise<string> =>
      digest(JSON.stringify(DAEMON_SOURCES), await this.#installed());
    if (await Deno.readTextFile(stampPath).catch(() => "") === await stamp()) return;
    await buildDaemon(this.#path, { toolsDir: this.supply.toolsDir });
    await Deno.writeTextFile(stampPath, await stamp());
  }

  #installed(): Promise<Uint8Array> {
    return Deno.readFile(this.#path).catch(() => new Uint8Array());
  }
}

function digest(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}

function stillBuilding(): ToolError {
  return new ToolError(
    "unavailable",
    "The Reminders daemon is still being built, which happens once for each version. Try again in a minute.",
  );
}
