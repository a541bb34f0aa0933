import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { messageOf } from "../../common/errors.ts";
import { scratchFolder } from "../../system/scratch.ts";
import { ENTRY_NAME } from "../config.ts";
import { thisProgram } from "./entry.ts";
import {
  additionTo,
  type Entry,
  isInstalled,
  output,
  readText,
  recordAddition,
  removeFile,
  type ServerFile,
  writableMode,
  writeText,
} from "./files.ts";

const listSchema = z.array(z.object({ name: z.string(), transport: z.unknown() }));

/** Codex's TOML file, which only its own command reads and edits. */
export class CodexFile implements ServerFile {
  constructor(readonly path: string) {}

  async entries(): Promise<Record<string, unknown>> {
    // To list them, Codex contacts the user's remote servers. So it is asked only if one could be ours.
    const marks = [ENTRY_NAME, "dist/index.js", thisProgram()];
    if (!marks.some((mark) => readText(this.path).includes(mark))) return {};
    const listed = listSchema.parse(JSON.parse(await this.#codex(["list", "--json"])));
    return Object.fromEntries(listed.map(({ name, transport }) => [name, transport]));
  }

  async add(name: string, entry: Entry): Promise<void> {
    const isNewFile = !existsSync(this.path);
    await this.#edit(adding(name, entry));
    await recordAddition(this.path, { isNewFile });
  }

  /** Codex replaces the whole entry, and does not show every key that it has. So a copy is tried first. */
  async change(name: string, old: Entry, entry: Entry): Promise<void> {
    using trial = scratchFolder();
    const [text, copy] = [readText(this.path), join(trial.path, "config.toml")];
    await writeText(copy, text);
    await this.#codex(adding(name, old), trial.path);
    const lost = lostWords(text, `${readText(copy)} args env`);
    if (lost.length > 0) {
      throw new Error(
        `Codex would drop your own keys or comments from "${name}" in ${this.path}. Set these there by hand:\n` +
          `command = ${JSON.stringify(entry.command)}\nargs = ${JSON.stringify(entry.args)}`,
      );
    }
    await this.#edit(adding(name, entry));
  }

  async remove(name: string): Promise<void> {
    await this.#edit(["remove", "--", name]);
    if (additionTo(this.path)?.isNewFile && !readText(this.path).trim()) removeFile(this.path);
    await recordAddition(this.path, undefined);
  }

  /** Codex resets the file's mode and its line endings, so they are put back. */
  async #edit(args: string[]): Promise<void> {
    const [before, mode] = [readText(this.path), writableMode(this.path)];
    await this.#codex(args);
    let text = readText(this.path);
    if (/[^\n]$/.test(before)) text = text.replace(/\r?\n$/, "");
    if (before.includes("\r\n")) text = text.replace(/\r?\n/g, "\r\n");
    await writeText(this.path, text, mode);
  }

  async #codex(args: string[], home = dirname(this.path)): Promise<string> {
    if (!isInstalled("codex")) {
      throw new Error(
        `${this.path} is edited with the codex command, which is not on the PATH. Install Codex CLI.`,
      );
    }
    await Deno.mkdir(home, { recursive: true });
    return await output("codex", ["mcp", ...args], { env: { CODEX_HOME: home } }).catch((error) => {
      throw new Error(`With ${this.path}, ${messageOf(error)}`);
    });
  }
}

function adding(name: string, { command, args, env }: Entry): string[] {
  return [
    "add",
    name,
    ...Object.entries(env).flatMap((pair) => ["--env", pair.join("=")]),
    "--",
    command,
    ...args,
  ];
}

function lostWords(before: string, after: string): string[] {
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_#]+/gu) ?? [];
  const kept = Map.groupBy(wordsOf(after), (word) => word);
  return wordsOf(before).filter((word) => !kept.get(word)?.pop());
}
