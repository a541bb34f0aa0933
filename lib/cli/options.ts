import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../common/errors.ts";
import { PRODUCT_NAME } from "../common/product.ts";
import { type Environment, settingFromEnv } from "./settings.ts";

export const CLIENT_NAMES = ["claude-desktop", "claude-code", "codex", "cursor", "gemini", "vscode"] as const;
export type ClientName = typeof CLIENT_NAMES[number];

export const USAGE = `Usage:
  ${PRODUCT_NAME} [options]                    serve MCP on stdio
  ${PRODUCT_NAME} [options] connect [CLIENT…]  add this program, with these options, to MCP clients
  ${PRODUCT_NAME} disconnect [CLIENT…]         take it out again
  ${PRODUCT_NAME} [options] call TOOL [JSON]   run one tool and print its reply
  ${PRODUCT_NAME} [options] export DIR         write the notes as Markdown files
  ${PRODUCT_NAME} [options] doctor [--write]   check the set-up
  ${PRODUCT_NAME} [options] setup              install and try the shortcut that changes notes in place
  ${PRODUCT_NAME} [options] config             print the entry for any other client

Clients: ${CLIENT_NAMES.join(", ")}; by default all that are found.

Options:
  --read-only               offer only the tools that change nothing
  --tools notes|reminders   offer one app's tools (some clients take only 40)
  --tools core              offer the 24 everyday tools of both apps
  --exclude-folder NAME     hide a Notes folder and all below it; repeatable
  --exclude-list NAME       hide a Reminders list; repeatable
  --notes-dir DIR           the folder that holds NoteStore.sqlite, such as a backup;
                            Notes writes are then off, unless --osascript is given too
  --reminders-dir DIR       the folder that holds the Reminders Data-*.sqlite files
  --data-dir DIR            where history, templates and the server's other files are kept
                            (default ~/.${PRODUCT_NAME})
  --attach-from DIR         let notes_update attach files that lie below DIR; repeatable
  --shortcuts PATH|off      a program to use in place of /usr/bin/shortcuts;
                            off uses none, and is the default with --notes-dir
  --osascript PATH          a program to use in place of /usr/bin/osascript
  --reminders-daemon PATH   a program to use in place of the built-in Reminders daemon
  --replace-original        with connect: replace the Node server of the same name without asking
  --help  --version`;

export interface Options {
  readOnly: boolean;
  tools?: "notes" | "reminders" | "core";
  excludeFolders: string[];
  excludeLists: string[];
  notesDir?: string;
  remindersDir?: string;
  dataDir: string;
  attachFrom: string[];
  /** A path, or "off". */
  shortcuts?: string;
  osascript?: string;
  remindersDaemon?: string;
}

export type Command =
  | { name: "serve" | "setup" | "config" | "help" | "version" }
  | { name: "call"; tool: string; args: unknown }
  | { name: "connect"; clients: ClientName[]; replaceOriginal: boolean }
  | { name: "disconnect"; clients: ClientName[] }
  | { name: "export"; dir: string }
  | { name: "doctor"; write: boolean };

export class UsageError extends Error {}

const FLAGS = {
  "read-only": { type: "boolean" },
  "tools": { type: "string" },
  "exclude-folder": { type: "string", multiple: true },
  "exclude-list": { type: "string", multiple: true },
  "notes-dir": { type: "string" },
  "reminders-dir": { type: "string" },
  "data-dir": { type: "string" },
  "attach-from": { type: "string", multiple: true },
  "shortcuts": { type: "string" },
  "osascript": { type: "string" },
  "reminders-daemon": { type: "string" },
  "write": { type: "boolean" },
  "replace-original": { type: "boolean" },
  "help": { type: "boolean", short: "h" },
  "version": { type: "boolean" },
} as const;

