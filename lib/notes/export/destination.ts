import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, ToolError } from "../../common/errors.ts";

/** Holds everything until the last file is written, so that even a killed export does not look whole. */
export const UNFINISHED = "UNFINISHED EXPORT";
// Finder leaves this in a folder that it has only shown.
const FINDER_FILE = ".DS_Store";

const WAYS_OUT: [RegExp, string][] = [
  [/no space|quota/i, "The disk is full. Free some space, or export to another disk."],
  [/denied|not permitted|read-only/i, "Writing there is not allowed. Export to a folder of your own."],
];

/** The folder that an export goes into. It gets the whole export, or is left as it was found. */
export class Destination {
  readonly #unfinished: string;
  /** The topmost folder that was made for the export. */
  #made?: string;
  #written: string[] = [];
  #isDiscarded = false;

  constructor(private readonly dir: string) {
    this.#unfinished = join(dir, UNFINISHED);
  }

  begin(): void {
    this.#writing("", () => {
      const obstacle = obstacleIn(this.dir);
      if (obstacle) throw new ToolError("conflict", `${this.dir} ${obstacle}. Name a new or empty folder.`);
      this.#made = mkdirSync(this.dir, { recursive: true, mode: 0o700 });
      // This fails if another export has begun here meanwhile.
      Deno.mkdirSync(this.#unfinished);
      this.#written.push(this.#unfinished);
    });
  }

  makeFolder(path: string): void {
    this.#writing(path, (target) => Deno.mkdirSync(target, { recursive: true }));
  }

  writeText(path: string, text: string, modifiedAt: number | undefined): void {
    this.#writing(path, (target) => {
      Deno.writeTextFileSync(target, text, { createNew: true });
      if (modifiedAt === undefined) return;
      const time = new Date(Math.max(0, modifiedAt));
      Deno.utimeSync(target, time, time);
    });
  }

  copyFile(source: string, path: string): void {
    this.#writing(path, (target) => Deno.copyFileSync(source, target));
  }

  finish(): void {
    this.#writing("", () => {
      for (const { name } of [...Deno.readDirSync(this.#unfinished)]) {
        if (name === FINDER_FILE) continue;
        Deno.renameSync(join(this.#unfinished, name), join(this.dir, name));
        this.#written.unshift(join(this.dir, name));
      }
      Deno.removeSync(this.#unfinished, { recursive: true });
    });
    [this.#written, this.#made] = [[], undefined];
  }

  /** Removes what was written, and says how that went. */
  discard(): string {
    this.#isDiscarded = true;
    try {
      for (const path of this.#written.splice(0)) Deno.removeSync(path, { recursive: true });
    } catch (error) {
      return `${this.dir} holds an unfinished export that could not be removed (${messageOf(error)}).`;
    }
    try {
      for (let dir = this.dir; this.#made && dir.startsWith(this.#made); dir = dirname(dir)) {
        Deno.removeSync(dir);
      }
    } catch {
      // Something else has been put there meanwhile, and stays.
    }
    return "Nothing was exported.";
  }

  #writing(path: string, write: (target: string) => void): void {
    // A stop can come while a picture is being converted.
    if (this.#isDiscarded) throw new Error("The export was stopped.");
    try {
      write(`${this.#unfinished}/${path}`);
    } catch (error) {
      if (error instanceof ToolError) throw error;
      // The rest of the message repeats the path, whose words must not be taken for the cause.
      const [cause = ""] = messageOf(error).split(/[:,] \w+ '/);
      const wayOut = WAYS_OUT.find(([pattern]) => pattern.test(cause))?.[1] ??
        `${cause}. Try another folder.`;
      throw new ToolError("unavailable", `${join(this.dir, path)} could not be written. ${wayOut}`);
    }
  }
}

function obstacleIn(dir: string): string | undefined {
  try {
    if (!Deno.statSync(dir).isDirectory) return "is not a folder";
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
  const names = Array.from(Deno.readDirSync(dir), ({ name }) => name).filter((name) => name !== FINDER_FILE);
  if (names.includes(UNFINISHED)) {
    return `holds "${UNFINISHED}", from an export that was killed or still runs`;
  }
  return names.length > 0 ? "is not empty" : undefined;
}
