// What an entry in a client's file says, and what it must say after `connect`.
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { PRODUCT_NAME } from "../../common/product.ts";
import { ENTRY_NAME, optionArguments, programArguments } from "../config.ts";
import { defaultDataDir, type Options, parseCommandLine } from "../options.ts";
import { DENO_ENV, DENO_FLAGS } from "../runtime.ts";
import { type Entry, mentions, pathOf, scriptText } from "./files.ts";

const entrySchema = z.object({
  command: z.string(),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.coerce.string()).nullish().transform((env) => env ?? {}),
});

/** Where else Cursor, VS Code and Codex take a server's variables from. */
const envSources = z.object({
  envFile: z.string().optional().catch(undefined),
  env_vars: z.unknown().optional(),
});

/** An entry that starts this server. */
export interface OwnEntry extends Entry {
  name: string;
  /** What Deno runs, unless the command is the server itself. */
  script?: string;
  /** The arguments that are the server's. */
  words: string[];
  options: Options;
}

const PROGRAM = new RegExp(`^${PRODUCT_NAME}[\\w.-]*$`);
export const RESTRICTION = /--read-only|--exclude-|--tools|_EXCLUDE_/;
const SINGLE = [
  "tools",
  "dataDir",
  "notesDir",
  "remindersDir",
  "shortcuts",
  "osascript",
  "remindersDaemon",
] as const;

/** The executable, or the script that Deno runs. */
export function thisProgram(): string {
  return programArguments().at(-1) ?? Deno.execPath();
}

/** Nothing for another server's entry, though it may have our name. */
export function ownEntry(name: string, value: unknown): OwnEntry | undefined {
  const entry = entrySchema.safeParse(value).data;
  if (!entry) return undefined;
  const { command, args, env } = entry;
  const scriptAt = args[0] === "run" ? args.findIndex((arg) => /^[^-].*\.[jt]s$/.test(arg)) : -1;
  const [script, words] = [args[scriptAt], args.slice(scriptAt + 1)];
  const program = script ?? command;
  const isCertain = PROGRAM.test(basename(program)) || program === thisProgram() ||
    DENO_FLAGS.every((flag) => args.includes(flag));
  const isOurs = isCertain ||
    ((name === ENTRY_NAME || program.includes(PRODUCT_NAME)) && isOursOrGone(program));
  const options = isOurs && serverOptions(words, env);
  return options ? { ...entry, name, script, words, options } : undefined;
}

/** Other servers go by our entry's name and take our options, but only ours has its name in it. */
function isOursOrGone(program: string): boolean {
  const path = pathOf(program);
  if (!path) return program.startsWith("/");
  return mentions(basename(path) === "main.ts" ? join(path, "../lib/common/product.ts") : path, PRODUCT_NAME);
}

/** Whether an entry may start this server with a restriction that `ownEntry` does not tell. */
export function hasUnreadRestriction(name: string, value: unknown): boolean {
  const own = ownEntry(name, value);
  const { command = "", args = [] } = entrySchema.safeParse(value).data ?? {};
  const scripts = [command, ...args.filter((arg) => arg.includes("/"))].map(scriptText).join("\n");
  if (!own) {
    const json = JSON.stringify(value);
    return (name === ENTRY_NAME && RESTRICTION.test(json)) ||
      ((json + scripts).includes(PRODUCT_NAME) && RESTRICTION.test(json + scripts));
  }
  const { envFile, env_vars } = envSources.parse(value);
  const envFiles = [envFile ?? [], args.flatMap((arg) => /^--env-file=(.+)/.exec(arg)?.[1] ?? [])].flat();
  return RESTRICTION.test(scripts + JSON.stringify(env_vars)) ||
    envFiles.some((path) => !existsSync(path) || mentions(path, RESTRICTION));
}

export function serverOptions(words: string[], env: Entry["env"]): Options | undefined {
  try {
    const { command, options } = parseCommandLine(words, new Map(Object.entries(env)));
    return command.name === "serve" ? options : undefined;
  } catch {
    return undefined;
  }
}

/** An entry of the Node server that this one replaces. */
export function originalEntry(name: string, value: unknown): Entry | undefined {
  const entry = entrySchema.safeParse(value).data;
  const script = entry?.args.find((arg) => arg.endsWith("dist/index.js"));
  if (!script) return undefined;
  const manifest = join(script, "../../package.json");
  const isOriginal = existsSync(manifest)
    ? readFileSync(manifest, "utf8").includes(`"${PRODUCT_NAME}"`) || script.includes(PRODUCT_NAME)
    : script.includes(PRODUCT_NAME) || name === "apple-notes-reminders";
  return isOriginal ? entry : undefined;
}

export function newEntry(words: string[], env: Entry["env"] = {}): Entry {
  return {
    command: Deno.execPath(),
    args: [...programArguments(), ...words],
    env: Deno.build.standalone ? env : { ...DENO_ENV, ...env },
  };
}

/** The entry with this program and with the given options as well. Its own stay as the user wrote them. */
export function updatedEntry(old: OwnEntry, given: Options): Entry {
  const has = old.options;
  const missing: Partial<Options> = { readOnly: given.readOnly && !has.readOnly };
  for (const key of ["excludeFolders", "excludeLists", "attachFrom"] as const) {
    missing[key] = given[key].filter((value) => !has[key].includes(value));
  }
  const isSet = (value?: string): boolean => value !== undefined && value !== defaultDataDir();
  for (const key of SINGLE.filter((key) => isSet(given[key]) && given[key] !== has[key])) {
    if (isSet(has[key])) throw wouldLose(`has ${optionArguments({ [key]: has[key] }).join(" ")}`);
    Object.assign(missing, { [key]: given[key] });
  }
  const added = optionArguments(missing);
  if (old.command === Deno.execPath() && old.script === programArguments().at(-1)) {
    return { command: old.command, args: [...old.args, ...added], env: old.env };
  }
  const limit = old.args.find((arg) =>
    /^(--deny-|--allow-\w+=|-[A-Z]=|--env-file)/.test(arg) && !DENO_FLAGS.includes(arg)
  );
  if (limit) throw wouldLose(`gives Deno ${limit}`);
  // The launcher that the install task writes passes its arguments on, and adds none.
  const wrapper = !old.script && scriptText(old.command);
  if (wrapper && (RESTRICTION.test(wrapper) || !/\.js'? "\$@"\s*$/.test(wrapper))) {
    throw wouldLose(`has the settings in the script ${old.command}`);
  }
  return newEntry([...old.words, ...added], old.env);
}

function wouldLose(what: string): Error {
  return new Error(`Its entry ${what}, which would be lost. To change that, run disconnect first.`);
}

/** The options of a new entry: it may change and see no more than any of the others. */
export function restricted(given: Options, others: Options[]): Options {
  const all = [given, ...others];
  // `core` only shortens the list of tools, where the other two keep a whole app out of sight.
  const apps = new Set(others.map(({ tools }) => tools).filter((tools) => tools && tools !== "core"));
  if (given.tools ? given.tools === "core" && apps.size > 0 : apps.size > 1) {
    throw new Error(
      "Another entry offers only one app. Give --tools notes or --tools reminders for this one.",
    );
  }
  return {
    ...given,
    readOnly: all.some(({ readOnly }) => readOnly),
    tools: given.tools ?? [...apps][0],
    excludeFolders: [...new Set(all.flatMap(({ excludeFolders }) => excludeFolders))],
    excludeLists: [...new Set(all.flatMap(({ excludeLists }) => excludeLists))],
  };
}
