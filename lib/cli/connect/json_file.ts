import { getNodeValue } from "jsonc-parser";
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../common/replies.ts";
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
import * as jsonc from "./jsonc.ts";

type Json = Record<string, unknown>;

export function parseFile(path: string, text = readText(path)): Json {
  const { root, errors: [offset] } = jsonc.parse(text);
  if (offset !== undefined) {
    const line = text.slice(0, offset).split("\n").length;
    throw new Error(`${path} is not valid JSON, at line ${line}. Mend it, and try again.`);
  }
  const json: unknown = root ? structuredClone(getNodeValue(root)) : {};
  if (!isRecord(json)) throw new Error(`${path} does not hold a JSON object. Mend it, and try again.`);
  return json;
}

export class JsonFile implements ServerFile {
  /** `extra` is what the client wants in a new entry, besides the usual. */
  constructor(
    readonly path: string,
    protected readonly key = "mcpServers",
    private readonly extra: Json = {},
  ) {}

  // deno-lint-ignore require-await
  async entries(): Promise<Json> {
    return this.#serversIn(readText(this.path));
  }

  async add(name: string, entry: Entry): Promise<void> {
    const addition = this.missing();
    const { text, ...around } = jsonc.insert(readText(this.path), [this.key, name], this.written(entry));
    await this.#write(text, name, this.written(entry));
    await recordAddition(this.path, { ...addition, ...around });
  }

  async change(name: string, old: Entry, { command, args, env }: Entry): Promise<void> {
    let text = readText(this.path);
    const at = (...keys: string[]): string[] => [this.key, name, ...keys];
    if (command !== old.command) text = jsonc.set(text, at("command"), command);
    if (!isDeepStrictEqual(args.slice(0, old.args.length), old.args)) {
      text = jsonc.set(text, at("args"), args);
    } else if (args.length > old.args.length) {
      text = jsonc.append(text, at("args"), args.slice(old.args.length));
    }
    for (const [variable, value] of Object.entries(env)) {
      if (!(variable in old.env)) text = jsonc.set(text, at("env", variable), value);
    }
    const changed = this.#serversIn(text)[name];
    await this.#write(text, name, {
      ...isRecord(changed) && changed,
      command,
      ...args.length > 0 && { args },
    });
  }

  async remove(name: string): Promise<void> {
    const text = readText(this.path);
    const { before, after } = additionTo(this.path) ?? {};
    const restored = before && after !== undefined
      ? jsonc.uninsert({ text, before, after }, [this.key, name])
      : undefined;
    await this.#write(restored ?? jsonc.remove(text, [this.key, name]), name, undefined);
    await this.tidy();
  }

  protected written({ command, args, env }: Entry): Json {
    return { ...this.extra, command, args, ...Object.keys(env).length > 0 && { env } };
  }

  protected missing(): { isNewFile: boolean; isNewKey: boolean } {
    return { isNewFile: !existsSync(this.path), isNewKey: !(this.key in parseFile(this.path)) };
  }

  /** Removes the key and the file, if `connect` made them and they are empty now. */
  protected async tidy(): Promise<void> {
    const { isNewFile, isNewKey } = additionTo(this.path) ?? {};
    if (isNewKey && isDeepStrictEqual(parseFile(this.path)[this.key], {})) {
      await writeText(this.path, jsonc.remove(readText(this.path), [this.key]));
    }
    if (isNewFile && /^[\s{}]*$/.test(readText(this.path))) removeFile(this.path);
    await recordAddition(this.path, undefined);
  }

  #serversIn(text: string): Json {
    const { [this.key]: servers = {} } = parseFile(this.path, text);
    if (isRecord(servers)) return servers;
    throw new Error(`In ${this.path}, "${this.key}" is not an object. Mend it, and try again.`);
  }

  /** Writes only if the new text reads as the old one with just this entry in place. */
  async #write(text: string, name: string, entry: Json | undefined): Promise<void> {
    const read = (text: string, changed: Json): unknown =>
      JSON.parse(
        JSON.stringify({
          ...parseFile(this.path, text),
          [this.key]: { ...this.#serversIn(text), ...changed },
        }),
      );
    if (!isDeepStrictEqual(read(text, {}), read(readText(this.path), { [name]: entry }))) {
      throw new Error(
        `${this.path} cannot be edited safely. If it has a key twice, or an "env" that is null, remove that.`,
      );
    }
    await writeText(this.path, text);
  }
}

/**
 * Claude Code keeps all its state in this file and writes it often, so its own command goes first. But that
 * cannot change an entry, and would drop the keys that it does not know from one that is added again.
 */
export class ClaudeCodeFile extends JsonFile {
  override async add(name: string, entry: Entry): Promise<void> {
    if (!this.#suitsCommand()) return await super.add(name, entry);
    const addition = this.missing();
    await output("claude", ["mcp", "add-json", "--scope", "user", name, JSON.stringify(this.written(entry))]);
    await recordAddition(this.path, addition);
  }

  override async remove(name: string): Promise<void> {
    if (!this.#suitsCommand()) return await super.remove(name);
    await output("claude", ["mcp", "remove", "--scope", "user", "--", name]);
    await this.tidy();
  }

  /** It takes a file with a comment for a damaged one. */
  #suitsCommand(): boolean {
    writableMode(this.path);
    try {
      if (existsSync(this.path)) JSON.parse(readText(this.path));
      return isInstalled("claude");
    } catch {
      return false;
    }
  }
}