export function parseCommandLine(
  args: string[],
  env: Environment = Deno.env,
): { command: Command; options: Options } {
  const { values, positionals } = asUsage(
    "",
    () => parseArgs({ args, options: FLAGS, allowPositionals: true }),
  );
  const blank = Object.entries(values).find(([, value]) => [value].flat().includes(""));
  if (blank) throw new UsageError(`--${blank[0]} needs a value.`);
  const tools = values.tools?.toLowerCase() ??
    (settingFromEnv("core_tools", env).includes("true") ? "core" : undefined);
  if (tools !== undefined && tools !== "notes" && tools !== "reminders" && tools !== "core") {
    throw new UsageError(
      `--tools takes notes or reminders, or core for the everyday tools, not "${values.tools}".`,
    );
  }
  const options: Options = {
    readOnly: values["read-only"] ?? false,
    tools,
    excludeFolders: [
      ...new Set([...values["exclude-folder"] ?? [], ...settingFromEnv("exclude_folders", env)]),
    ],
    excludeLists: [...new Set([...values["exclude-list"] ?? [], ...settingFromEnv("exclude_lists", env)])],
    notesDir: absolute(values["notes-dir"]),
    remindersDir: absolute(values["reminders-dir"]),
    dataDir: absolute(values["data-dir"]) ?? defaultDataDir(),
    attachFrom: (values["attach-from"] ?? []).flatMap((dir) => absolute(dir) ?? []),
    shortcuts: values.shortcuts?.toLowerCase() === "off" ? "off" : absolute(values.shortcuts),
    osascript: absolute(values.osascript),
    remindersDaemon: absolute(values["reminders-daemon"]),
  };
  if (values.help) return { command: { name: "help" }, options };
  if (values.version) return { command: { name: "version" }, options };
  if (positionals[0] === "setup" && options.readOnly) {
    throw new UsageError("setup writes scratch notes, so it cannot be used with --read-only.");
  }
  if (values.write && options.readOnly) throw new UsageError("--write cannot be used with --read-only.");
  return {
    command: commandOf(positionals, values.write ?? false, values["replace-original"] ?? false),
    options,
  };
}

export function defaultDataDir(): string {
  return join(homedir(), `.${PRODUCT_NAME}`);
}

function commandOf([name, ...rest]: string[], write: boolean, replaceOriginal: boolean): Command {
  if (write && name !== "doctor") throw new UsageError("--write goes with doctor only.");
  if (replaceOriginal && name !== "connect") {
    throw new UsageError("--replace-original goes with connect only.");
  }
  if (name === undefined) return { name: "serve" };
  if (name === "connect") return { name, clients: rest.map(clientNamed), replaceOriginal };
  if (name === "disconnect") return { name, clients: rest.map(clientNamed) };
  if (name === "call") {
    const [tool, json = "{}", surplus] = rest;
    if (tool === undefined || surplus !== undefined) {
      throw new UsageError(`call takes a tool and one JSON object: call notes_search '{"query":"rent"}'`);
    }
    return { name, tool, args: asUsage("The tool's arguments are not JSON: ", () => JSON.parse(json)) };
  }
  if (name === "export") {
    const dir = rest.length === 1 && absolute(rest[0]);
    if (!dir) throw new UsageError('export takes one new or empty folder: export "My notes"');
    return { name, dir };
  }
  if (name !== "doctor" && name !== "setup" && name !== "config") {
    throw new UsageError(`Unknown command "${name}".`);
  }
  if (rest.length > 0) throw new UsageError(`${name} takes no "${rest[0]}".`);
  return name === "doctor" ? { name, write } : { name };
}

function clientNamed(given: string): ClientName {
  const name = CLIENT_NAMES.find((name) => name === given.toLowerCase());
  if (!name) throw new UsageError(`Unknown client "${given}". Name any of ${CLIENT_NAMES.join(", ")}.`);
  return name;
}

/** No shell stands between an MCP client's configuration and the server, so `~` arrives as typed. */
function absolute(path: string | undefined): string | undefined {
  return path && resolve(path.replace(/^~(?=\/|$)/, homedir));
}

function asUsage<T>(context: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw new UsageError(context + messageOf(error));
  }
}
