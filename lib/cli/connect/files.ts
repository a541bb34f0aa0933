// Reading and writing files that belong to a client.
import { existsSync, lstatSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { replaceFile } from "../../system/atomic_file.ts";
import { runProgram } from "../../system/process.ts";
import { defaultDataDir } from "../options.ts";

const PROGRAM_LIMIT_MS = 60_000;
const LONGEST_WRAPPER = 65_536;

export interface Entry {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** The file in which a client lists its servers. */
export interface ServerFile {
  path: string;
  entries(): Promise<Record<string, unknown>>;
  add(name: string, entry: Entry): Promise<void>;
  /** Keeps every other key of the entry, or throws. */
  change(name: string, old: Entry, entry: Entry): Promise<void>;
  remove(name: string): Promise<void>;
}

/** Empty if there is no such file. A byte order mark is kept, so that it is written back. */
export function readText(path: string): string {
  if (!existsSync(path)) return "";
  const bytes = Deno.readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text. Save it as that, and try again.`);
  }
}

/** The file's permissions. A rename would get past them, so a file that is read-only is refused here. */
export function writableMode(path: string): number {
  const mode = existsSync(path) ? (Deno.statSync(path).mode ?? 0o600) & 0o777 : 0o600;
  if (!(mode & 0o200)) throw new Error(`${path} is read-only. Allow writing to it, and try again.`);
  return mode;
}

/** Writes in one step, and through a symbolic link. */
export async function writeText(path: string, text: string, mode = writableMode(path)): Promise<void> {
  await replaceFile(target(path), new TextEncoder().encode(text), mode);
  // The umask has had its say in that.
  await Deno.chmod(path, mode);
}

export function removeFile(path: string): void {
  rmSync(target(path), { force: true });
}

function target(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? target(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

export function pathOf(program: string): string | undefined {
  const folders = program.includes("/") ? [""] : (Deno.env.get("PATH") ?? "").split(":");
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

export function isInstalled(program: string): boolean {
  return pathOf(program) !== undefined;
}

/** Whether a file that may not even be text has this in it. One that cannot be read may. */
export function mentions(path: string, words: string | RegExp): boolean {
  try {
    return Deno.readTextFileSync(path).replaceAll("\0", "").search(words) >= 0;
  } catch {
    return existsSync(path);
  }
}

/** The text of a short script, such as one that wraps a server. Empty for any other program. */
export function scriptText(program: string): string {
  try {
    const path = pathOf(program) ?? program;
    const { isFile, size } = Deno.statSync(path);
    const text = isFile && size <= LONGEST_WRAPPER ? Deno.readTextFileSync(path) : "";
    return text.startsWith("#!") || path.endsWith(".sh") ? text : "";
  } catch {
    return "";
  }
}

/** Runs a program that must succeed. */
export async function output(
  program: string,
  args: string[],
  settings?: Parameters<typeof runProgram>[2],
): Promise<string> {
  const exit = await runProgram(program, args, { ...settings, kill: AbortSignal.timeout(PROGRAM_LIMIT_MS) });
  if (exit.success) return exit.stdout;
  throw new Error(`${program} failed: ${(exit.stderr || exit.stdout).trim() || "it gave no answer."}`);
}

const additionSchema = z.object({
  isNewFile: z.boolean(),
  isNewKey: z.boolean().optional(),
  /** The brackets, commas and spaces on both sides of the entry. */
  before: z.string().optional(),
  after: z.string().optional(),
});
const recordSchema = z.object({ version: z.literal(1), files: z.record(z.string(), additionSchema) });

/** What `connect` added to a file besides its entry, so that `disconnect` can leave the file as it was. */
export type Addition = z.infer<typeof additionSchema>;

const recordPath = (): string => join(defaultDataDir(), "connections.json");

function additions(): Record<string, Addition> {
  try {
    return recordSchema.parse(JSON.parse(readText(recordPath()))).files;
  } catch {
    // Without it, the worst that stays behind is an empty list of servers.
    return {};
  }
}

export function additionTo(path: string): Addition | undefined {
  return additions()[path];
}

export async function recordAddition(path: string, addition: Addition | undefined): Promise<void> {
  const files = { ...additions(), [path]: addition };
  if (!Object.values(files).some(Boolean)) return removeFile(recordPath());
  // The entry is written by now, and works without this.
  await writeText(recordPath(), JSON.stringify({ version: 1, files })).catch(() => {});
}
