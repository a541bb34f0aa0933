import { fileURLToPath } from "node:url";
import { defaultDataDir, type Options } from "./options.ts";
import { DENO_ENV, DENO_FLAGS } from "./runtime.ts";

/** The entry for an MCP client's configuration that starts this very program with these options. */
export function clientConfiguration(options: Options): string {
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
  const args = [
    ...Deno.build.standalone ? [] : ["run", ...DENO_FLAGS, fileURLToPath(Deno.mainModule)],
    ...options.readOnly ? ["--read-only"] : [],
    ...Object.entries(values).flatMap(([option, given = []]) =>
      [given].flat().flatMap((value) => value.startsWith("-") ? [`${option}=${value}`] : [option, value])
    ),
  ];
  const server = { command: Deno.execPath(), args, env: Deno.build.standalone ? undefined : DENO_ENV };
  // Cursor allows 60 characters for a server's name and a tool's together.
  return JSON.stringify({ mcpServers: { "apple-notes": server } }, null, 2);
}
