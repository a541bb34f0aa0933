import { join } from "node:path";
import * as z from "zod";
import { messageOf } from "../common/errors.ts";
import { type HiddenId, type HiddenIdStore, UnmetExclusion } from "../common/exclusions.ts";

const line = z.object({
  version: z.literal(1),
  kind: z.enum(["folder", "list"]),
  name: z.string(),
  id: z.string(),
});

/** `hidden.jsonl` in the data folder. It is only ever appended to, so servers need no lock to share it. */
export class HiddenIdFile implements HiddenIdStore {
  readonly #path: string;
  /** Never shrinks: deleting the file reveals nothing to a server that is running. */
  readonly #known = new Map<string, HiddenId>();

  constructor(private readonly dataDir: string) {
    this.#path = join(dataDir, "hidden.jsonl");
  }

  read(): HiddenId[] {
    try {
      for (const [text] of Deno.readTextFileSync(this.#path).matchAll(/\S.*/g)) {
        this.#known.getOrInsertComputed(text, () => line.parse(JSON.parse(text)));
      }
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory)) {
        throw new UnmetExclusion(
          `${this.#path}, which records what has been hidden, is damaged or cannot be read`,
          "check that the --exclude options name all that should be hidden, and then delete that file",
        );
      }
    }
    return [...this.#known.values()];
  }

  add(hidden: HiddenId[]): void {
    const lines = hidden.map((each) => `${JSON.stringify({ version: 1, ...each })}\n`);
    try {
      Deno.mkdirSync(this.dataDir, { recursive: true, mode: 0o700 });
      Deno.writeTextFileSync(this.#path, lines.join(""), { append: true, mode: 0o600 });
    } catch (error) {
      throw new UnmetExclusion(
        `What is hidden cannot be recorded in ${this.#path} (${
          messageOf(error)
        }), and a new name could reveal it`,
        "pass a folder that can be written as --data-dir",
      );
    }
    this.read();
  }
}
