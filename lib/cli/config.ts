import { fileURLToPath } from "node:url";
import { shellCommand } from "../system/process.ts";
import { defaultDataDir, type Options } from "./options.ts";
import { DENO_ENV, DENO_FLAGS } from "./runtime.ts";

// Cursor allows 60 characters for a server's name and a tool's together.
export const ENTRY_NAME = "apple-notes";

/** The entry for an MCP client's configuration that starts this very program with these options. */
export function clientConfiguration(options: Options): string {
  const server = {
    command: Deno.execPath(),
    args: [...programArguments(), ...optionArguments(options)],
    env: Deno.build.standalone ? undefined : DENO_ENV,
  };
  return JSON.stringify({ mcpServers: { [ENTRY_NAME]: server } }, null, 2);
}

/** The command that sets up the shortcut for this server. Replies quote it, so it must name nothing that is hidden. */
export function setupCommand({ dataDir, notesDir, osascript, shortcuts }: Options): string {
  const args = optionArguments({ dataDir, notesDir, osascript, shortcuts });
  return shellCommand([Deno.execPath(), ...programArguments(["-RWES", "--allow-run"]), ...args, "setup"]);
}

/** What `Deno.execPath()` needs before the options, to run this program. */
export function programArguments(denoFlags = DENO_FLAGS): string[] {
  return Deno.build.standalone ? [] : ["run", ...denoFlags, fileURLToPath(Deno.mainModule)];
}

export function optionArguments(options: Partial<Options>): string[] {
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
    ...options.readOnly ? ["--read-only"] : [],
    ...Object.entries(values).flatMap(([option, given = []]) =>
      [given].flat().flatMap((value) => value.startsWith("-") ? [`${option}=${value}`] : [option, value])
    ),
  ];
}
