import { fileURLToPath } from "node:url";
import { shellCommand } from "../system/process.ts";
import { defaultDataDir, type Options } from "./options.ts";
import { DENO_ENV, DENO_FLAGS } from "./runtime.ts";

/** The entry for an MCP client's configuration that starts this very program with these options. */
export function clientConfiguration(options: Options): string {
  const server = {
    command: Deno.execPath(),
    args: argumentsFor(options, DENO_FLAGS),
    env: Deno.build.standalone ? undefined : DENO_ENV,
  };
  // Cursor allows 60 characters for a server's name and a tool's together.
  return JSON.stringify({ mcpServers: { "apple-notes": server } }, null, 2);
}

/** The command that sets up the shortcut for this server. Replies quote it, so it must name nothing that is hidden. */
export function setupCommand({ dataDir, notesDir, osascript, shortcuts }: Options): string {
  const args = argumentsFor({ dataDir, notesDir, osascript, shortcuts }, ["-RWES", "--allow-run"]);
  return shellCommand([Deno.execPath(), ...args, "setup"]);
}

function argumentsFor(options: Partial<Options>, denoFlags: string[]): string[] {
  const values = {
    "--tools": options.tools,
    "--exclude-folder": options.excludeFolders,
    "--exclude-list": options.excludeLists,
    "--notes-dir": options.notesDir,
    "--reminders-dir": options.remindersDir,
    "--data-dir": options.dataDir === defaultDataDir() ? undefined : options.dataDir,
    "--attach-from": options.attachFrom,
    "--shortcuts": options.shortcuts,
    "--osascript": options.osascript,
    "--reminders-daemon": options.remindersDaemon,
  };
  return [
    ...Deno.build.standalone ? [] : ["run", ...denoFlags, fileURLToPath(Deno.mainModule)],
    ...options.readOnly ? ["--read-only"] : [],
    ...Object.entries(values).flatMap(([option, given = []]) =>
      [given].flat().flatMap((value) => value.startsWith("-") ? [`${option}=${value}`] : [option, value])
    ),
  ];
}
